export { warn } from '../bus/events.js';
export { codecOf } from '../bus/internals.js';
export {
  createPayloadCodec,
  decodePayload,
  encodePayload,
  encodeProgress,
  type PayloadCodec,
} from '../codec/payload.js';
export { validate } from '../command/validation.js';
export { WriteBatcher } from '../dispatch/write-batcher.js';
export { hasCode, messageOf, type StorageErrorCode } from '../errors.js';
export { generateId } from '../id.js';
export {
  checkId,
  checkInteger,
  checkKnown,
  checkName,
  checkQueue,
  checkTypes,
  couldBeId,
  DEFAULT_QUEUE,
  invalidOption,
  LIMITS,
  misuse,
} from '../limits.js';
export { corruptionReporter, toRowFields } from '../relay/database-rows.js';
export { parkedSourceOf } from '../relay/parked-source.js';
export { parkedAt, parkedForMs } from '../relay/ticket.js';
export {
  ACTIVITY,
  checkAction,
  checkListQuery,
  checkSelection,
  FAILURE_GROUPS_LISTED,
  HISTORY,
  TENANTS_LISTED,
  withoutHandler,
} from './inspector.js';
export {
  type ChildEntry,
  type GroupEntry,
  type JournalChange,
  type JournalPage,
  type JournalStore,
  NOTIFICATIONS_KEPT,
  PARENTS_OF_CHILD,
  type Spawn,
} from './journal.js';
export { isOutbox, type OutboxRow, type OutboxTable } from './outbox.js';
export { checkLimits, checkQueueLimits } from './queue-limits.js';
export type { Backlog, RelayRow, RelaySource, RowPage, RowRequest } from './relay-source.js';
export { type Ending, EVENTS_KEPT, type EventFeed, type ResultSource, type Watch } from './results.js';
export type { Keep } from './retention.js';
export { DUE_HELD_MS, type ScheduleChange, type ScheduleStore, type StoredSchedule, type Tick } from './schedules.js';
export { toNewCommand, toStoredCommand } from './stored-command.js';
export { toOperatorError, toStoredError } from './stored-error.js';
export { summarize, type Tally } from './tally.js';
export {
  type ClaimedCommand,
  DETAILS,
  type ExchangeReply,
  type ExchangeRequest,
  type Handoff,
  renewalIntervalMs,
  type SessionOptions,
  type Settlement,
  SUSPECT_CRASHES,
  type WorkSession,
  type WorkSource,
} from './work.js';
export type { CommandWriter, NewCommand, RelayTarget, Write } from './writer.js';
