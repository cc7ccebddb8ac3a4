export { codecOf } from '../bus/bus.js';
export { warn } from '../bus/events.js';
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
export { parkingMethodsOf } from '../relay/replay.js';
export {
  checkAction,
  checkState,
  FAILURE_GROUPS_LISTED,
  HISTORY,
  pageSize,
  UNHANDLED_LISTED_MS,
  withoutHandler,
} from './inspector.js';
export {
  type CollectRequest,
  type CommandResult,
  EARLIER_RESULT_KEPT_MS,
  type Fate,
  type ResultSource,
} from './results.js';
export { toNewCommand, toStoredCommand } from './stored-command.js';
export { fromStoredError, toOperatorError, toStoredError } from './stored-error.js';
export {
  type ClaimedCommand,
  CRASHES,
  EXCHANGE_SLOTS,
  type ExchangeReply,
  type ExchangeRequest,
  RECLAIM_AFTER_MS,
  type SessionOptions,
  type Settlement,
  type Tally,
  type WorkSession,
  type WorkSource,
} from './work.js';
export type { CommandWriter, Fence, NewCommand, ReplyAddress, Write } from './writer.js';
