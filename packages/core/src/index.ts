export { type CommandBus, createCommandBus, type DispatchResult } from './bus/bus.js';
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
export { type Handler, type HandlerContext, type HandlerOptions, handle } from './command/handler.js';
export type { ListEntry } from './dispatch/many.js';
export type { DispatchOptions, Receipt, Route } from './dispatch/options.js';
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
export type { EventOptions, EventStream, MissedEvents } from './results/events.js';
export type { RequestOptions, ResultOptions } from './results/result.js';
export type { CommandStatus, StatusState } from './results/status.js';
export type { LookupOptions } from './results/target.js';
export type { WatchOptions } from './results/watch.js';
export { nextTick } from './schedules/calendar.js';
export { defineSchedule, type Schedule, type ScheduleOptions, type ScheduleTiming } from './schedules/schedule.js';
export type { ScheduleLookup, SchedulePage, ScheduleQuery, ScheduleStatus, Schedules } from './schedules/schedules.js';
export { type ChildPage, type ChildStatus, describeSteps, listChildren, type StepStatus } from './steps/describe.js';
export { answerStep, type ForwardStep, type StepReply, type StepRequest } from './steps/forward.js';
export {
  type CallManyOptions,
  type CallOptions,
  type Child,
  type Children,
  STEP_LIMITS,
  type StepContext,
  type Steps,
  type WaitOptions,
} from './steps/steps.js';
export type { CommandRepository, Debounce, Fallback, Metadata, StoredCommand } from './storage/five-methods.js';
export {
  COMMAND_STATES,
  type CommandDetail,
  type CommandFilter,
  type CommandPage,
  type CommandState,
  type CommandSummary,
  type Expectation,
  type FailureGroup,
  type FindOptions,
  type HistoryPoint,
  type Inspector,
  type ListQuery,
  type LiveWorker,
  type OperatorAction,
  type QueueStatus,
  type TenantOverview,
  type TenantStatus,
} from './storage/inspector.js';
export type { Outbox, Transaction } from './storage/outbox.js';
export type { Limits, QueueLimits } from './storage/queue-limits.js';
export type { QueueRepository } from './storage/repository.js';
export type { QueueEvent } from './storage/results.js';
export type { Retention } from './storage/retention.js';
export { deserializeCommand, serializeCommand } from './storage/stored-command.js';
export type { StoredCause, StoredError } from './storage/stored-error.js';
export type { NameActivity } from './storage/tally.js';
export type { AttemptRecord, LogLine, ScheduleInfo, WorkerInfo } from './storage/work.js';
export { type InvokeContext, type InvokeOptions, invokeHandler } from './worker/invoke.js';
export type { QueueOptions, WorkerOptions } from './worker/options.js';
export { type RunPendingOptions, runPending } from './worker/run-pending.js';
export { type StopOptions, startWorker, type Worker, type WorkerHealth } from './worker/worker.js';
