import { checkInteger, checkKnown, invalidOption, LIMITS } from '../limits.js';
import type { Limits, QueueLimits } from './queue-limits.js';
import type { StoredError } from './stored-error.js';
import type { NameActivity, Totals } from './tally.js';
import type { AttemptRecord, LogLine, WorkerInfo } from './work.js';

/**
 * A `blocked` command waits for an earlier one with the same ordering key or id to end. A `waiting` one has suspended
 * itself in a step. A `completed` one has succeeded or was cancelled, and is kept under `keepCompleted`.
 */
export const COMMAND_STATES = ['ready', 'running', 'delayed', 'blocked', 'waiting', 'failed', 'completed'] as const;
export type CommandState = (typeof COMMAND_STATES)[number];

/** History is kept for an hour, in steps of ten seconds. */
export const HISTORY = { stepMs: 10_000, steps: 360 } as const;

/** Activity by name is kept for a quarter of an hour, in steps of a minute. */
export const ACTIVITY = { stepMs: 60_000, steps: 15 } as const;

export const FAILURE_GROUPS_LISTED = 100;
export const TENANTS_LISTED = 20;

export interface LiveWorker extends WorkerInfo {
  readonly startedAt: number;
  /** This queue's commands that it last said it was running. */
  readonly running: number;
  /** Slots in use, out of `concurrency`. Under `sharedSlots` that includes its other queues' commands. */
  readonly busySlots: number;
  /** The limits that it declares. */
  readonly limits?: QueueLimits;
}

/** All times are milliseconds since the epoch, on storage's clock. */
export interface QueueStatus {
  readonly queue: string;
  readonly now: number;
  readonly paused: boolean;
  /** Set while a handler's `RetryLaterError` holds the queue back. */
  readonly pausedUntil: number | undefined;
  /** Prefetched commands count as ready. */
  readonly counts: Readonly<Record<CommandState, number>>;
  /** Of the running commands, how many are held by workers that have gone silent. */
  readonly stalled: number;
  /** Of the ready commands, how many belong to paused tenants. Above 500 tenants with rules, it may be too low. */
  readonly pausedReady: number;
  /** How long the oldest of the other ready commands has been ready. Time delayed, blocked or waiting does not count. */
  readonly oldestReadyMs: number | undefined;
  readonly workers: readonly LiveWorker[];
  /** Names of ready commands that a worker has passed over, and that no live worker handles. */
  readonly unhandled: readonly string[];
  /** The limits in force: an operator's if `limitsOverridden`, and otherwise the latest declared. */
  readonly limits: QueueLimits | undefined;
  readonly limitsOverridden: boolean;
  /** How many different errors the failed commands have. `failureGroups` lists the largest. */
  readonly failureGroups: number;
}

export interface HistoryPoint extends Totals {
  /** The start of the step. */
  readonly at: number;
}

/** Failed commands with the same name and the same kind of error. */
export interface FailureGroup {
  readonly name: string;
  readonly group: string;
  readonly count: number;
}

export interface TenantStatus {
  readonly tenant: string;
  /** Its ready commands, whether or not it is held back. */
  readonly ready: number;
  readonly running: number;
  readonly oldestReadyMs: number | undefined;
  readonly paused: boolean;
  readonly pausedUntil: number | undefined;
  /** An operator's, in place of the queue's `perTenant`. */
  readonly limits: Limits | undefined;
}

/** Each list has at most `TENANTS_LISTED`. */
export interface TenantOverview {
  /** How many tenants have ready commands. */
  readonly total: number;
  readonly mostWaiting: readonly TenantStatus[];
  readonly longestWait: readonly TenantStatus[];
  /** Some of the tenants that are paused or have limits of their own. */
  readonly withRules: readonly TenantStatus[];
}

export interface CommandSummary {
  readonly id: string;
  readonly queue: string;
  /** Empty when the stored value is not a command. */
  readonly name: string;
  readonly state: CommandState;
  /** Set on a completed command that was cancelled, and on a running one whose handler has yet to end. */
  readonly cancelled: boolean;
  /** Attempts used, not counting one that is running. */
  readonly attempts: number;
  readonly crashes: number;
  /** A completed command no longer has the next three. */
  readonly priority: number;
  readonly orderingKey: string | undefined;
  readonly tenant: string | undefined;
  readonly createdAt: number;
  /** When a command that was delayed, put back or is waiting falls, or fell, due. */
  readonly dueAt: number | undefined;
  readonly failedAt: number | undefined;
  readonly completedAt: number | undefined;
  /** The latest attempt's. On a command that succeeded, why its result could not be encoded. */
  readonly error: StoredError | undefined;
}

export interface CommandDetail extends CommandSummary {
  /** A completed command no longer has these two. */
  readonly payload: unknown;
  readonly metadata: Record<string, unknown> | undefined;
  /** What the running handler last reported. */
  readonly progress: unknown;
  readonly result: unknown;
  /** Oldest first, as is `runs`. */
  readonly logs: readonly LogLine[];
  readonly runs: readonly AttemptRecord[];
  /** The command whose step dispatched this one. Kept while this one is pending or failed. */
  readonly parent: { readonly queue: string; readonly id: string } | undefined;
  readonly debounceKey: string | undefined;
  /** Whether it has a journal of steps. */
  readonly journaled: boolean;
  /** The id of the worker that is running it. */
  readonly worker: string | undefined;
  /** The stored value if it is not a command, or the value a migrated command came from. */
  readonly bytes: Uint8Array | undefined;
}

export interface FindOptions {
  /** With `false`, the payload, metadata and bytes are not read. */
  readonly content?: boolean;
  /** Decodes progress and result, for a caller with codecs. */
  readonly decode?: (text: string) => unknown;
}

export interface CommandFilter {
  readonly name?: string;
  /** A `FailureGroup`'s `group`. */
  readonly group?: string;
  readonly tenant?: string;
}

export interface ListQuery extends CommandFilter {
  readonly queue: string;
  readonly state: CommandState;
  /** Default 50, at most 500. */
  readonly limit?: number;
  readonly cursor?: string;
}

/** A page looks at a bounded number of commands, so with a filter it may be short, or empty, and still have a cursor. */
export interface CommandPage {
  readonly commands: readonly CommandSummary[];
  readonly cursor: string | undefined;
}

/**
 * - `retry`: a failed command becomes ready, with its attempts reset. An unreadable one stays.
 * - `run-now`: a delayed command becomes ready.
 * - `cancel`: a pending command ends as cancelled. A running one is aborted, and ends when its handler does.
 * - `delete`: a command in any state is removed at once. A running one is aborted.
 *
 * A running command that is removed keeps its ordering key, its id and its place under the limits until its handler has
 * ended: a new command with its id is stored, and is blocked until then. Cancelling or deleting a command cancels its
 * unfinished children.
 */
export type OperatorAction = (typeof ACTIONS)[number];
const ACTIONS = ['retry', 'run-now', 'cancel', 'delete'] as const;

/** What the operator saw. A command that no longer matches is left alone. */
export interface Expectation {
  readonly state?: CommandState;
  readonly name?: string;
}

/** What a monitor needs. No call's cost depends on the size of the backlog. */
export interface Inspector {
  /** The default queue first, then by name. */
  queues(): Promise<string[]>;
  status(queue: string): Promise<QueueStatus>;
  /** The last hour, oldest first. Steps in which nothing ended are left out. */
  history(queue: string): Promise<HistoryPoint[]>;
  /** The attempts of each name since a time in the last quarter of an hour, the busiest first. */
  activity(queue: string): Promise<{ since: number; now: number; names: NameActivity[] }>;
  /** The 100 largest, largest first. */
  failureGroups(queue: string): Promise<FailureGroup[]>;
  tenants(queue: string): Promise<TenantOverview>;
  tenant(queue: string, tenant: string): Promise<TenantStatus>;
  /**
   * Ready commands by priority and then tenant by tenant, each in the order it will run; commands set aside for their
   * name and suspects follow. Delayed and waiting ones come by due time, blocked ones by ordering key, and failed and
   * completed ones newest first. A command that stays in its state while pages are read is on exactly one of them.
   */
  list(query: ListQuery): Promise<CommandPage>;
  find(queue: string, id: string, options?: FindOptions): Promise<CommandDetail | undefined>;
  /**
   * Ids for `apply`, a page at a time, in the order of `list`. Failed ones come oldest first, and none that fails after
   * the start. Of all `'pending'` ones the blocked come first, so that removing them all makes none of them ready.
   */
  select(queue: string, from: 'pending' | CommandState, filter?: CommandFilter): AsyncIterable<string[]>;
  /** Works in bounded steps, and makes none of `ids` ready on the way. Resolves with how many commands it changed. */
  apply(action: OperatorAction, queue: string, ids: readonly string[], expected?: Expectation): Promise<number>;
  /** Resuming also ends a pause that a handler asked for, here and for a tenant. */
  setPaused(queue: string, paused: boolean): Promise<void>;
  /** Puts limits in place of those that workers declare. `{}` means none at all, and undefined undoes it. */
  setLimits(queue: string, limits: QueueLimits | undefined): Promise<void>;
  setTenantPaused(queue: string, tenant: string, paused: boolean): Promise<void>;
  /** As `setLimits`, in place of the queue's `perTenant`. */
  setTenantLimits(queue: string, tenant: string, limits: Limits | undefined): Promise<void>;
  /** Ends the leases of a worker that is known to be dead, so that its commands run again at once. */
  releaseWorker(workerId: string): Promise<void>;
}

export function matchesFilter(
  command: { readonly name: string; readonly error?: StoredError; readonly tenant?: string },
  { name, group, tenant }: CommandFilter,
): boolean {
  return (
    (name === undefined || command.name === name) &&
    (group === undefined || command.error?.group === group) &&
    (tenant === undefined || command.tenant === tenant)
  );
}

export function withoutHandler(names: readonly string[], workers: readonly WorkerInfo[]): string[] {
  return names.filter((name) => !workers.some(({ handles }) => handles.includes(name))).sort();
}

/** Returns the size of the page. */
export function checkListQuery(query: ListQuery): number {
  checkConditions('list', query, ['name', 'group', 'tenant'], ['queue', 'state', 'limit', 'cursor']);
  checkState(query.state);
  return checkInteger('limit', query.limit ?? 50, 1, LIMITS.batchCount);
}

export function checkSelection(from: 'pending' | CommandState, filter: CommandFilter): void {
  // With its `count` allowed, a `FailureGroup` serves as a filter.
  checkConditions('select', filter, ['name', 'group', 'tenant'], ['count']);
  if (from !== 'pending') checkState(from);
}

/** A condition that was misspelt or is not text would match every command, and the caller may go on to delete them. */
function checkConditions(call: string, given: object, conditions: string[], others: string[]): void {
  checkKnown(call, given, [...conditions, ...others]);
  for (const [key, value] of Object.entries(given)) {
    if (conditions.includes(key) && value !== undefined && typeof value !== 'string') {
      throw invalidOption(key, 'text', value);
    }
  }
}

function checkState(state: CommandState): void {
  if (!COMMAND_STATES.includes(state)) throw invalidOption('state', `one of ${COMMAND_STATES.join(', ')}`, state);
}

export function checkAction(action: OperatorAction, ids: readonly string[], expected: Expectation): void {
  if (!Array.isArray(ids)) throw invalidOption('ids', 'a list', ids);
  if (!ACTIONS.includes(action)) throw invalidOption('action', `one of ${ACTIONS.join(', ')}`, action);
  checkConditions('apply', expected, ['name'], ['state']);
  if (expected.state !== undefined) checkState(expected.state);
}
