/** What to do with a tick while commands of earlier ticks are unfinished. */
export type Overlap = 'queue' | 'skip' | 'allow';

/** A schedule as storage keeps it, in the queue of its command. Storage knows nothing of calendars. */
export interface StoredSchedule {
  readonly name: string;
  /** Chosen by whoever last put it. Firing a tick leaves it as it is. */
  readonly revision: string;
  /** Core's own text: the timing, the encoded command and so on. */
  readonly definition: string;
  /** When it is next due. Absent while it is paused, and after its end. */
  readonly nextAt: number | undefined;
  /** Storage's clock when `nextAt` was last set. */
  readonly setAt: number;
  /** The `time` of the last tick that was stored. */
  readonly lastTickAt: number | undefined;
}

export interface ScheduleChange {
  readonly name: string;
  /** The change is made only if the schedule still has this revision and `nextAt` or, when undefined, is absent. */
  readonly expected: Pick<StoredSchedule, 'revision' | 'nextAt'> | undefined;
  /** Undefined removes the schedule. */
  readonly to: Pick<StoredSchedule, 'revision' | 'definition' | 'nextAt'> | undefined;
}

/**
 * Makes a command the tick of a schedule. Unless `overlap` is `'allow'`, a schedule's commands run one at a time, as
 * if they had an ordering key. The command is a duplicate under `'skip'` while any of them is pending, and under
 * `'queue'` while one is pending, is not claimed and has no journal.
 */
export interface Tick {
  readonly schedule: string;
  /** What the handler reads as its tick's time. */
  readonly time: number;
  readonly overlap: Overlap;
  /**
   * Lets one of many workers through. The command is a duplicate unless the schedule still has this revision and is
   * due at `dueAt`. If it is, its `nextAt` moves on, even when the command is a duplicate for another reason. A tick
   * that was triggered by hand has none.
   */
  readonly advance?: { readonly revision: string; readonly dueAt: number; readonly nextAt: number | undefined };
}

/** How long a schedule that `due` has given out is kept from other callers. */
export const DUE_HELD_MS = 2000;

/** What `bus.schedules` and a worker's scheduler need. Every `now` is storage's clock. */
export interface ScheduleStore {
  /** `firedAt` is set only for a schedule that format 1 knew and that has not been put since: its last firing. */
  get(queue: string, name: string): Promise<{ now: number; schedule: StoredSchedule | undefined; firedAt?: number }>;
  /** Takes a batch within `LIMITS`. Each change is made once, even through a lost reply. Resolves with which were. */
  put(queue: string, changes: readonly ScheduleChange[]): Promise<boolean[]>;
  /** A page of at most `limit` (up to 500), soonest first and then those with no `nextAt`. Bounded in bytes too. */
  list(
    queue: string,
    page: { readonly limit: number; readonly cursor?: string },
  ): Promise<{ now: number; total: number; schedules: StoredSchedule[]; cursor: string | undefined }>;
  /**
   * Up to 500 schedules that need a worker, bounded in bytes: those whose `nextAt` has come, and those whose `setAt`
   * is over a second ahead of `now`, because the clock has gone back. One that is neither fired nor put comes again
   * after `DUE_HELD_MS`.
   */
  due(queue: string): Promise<{ now: number; schedules: StoredSchedule[] }>;
  /** The names of the schedules that live workers with a lease on the queue declare. */
  declared(queue: string): Promise<string[]>;
}
