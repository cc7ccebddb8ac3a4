import {
  ACTIVITY,
  DETAILS,
  DUE_HELD_MS,
  EVENTS_KEPT,
  FAILURE_GROUPS_LISTED,
  HISTORY,
  LIMITS,
  NOTIFICATIONS_KEPT,
  PARENTS_OF_CHILD,
  SUSPECT_CRASHES,
  TENANTS_LISTED,
} from '@keelq/core/storage';
import { NOTE } from './keys.js';

/** What TypeScript and the Lua must agree on. The Lua names them as `C.FORMAT` and so on. */
export const CONSTANTS = {
  FORMAT: '2',
  /** The format while a queue of format 1 is being taken over. */
  UPGRADING: 'upgrading',
  /** A script sets this to run on a queue of format 1 as it is, or on one whose upgrade is unfinished. */
  ACCEPTS_OLDER_FORMAT: false,
  BATCH_COUNT: LIMITS.batchCount,
  BATCH_BYTES: LIMITS.batchBytes,
  /** Lua's `unpack` fails at 8,000 values. */
  MAX_ARGUMENTS: 4000,
  /** A record above this size also has its head stored apart, and a worker reads it with a plain command. */
  LARGE_BYTES: 4096,
  /** The most that one message hands over. An offer's worth then stays within a subscriber's usual 8 MB buffer. */
  HANDOFF_BYTES: 16 * 1024,
  /** About 500 small messages between queues, which is one script's worth. */
  DELIVERY_BYTES: 100 * 1024,
  /** Claimed records are joined by a newline and this much of the lease's id. */
  BOUNDARY_LENGTH: 8,
  MAX_PRIORITY: LIMITS.priority,
  SUSPECT_CRASHES,

  /** How long a write token outlasts its write, for a fallback that asks about it after an outage. */
  TOKEN_KEPT_MS: 24 * 3_600_000,
  /** How long an ending waits for a watcher that has not acknowledged it. */
  ENDING_KEPT_MS: 3_600_000,
  /** How long the result of a child that an operator has retried waits for its parent to be retried too. */
  LATE_ENDING_KEPT_MS: 30 * 24 * 3_600_000,
  /** An idle worker says every minute that it is there, so this allows for one miss and an outage. */
  PRESENCE_MS: 150_000,
  /** A worker that holds commands renews every second, and its thread steps in after two. */
  SILENT_MS: 5000,
  /** How long events are recorded for a follower that has gone silent. */
  FOLLOW_MS: 300_000,
  /** A time this far ahead of the clock was written before the clock went back. */
  CLOCK_SLACK_MS: 1000,
  DUE_HELD_MS,

  EVENTS_KEPT,
  NOTIFICATIONS_KEPT,
  PARENTS_OF_CHILD,
  LOG_LINES: DETAILS.logLines,
  RUNS_KEPT: DETAILS.attempts,
  HISTORY_STEP_MS: HISTORY.stepMs,
  HISTORY_STEPS: HISTORY.steps,
  ACTIVITY_STEP_MS: ACTIVITY.stepMs,
  ACTIVITY_STEPS: ACTIVITY.steps,
  FAILURE_GROUPS_LISTED,
  TENANTS_LISTED,

  NOTE_WRITE: NOTE.write,
  NOTE_DEDUPE: NOTE.dedupe,
  NOTE_MARK: NOTE.mark,
  NOTE_EPOCH: NOTE.epoch,
  NOTE_ENDING: NOTE.ending,
  NOTE_LATE_ENDING: NOTE.lateEnding,
  MARK_CANCELLED: '!',
  MARK_GHOST: '#',
  SHELF_NAME: 'n',
  SHELF_SUSPECTS: 's',
  CLASS_COMPLETED: 'c',
  CLASS_FAILED: 'f',
  IMPLIED_DEBOUNCE: 'd',
  IMPLIED_SCHEDULE: 't',
} as const;
