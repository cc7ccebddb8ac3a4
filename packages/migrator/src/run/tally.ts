import type { Arrival } from '../target/convert.js';
import type { WouldNotRun } from '../target/rehearsal.js';

const PROBLEMS_LISTED = 20;

interface Counts {
  /** Commands that are now in keelq, pending or failed as they were before. */
  readonly moved: number;
  /** What this run left alone, or found already moved. */
  readonly skipped: number;
  /** Values that went to the failed hash with their bytes and the reason. They are not part of `moved`. */
  readonly unreadable: number;
}

export interface MigrationProgress extends Counts {
  /** An estimate of how much of `total` has been looked at. It reaches `total` at the end. */
  readonly scanned: number;
  /** The keys and fields on the server, or the jobs in the BullMQ queue, at the start. */
  readonly total: number;
}

/** After a dry run, it says what would have happened. */
export interface Report<Reason extends string = string> extends Counts {
  readonly dryRun: boolean;
  /** `moved`, by the hash that the commands went to. */
  readonly movedTo: { readonly pending: number; readonly failed: number };
  /** `moved`, by queue. */
  readonly queues: Readonly<Record<string, number>>;
  /** `skipped`, by reason. */
  readonly skippedBecause: Readonly<Record<Reason, number>>;
  /** The first 20 values that were unreadable or whose id was taken. */
  readonly problems: readonly { readonly id: string; readonly reason: string }[];
  /** Only after a dry run that was given handlers. */
  readonly wouldNotRun?: WouldNotRun;
}

/** Counts what a run does, in constant memory. */
export class Tally<Reason extends string> {
  total = 0;
  scanned = 0;
  /** Commands that the server had no memory for. */
  refused = 0;
  truncatedDates = 0;
  #unreadable = 0;
  readonly #movedTo = { pending: 0, failed: 0 };
  readonly #queues = new Map<string, number>();
  readonly #skipped: Record<Reason, number>;
  readonly #problems: { id: string; reason: string }[] = [];

  constructor(reasons: readonly Reason[]) {
    this.#skipped = Object.fromEntries(reasons.map((reason) => [reason, 0])) as Record<Reason, number>;
  }

  /** Counts what a script did with a command. */
  count(arrival: Arrival, outcome: 'moved' | 'full' | Reason): void {
    if (outcome === 'moved') this.#arrived(arrival);
    else if (outcome === 'full') this.refused += 1;
    else this.skip(outcome);
    if (outcome === 'conflict') this.#note(arrival.id, `Another ${arrival.state} command has this id`);
  }

  #arrived({ id, queue, state, command, reason }: Arrival): void {
    if (reason === undefined) {
      this.#movedTo[state] += 1;
      this.truncatedDates += command?.truncatedDates ?? 0;
      this.#queues.set(queue, (this.#queues.get(queue) ?? 0) + 1);
    } else {
      this.#unreadable += 1;
      this.#note(id, reason);
    }
  }

  skip(reason: Reason, count = 1): void {
    this.#skipped[reason] += count;
  }

  #note(id: string, reason: string): void {
    if (this.#problems.length < PROBLEMS_LISTED) this.#problems.push({ id, reason });
  }

  progress(): MigrationProgress {
    return { ...this.#counts(), scanned: Math.min(this.scanned, this.total), total: this.total };
  }

  report(dryRun: boolean, wouldNotRun: WouldNotRun | undefined): Report<Reason> {
    return {
      ...this.#counts(),
      dryRun,
      movedTo: { ...this.#movedTo },
      queues: Object.fromEntries(this.#queues),
      skippedBecause: { ...this.#skipped },
      problems: [...this.#problems],
      ...(wouldNotRun && { wouldNotRun }),
    };
  }

  #counts(): Counts {
    const skipped = Object.values<number>(this.#skipped).reduce((sum, count) => sum + count, 0);
    return { moved: this.#movedTo.pending + this.#movedTo.failed, skipped, unreadable: this.#unreadable };
  }
}
