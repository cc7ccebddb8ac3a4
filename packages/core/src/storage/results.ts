import type { StoredError } from './stored-error.js';

/** How a command ended. A deleted command counts as cancelled, and one that was marked as done as succeeded. */
export interface Ending {
  readonly state: 'succeeded' | 'failed' | 'cancelled';
  readonly name: string;
  readonly createdAt: number;
  readonly finishedAt: number;
  /** Attempts used, the last included. */
  readonly attempts: number;
  /** The handler's result, encoded. Absent when it was undefined. */
  readonly result?: string;
  /** Why the command failed or, for one that succeeded, why its result could not be encoded. */
  readonly error?: StoredError;
}

/** A wait for the ending of one command. It cannot miss that ending, whatever becomes of the connections. */
export interface Watch {
  /** For `NewCommand.watch`. */
  readonly token: string;
  /**
   * Resolves with the ending of the command that is pending when the watch is registered. If none is, it resolves
   * with the ending kept under the id (failed or completed), or else with undefined. Rejects only with
   * `KEELQ_CLOSED`, and never settles after `stop`. Until then it keeps the process alive.
   */
  readonly ending: Promise<Ending | undefined>;
  /**
   * Call it once. `registered` says that a write with the token has stored its command. Otherwise storage registers
   * the watch now, unless a write has done so. `storedId` is the command's id if a debounce has given it another.
   */
  start(registered: boolean, storedId?: string): void;
  stop(): void;
}

/** What became of a run, as any process can follow it. */
export interface QueueEvent {
  readonly type: 'succeeded' | 'retrying' | 'failed' | 'cancelled';
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  /** On storage's clock. */
  readonly at: number;
  /** The next two are absent when no run caused the event, as when a waiting command is cancelled. */
  readonly attempt?: number;
  readonly durationMs?: number;
  readonly error?: Pick<StoredError, 'name' | 'message' | 'code'>;
}

/** Storage keeps about this many events of a queue, and only while someone follows them. */
export const EVENTS_KEPT = 10_000;

export interface EventFeed {
  /**
   * Waits for the next events, in order, and rides out outages. `missed` counts those that storage dropped before
   * them. Resolves with undefined once the feed is closed, and rejects with `KEELQ_CLOSED` once the repository is.
   */
  next(): Promise<{ readonly events: readonly QueueEvent[]; readonly missed: number } | undefined>;
  close(): void;
}

/** What a caller needs to follow commands from any process. */
export interface ResultSource {
  /**
   * With `onChange`, it is called once the watch is registered on a pending command, and then after every change to
   * that command: a claim, progress, a log line, a retry, a wait. Changes that come close together may give one call.
   */
  watch(queue: string, id: string, onChange?: () => void): Watch;
  /** Resolves once every later event of the queue will reach the feed. */
  follow(queue: string): Promise<EventFeed>;
}
