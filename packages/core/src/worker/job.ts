import { encodeProgress, type PayloadCodec } from '../codec/payload.js';
import type { Handler } from '../command/handler.js';
import { Run } from '../command/run.js';
import type { ClaimedCommand, Settlement } from '../storage/work.js';
import type { Seat } from './roster.js';

/** A settlement with the job it is for, and what was thrown if it records an error. */
export type Verdict = Settlement & { readonly job: Job; readonly thrown?: unknown };

/** The queue that a job came from. */
export interface JobSource {
  readonly queue: string;
  settle(verdict: Verdict): void;
  noteProgress(job: Job, value: string): void;
}

/** Where a job is on its channel's roster and on the executor's. */
interface Seats {
  held: Seat<Job> | undefined;
  running: Seat<Job> | undefined;
}

/**
 * A claimed command, from its claim to its verdict. Handlers get this object and may log it, so what leads to other
 * commands is in private fields.
 */
export class Job extends Run {
  readonly #source: JobSource;
  readonly #claimed: ClaimedCommand;
  readonly #seats: Seats = { held: undefined, running: undefined };
  handler: Handler | undefined;
  codec: PayloadCodec | undefined;
  startedAt = 0;
  durationMs = 0;
  /** When it times out or, once aborted, is abandoned. */
  deadline = 0;
  /** Set for a job claimed ahead of a free slot: it goes back unless it has started by then. */
  holdUntil = 0;
  ended = false;
  /** Storage no longer counts it as ours, so its verdict is not sent. */
  disowned = false;

  constructor(source: JobSource, claimed: ClaimedCommand) {
    super(claimed.id, claimed.name, source.queue);
    this.#source = source;
    this.#claimed = claimed;
    this.attempt = claimed.attempts + 1;
  }

  get source(): JobSource {
    return this.#source;
  }

  get seats(): Seats {
    return this.#seats;
  }

  get claimed(): ClaimedCommand {
    return this.#claimed;
  }

  protected override reportProgress(value: unknown): void {
    this.#source.noteProgress(this, encodeProgress(value, this.name, this.codec));
  }
}
