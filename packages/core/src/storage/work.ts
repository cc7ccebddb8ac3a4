/*
 * How a worker and storage deal with each other. The worker holds one lease on each queue, and makes one exchange at a
 * time under it: a call that settles what it has finished, renews the lease and claims more. When a claim leaves slots
 * free, the exchange opens an offer. Storage then hands new commands straight to the worker, or wakes it, until the
 * next exchange closes the offer and sorts out whatever the worker did not receive.
 */
import type { JournalChange } from './journal.js';
import type { QueueLimits } from './queue-limits.js';
import type { Keep } from './retention.js';
import type { StoredError } from './stored-error.js';
import type { Tally } from './tally.js';

/** From this many crashes on a command is a suspect, and only a claim that asks for suspects gets it. */
export const SUSPECT_CRASHES = 2;

/** How often a lease that holds commands is renewed. Each renewal also reports, so even a long lease has one a second. */
export function renewalIntervalMs(leaseMs: number): number {
  return Math.min(1000, Math.ceil(leaseMs / 5));
}

export interface ScheduleInfo {
  readonly name: string;
  readonly command: string;
  readonly queue: string;
  readonly cron?: string;
  readonly timeZone?: string;
  readonly everyMs?: number;
}

/** What a worker says about itself. */
export interface WorkerInfo {
  readonly id: string;
  readonly host: string;
  readonly pid: number;
  /** The most commands of this queue that it runs at once. 0 if it is here only to fire schedules. */
  readonly concurrency: number;
  /** Set when one cap holds over all its queues. */
  readonly sharedSlots?: boolean;
  /** It is given only commands with these names, and stored values that are not commands. */
  readonly handles: readonly string[];
  readonly schedules: readonly ScheduleInfo[];
}

export interface ClaimedCommand {
  readonly id: string;
  /** Empty when the stored value is not a command. */
  readonly name: string;
  /** The worker empties it once it is decoded, since the text may keep a whole reply of storage alive. */
  payload: string;
  readonly createdAt: number;
  /** Attempts already used. */
  readonly attempts: number;
  /** How many leases in a row were lost after it had been reported as started. */
  readonly crashes: number;
  /** Whether it was held, started or not, by a lease that was lost. A retry or a suspension clears both. */
  readonly heldInCrash: boolean;
  /** Whether it has an ordering key, or a key that a debounce or a schedule implies: its end may let another command go. */
  readonly keyed: boolean;
  readonly tenant?: string;
  readonly error?: StoredError;
  readonly metadata?: string;
  readonly maxAttempts?: number;
  readonly keep?: Keep;
  /** Whether it was stored with a watch or as a child, so that its result is wanted. */
  readonly awaited?: boolean;
  /** The `time` of its tick. */
  readonly tickAt?: number;
  /** Whether it had a journal when it was claimed. */
  journaled?: boolean;
}

/** One run of a command. Storage keeps the last `DETAILS.attempts`. */
export interface AttemptRecord {
  readonly attempt: number;
  /** On storage's clock, as near as the worker can tell. */
  readonly startedAt: number;
  readonly durationMs: number;
  readonly worker: string;
  readonly error?: Pick<StoredError, 'name' | 'message' | 'code'>;
}

export interface LogLine {
  readonly at: number;
  readonly attempt: number;
  readonly message: string;
}

/** Storage keeps the last so many of each with a command, for as long as it keeps the command. */
export const DETAILS = { attempts: 10, logLines: 100, logLineLength: 1000 } as const;

/**
 * A change to a claimed command. Storage refuses it unless the lease still holds that command and no operator has
 * cancelled or removed it. In those two cases any kind that would end the claim lets go of the command for good.
 */
export type Settlement = {
  readonly id: string;
} /** Succeeded, with no details. Storage answers `wanted`, and keeps the claim, if someone needs them. */ & (
  | { readonly kind: 'done' }
  | {
      readonly kind: 'succeeded';
      readonly name: string;
      readonly createdAt: number;
      readonly run: AttemptRecord;
      /** As in an `Ending`. */
      readonly result?: string;
      readonly error?: StoredError;
      readonly keep?: Keep;
      /** Set when a result was left out as not needed. Storage answers `wanted` if the command is watched after all. */
      readonly withheld?: boolean;
    }
  /** Back to the head of its line, as if it had not been claimed. Of several, the last ends up first. */
  | { readonly kind: 'release' }
  /** Back for later. `run` is absent when no attempt was used. `pause` holds back the queue or tenant for `delayMs`. */
  | {
      readonly kind: 'retry';
      readonly delayMs: number;
      readonly attempts: number;
      readonly error?: StoredError;
      readonly run?: AttemptRecord;
      readonly pause?: 'tenant' | 'queue';
    }
  /** `erase` names keys of its journal, so that an operator's retry runs the failed step again. */
  | {
      readonly kind: 'failed';
      readonly attempts: number;
      readonly error: StoredError;
      readonly run?: AttemptRecord;
      readonly keep?: Keep;
      readonly erase?: readonly string[];
    }
  /** To the failed commands, with the stored bytes as they are. */
  | { readonly kind: 'corrupt'; readonly error: StoredError }
  /**
   * Waits until `wakeAt` or the next signal, and then goes to the head of its line. It does so at once if its journal
   * has more than `signals`. Its attempts stay as they are.
   */
  | { readonly kind: 'suspend'; readonly wakeAt?: number; readonly signals: number }
  /** The last three keep the claim. This one stores a final failure and clears the crashes, before `onFailed` runs. */
  | {
      readonly kind: 'failing';
      readonly attempts: number;
      readonly error: StoredError;
      readonly run?: AttemptRecord;
      readonly erase?: readonly string[];
    }
  /** Progress lasts until the claim ends. */
  | { readonly kind: 'report'; readonly progress?: string; readonly logs?: readonly LogLine[] }
  | ({ readonly kind: 'journal' } & JournalChange)
);

/** Settles, then claims. Sent again unchanged, it has no further effect and gets the same commands. */
export interface ExchangeRequest {
  readonly queue: string;
  readonly lease: string;
  /** Counted from 1. If storage has not had the one before, it has lost writes and the lease is void. */
  readonly sequence: number;
  /** How many commands the worker has received under the last exchange's offer. */
  readonly handed: number;
  /** The id of the last of those. After a failover, storage may have handed over as many, but others. */
  readonly lastHanded?: string;
  /** Applied in order, except that those of kind `done` come last. */
  readonly settlements: readonly Settlement[];
  /** Whether the worker holds any command after these settlements. A lease that holds nothing does not expire. */
  readonly holding: boolean;
  /**
   * The held commands that have not started, in order. If the lease is lost, no crash is counted for these, nor for
   * what was claimed by this exchange or handed over since.
   */
  readonly unstarted: readonly string[];
  /** How many of those, the last ones, have no slot. With what is claimed `ahead`, they count as ready. */
  readonly prefetched: number;
  /** Commands to claim for free slots. Storage may give fewer, to bound its work, and then says there are `more`. */
  readonly count: number;
  /** Commands to claim on top of `count`, unless the queue is `limited`. Their sum is within `LIMITS.batchCount`. */
  readonly ahead: number;
  /** Of `count`, this many may be suspects with just so many crashes. They are taken first. */
  readonly suspects?: { readonly count: number; readonly crashes: number };
  /** The offer to open if slots are left free and there is no `more`. Under `'wake'` nothing is handed over. */
  readonly offer?: 'handoff' | 'wake';
  /** Claims this command alone, whatever its name, even if it is delayed, a suspect, or its queue is paused. */
  readonly only?: string;
  /** What has ended since the last report, and how many of the worker's slots for this queue are in use. */
  readonly report?: {
    readonly tallies: readonly Tally[];
    readonly running: number;
    readonly busySlots: number;
    readonly concurrency: number;
  };
}

export interface ExchangeReply {
  /** Storage's clock. */
  readonly now: number;
  /** The part of a millisecond that `now` leaves out, if storage knows it and gives `wakeInMs`. */
  readonly nowFraction?: number;
  /**
   * First come those handed over under the last offer that the worker had not received. They are part of `count`. If the
   * queue is `limited`, or a settlement pauses anything, they are released instead, and claimed again if they may be.
   */
  readonly claimed: readonly ClaimedCommand[];
  /** Ids whose settlements were refused. */
  readonly refused: readonly string[];
  /** Ids that must be settled again as `succeeded`, with their results. */
  readonly wanted: readonly string[];
  /** Held commands that an operator has cancelled or removed. They are listed until they are settled. */
  readonly aborted: readonly string[];
  /** Whether another claim may find work right now. */
  readonly more: boolean;
  /** Set if an offer is open: how many commands storage may hand over under it. */
  readonly offered: number | undefined;
  /**
   * When to make an exchange, with or without free slots, because something falls due: a delayed command, a limit, a
   * tick. 0 while storage has more housekeeping to do. Storage may tell only one of a queue's workers.
   */
  readonly wakeInMs: number | undefined;
  /** Whether the queue or any tenant has limits or is paused, so that `ahead` gets nothing. */
  readonly limited: boolean;
  /** Whether someone follows the queue's events, so that every `done` would be `wanted`. */
  readonly followed: boolean;
  /** Whether `ScheduleStore.due` has something. */
  readonly schedulesDue: boolean;
  /**
   * The suspects left for this worker, if any and if the queue is not paused: how many they are in all, the fewest
   * crashes among them, and how long the first with that count has waited.
   */
  readonly suspects: { readonly waiting: number; readonly crashes: number; readonly waitedMs: number } | undefined;
}

/** Commands that storage has claimed for a worker under an offer. */
export interface Handoff {
  /** The sequence of the exchange that opened the offer. */
  readonly offer: number;
  /** How many were handed over under it before these. */
  readonly position: number;
  readonly now: number;
  readonly commands: readonly ClaimedCommand[];
}

export interface SessionOptions {
  readonly worker: Omit<WorkerInfo, 'concurrency'>;
  readonly leaseMs: number | undefined;
  /** Of the workers with a lease on a queue that declare limits, the one that came last sets them. */
  readonly limits: ReadonlyMap<string, QueueLimits>;
  /** Set for a worker that stops once nothing is ready. Its exchange then waits until other queues have what it sent them. */
  readonly drains?: boolean;
  /** May come before the reply of the exchange that opened the offer. It may be lost, but then `onWake` follows. */
  onHandoff(lease: string, handoff: Handoff): void;
  /** The worker should make an exchange soon: there is work, an abort or a change of limits, or a message was lost. */
  onWake(lease: string): void;
  /** Why the session's own calls to storage fail, or undefined once they work again. */
  onHealth(error: Error | undefined): void;
  /** The repository is being closed under the worker, and waits for it to stop. */
  onClosing?(): Promise<void>;
}

/** One worker's dealings with storage. The session also ends the leases of dead workers, and hands their commands back. */
export interface WorkSession {
  /** How long a lease that holds commands lasts after an exchange or a handoff. */
  readonly leaseMs: number;
  /** Storage's clock, if it can be read from here. Otherwise the worker goes by the last reply and its own clock. */
  now?(): number;
  /** Takes a lease on a queue, in place of any earlier one, and resolves with its id. */
  lease(queue: string, concurrency: number): Promise<string>;
  /** Resolves with undefined when the lease has ended. */
  exchange(request: ExchangeRequest): Promise<ExchangeReply | undefined>;
  /**
   * Says that the worker's code is making progress. If no exchange gets through from now on, because a handler blocks
   * the event loop, the session keeps the leases alive by other means for this long.
   */
  pulse(toleratedMs: number): void;
  /** Hands back whatever is still claimed and ends the leases. Returns within about a second, and never rejects. */
  leave(): Promise<void>;
}

/** What a worker needs. */
export interface WorkSource {
  open(options: SessionOptions): Promise<WorkSession>;
}
