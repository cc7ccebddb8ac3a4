/*
 * A command that uses steps has a journal: text values under text keys, sorted by key. It lasts as long as the
 * command's record, pending, failed or completed. Core writes the keys that start with `step/` and gives them their
 * meaning. Storage writes the other three kinds:
 *
 *   note/<topic>/<12 digits>    A notification, as it was given. The digits rise in the order of arrival. Storage adds
 *                               a dot and the time of arrival in ms, but a key that is already stored may lack them.
 *   child/<group>/<7 digits>    A `ChildEntry`, as JSON. The digits are the child's index.
 *   group/<group>               A `GroupEntry`, as JSON.
 *
 * A topic or a group is printable ASCII without a slash, as is the rest of a key apart from slashes.
 *
 * Storage counts the signals of a journal: each notification is one, and so is a group that becomes decided. A
 * command that suspends itself says how many signals it had seen, so that none can slip in between.
 */
import type { Ending } from './results.js';
import type { NewCommand } from './writer.js';

export interface ChildEntry {
  readonly queue: string;
  readonly id: string;
  /** Absent until the child has ended. `'duplicate'` when it was not stored, because its id was taken. */
  readonly ending?: Ending | 'duplicate';
}

/** A group is decided when all `total` children have ended or, under `failFast`, one has not succeeded. */
export interface GroupEntry {
  readonly spawned: number;
  readonly ended: number;
  /** Of those that ended, how many did not succeed. */
  readonly failed: number;
  /** The index of the first that did not. */
  readonly firstFailed?: number;
  /** Absent until the last children have been spawned. */
  readonly total?: number;
  readonly failFast: boolean;
}

/** The next children of a group. Each is stored exactly once, in its own queue, on whichever server that lies. */
export interface Spawn {
  readonly group: string;
  /** Their indexes follow on from the group's `spawned`. At most `SPAWN_COUNT`, and within `LIMITS.batchBytes`. */
  readonly children: readonly NewCommand[];
  /** Whether these complete the group. */
  readonly last: boolean;
  readonly failFast: boolean;
  /**
   * Set when the children were dispatched before, under these ids. This parent's child from an earlier group is
   * retried with its journal if it is failed, is left as it is if it is pending, and gives its ending if an operator's
   * retry has made it succeed. It then counts as the child, and nothing new is stored.
   */
  readonly resume?: boolean;
}

export const SPAWN_COUNT = 250;

/**
 * A debounced child that is replaced hands its parents on, and they all get the ending of the command that runs. None
 * of them cancels it. With this many it is no longer replaced, which bounds the work that its ending causes.
 */
export const PARENTS_OF_CHILD = 50;

/** A change that a running command makes to its own journal, all at once. */
export interface JournalChange {
  readonly put?: readonly (readonly [key: string, value: string])[];
  /** Keys to remove, such as a notification that has been taken. */
  readonly erase?: readonly string[];
  readonly spawn?: Spawn;
  /** Sets the command's used attempts back to 0. */
  readonly resetAttempts?: boolean;
}

export interface JournalPage {
  readonly entries: readonly (readonly [key: string, value: string])[];
  /** Whether entries follow. A page has at most 1,000, and about `LIMITS.batchBytes`. */
  readonly more: boolean;
  /** The count of signals at the time of reading. 0 when there is no journal. */
  readonly signals: number;
}

/** A journal holds at most this many notifications that have not been erased. */
export const NOTIFICATIONS_KEPT = 1000;

export interface JournalStore {
  /** The entries whose keys start with `prefix` and come after the key `after`. */
  read(queue: string, id: string, prefix: string, after?: string): Promise<JournalPage>;
  /**
   * Adds a notification once, even through a lost reply, and makes the command ready if it is waiting. `'unknown'`
   * when no command with that id and name is pending.
   */
  notify(
    queue: string,
    command: { readonly id: string; readonly name: string },
    topic: string,
    value: string,
  ): Promise<'stored' | 'unknown' | 'full'>;
}
