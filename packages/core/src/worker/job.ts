import type { Handler } from '../command/handler.js';
import { Run } from '../command/run.js';
import type { Steps } from '../steps/steps.js';
import type { JournalPage } from '../storage/journal.js';
import type { ClaimedCommand, Settlement } from '../storage/work.js';
import type { Seat } from './roster.js';

/** A settlement with the job it is for, and what was thrown if it records an error. */
export type Verdict = Settlement & {
  readonly job: Job;
  readonly thrown?: unknown;
  /** Called with whether storage took it. */
  readonly onAnswer?: (accepted: boolean) => void;
};

/** The queue that a job came from, as far as a running job deals with it. */
export interface JobSource {
  readonly queue: string;
  /** Whether someone follows the queue's events, so that every outcome needs its details. */
  readonly followed: boolean;
  /** A time of `performance.now()` on storage's clock, as near as the worker can tell. */
  toStorageTime(at: number): number;
  settle(verdict: Verdict): void;
  noteProgress(job: Job, value: unknown): void;
  noteLog(job: Job, values: unknown[]): void;
  readJournal(id: string, prefix: string, after: string | undefined): Promise<JournalPage>;
}

/**
 * A job that was held in a crash may kill its process before storage hears that it started, and would then never be
 * blamed. So it goes through two more phases first: its start is `to-announce`, and then `announcing` while the
 * exchange that says so is under way.
 */
export type JobPhase = 'waiting' | 'to-announce' | 'announcing' | 'announced' | 'running' | 'ended';

/** The worker's own notes on a job. Times are `performance.now()`'s. */
export class JobState {
  readonly source: JobSource;
  readonly claimed: ClaimedCommand;
  /** The size of its payload and metadata, which storage must read again to rewrite its record. */
  readonly bytes: number;
  phase: JobPhase = 'waiting';
  handler: Handler | undefined;
  /** The payload before the schema, kept only for `onFailed`. */
  input: unknown;
  /** What the handler returned, kept until storage has said that nobody wants it. */
  result: unknown;
  startedAt = 0;
  durationMs = 0;
  /** When it times out or, once aborted, is abandoned. */
  deadline = 0;
  /** How much blocking by other handlers `deadline` allows for already. */
  blockedMs = 0;
  /** Set for a job claimed ahead of a free slot: it goes back unless it has started by then. */
  holdUntil = 0;
  /** Storage no longer counts it as ours, so its verdict is not sent. */
  disowned = false;
  /** Starts its steps when the handler first asks for them. */
  openSteps: ((job: Job) => JobSteps) | undefined;
  steps: JobSteps | undefined;
  /** The context of `onFailed`, once the handler is done with. */
  hook: Run | undefined;
  heldSeat: Seat<Job> | undefined;
  runningSeat: Seat<Job> | undefined;

  constructor(source: JobSource, claimed: ClaimedCommand) {
    this.source = source;
    this.claimed = claimed;
    this.bytes = claimed.payload.length + (claimed.metadata?.length ?? 0);
  }

  /** Whether what the handler does still counts. */
  get inHandler(): boolean {
    return this.phase === 'running' && !this.hook;
  }
}

export interface JobSteps {
  readonly step: Steps;
  isFinal(error: unknown): boolean;
  keysToErase(error: unknown): readonly string[];
}

/**
 * A claimed command, from its claim to its verdict. Handlers get this object and may log it, so what leads to other
 * commands is in a private field.
 */
export class Job extends Run {
  readonly #state: JobState;

  constructor(source: JobSource, claimed: ClaimedCommand) {
    super(claimed.id, claimed.name, source.queue);
    this.#state = new JobState(source, claimed);
    this.attempt = claimed.attempts + 1;
    this.createdAt = claimed.createdAt;
    this.tenant = claimed.tenant;
    this.tickAt = claimed.tickAt;
  }

  get state(): JobState {
    return this.#state;
  }

  override get step(): Steps {
    const state = this.#state;
    state.steps ??= state.openSteps?.(this);
    return state.steps?.step ?? super.step;
  }

  protected override reportProgress(value: unknown): void {
    this.#state.source.noteProgress(this, value);
  }

  protected override reportLog(values: unknown[]): void {
    this.#state.source.noteLog(this, values);
  }
}
