export { type CommandBus, createCommandBus, type DispatchResult, type RequestOptions } from './bus/bus.js';
export type { BusOptions } from './bus/config.js';
export type { BusEvent, OutcomeEvent } from './bus/events.js';
export type { DispatchContext, ExecuteContext, Middleware } from './bus/middleware.js';
export { type Codec, type CodecFunctions, CodecValue, defineCodec } from './codec/codec.js';
export type { Backoff, BackoffFunction, ExponentialBackoff } from './command/backoff.js';
export { type BatchItem, type BatchOptions, handleBatch } from './command/batch.js';
export {
  type Command,
  type CommandDefinition,
  type CommandOptions,
  type CommandPolicy,
  defineCommand,
} from './command/definition.js';
export { type Handler, type HandlerContext, handle } from './command/handler.js';
export type { ListEntry } from './dispatch/many.js';
export type { DispatchOptions, Receipt, Route } from './dispatch/outgoing.js';
export {
  CorruptCommandError,
  DispatchError,
  DispatchManyError,
  type ErrorCode,
  KeelqError,
  PayloadError,
  type PayloadIssue,
  PermanentError,
  RetryLaterError,
  StorageError,
  type WriteOutcome,
} from './errors.js';
export { createMemoryRepository, type MemoryRepository } from './memory/repository.js';
export { defineSchedule, nextTick, type Schedule, type ScheduleTiming } from './schedules/schedule.js';
export {
  COMMAND_STATES,
  type CommandDetail,
  type CommandFilter,
  type CommandPage,
  type CommandState,
  type CommandSummary,
  type FailureGroup,
  type HistoryPoint,
  type Inspector,
  type ListQuery,
  type LiveWorker,
  type OperatorAction,
  type QueueStatus,
} from './storage/inspector.js';
export type { CommandRepository, Fallback, Metadata, QueueRepository, StoredCommand } from './storage/repository.js';
export { deserializeCommand, serializeCommand } from './storage/stored-command.js';
export type { StoredError } from './storage/stored-error.js';
export type { QueueLimits, ScheduleInfo, WorkerInfo } from './storage/work.js';
export { invokeHandler } from './worker/invoke.js';
export type { WorkerOptions } from './worker/options.js';
export { type RunPendingOptions, runPending } from './worker/run-pending.js';
export { type StopOptions, startWorker, type Worker, type WorkerHealth } from './worker/worker.js';
