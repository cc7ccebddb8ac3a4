import type { BusConfig } from '../bus/config.js';
import type { BusInternals } from '../bus/internals.js';
import type { CommandPolicy } from '../command/definition.js';
import { describeSteps, type StepStatus } from '../steps/describe.js';
import type { CommandDetail } from '../storage/inspector.js';
import type { StoredError } from '../storage/stored-error.js';
import type { AttemptRecord, LogLine } from '../storage/work.js';
import { type LookupOptions, type Target, toTarget } from './target.js';

/** A `blocked` command waits for an earlier one with its ordering key, and a `waiting` one is suspended in a step. */
export type StatusState =
  'ready' | 'delayed' | 'blocked' | 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled';

/** Where a command stands. It holds no payload. Times are milliseconds since the epoch, on storage's clock. */
export interface CommandStatus<Result = unknown> {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly state: StatusState;
  /** Set on a running command that has been cancelled, until its handler ends. */
  readonly cancelRequested: boolean;
  /** Attempts used, not counting one that is running. */
  readonly attempts: number;
  /** What the running handler last reported. */
  readonly progress: unknown;
  readonly result: Result | undefined;
  /** The latest attempt's. On a command that succeeded, why its result could not be stored. */
  readonly error: StoredError | undefined;
  /** The last lines from `context.log` and the last attempts, oldest first. */
  readonly logs: readonly LogLine[];
  readonly runs: readonly AttemptRecord[];
  /** In the order in which they started, without their values. */
  readonly steps: readonly StepStatus[];
  /** The command whose step dispatched this one, while this one is pending or failed. */
  readonly parent: CommandDetail['parent'];
  readonly createdAt: number;
  /** When a command that is delayed or waiting falls due. */
  readonly dueAt: number | undefined;
  readonly finishedAt: number | undefined;
}

const STATUS = { name: 'status', options: ['queue'] };
const CANCEL = { name: 'cancel', options: ['queue'] };

export async function status(
  { config: bus, dispatcher }: BusInternals,
  definition: { readonly policy: CommandPolicy },
  id: string,
  options: LookupOptions = {},
): Promise<CommandStatus | undefined> {
  const target = toTarget(bus, STATUS, definition, id, options);
  let found = await readStatus(bus, target);
  // The command, or a later one with its id, may still be in a database. Polling a pending one asks only the queue.
  const caughtUp = typeof found === 'object' && !hasEnded(found.state) ? undefined : dispatcher.catchUp(target.queue);
  if (caughtUp) found = await caughtUp.then(() => readStatus(bus, target));
  return found === 'other' ? undefined : found;
}

export async function cancel(
  { config: bus, dispatcher }: BusInternals,
  definition: { readonly policy: CommandPolicy },
  id: string,
  options: LookupOptions = {},
): Promise<boolean> {
  const { repository, queue, name } = toTarget(bus, CANCEL, definition, id, options);
  const caughtUp = dispatcher.catchUp(queue);
  if (caughtUp) await caughtUp;
  return (await repository.inspector.apply('cancel', queue, [id], { name })) > 0;
}

/** `'other'` when the id belongs to a command with another name. */
export async function readStatus(bus: BusConfig, target: Target): Promise<CommandStatus | 'other' | undefined> {
  const { repository, queue, name, id } = target;
  const found = await repository.inspector.find(queue, id, { content: false, decode: bus.codec.decode });
  if (found === undefined) return undefined;
  if (found.name !== name) return 'other';
  const { attempts, progress, result, error, logs, runs, createdAt } = found;
  const state = stateOf(found);
  return {
    id,
    name,
    queue,
    state,
    cancelRequested: state === 'running' && found.cancelled,
    attempts,
    progress,
    result,
    error,
    logs,
    runs,
    steps: found.journaled ? await describeSteps(repository, queue, id) : [],
    parent: found.parent,
    createdAt,
    dueAt: state === 'delayed' || state === 'waiting' ? found.dueAt : undefined,
    finishedAt: hasEnded(state) ? (found.completedAt ?? found.failedAt) : undefined,
  };
}

export function hasEnded(state: StatusState): boolean {
  return state === 'succeeded' || state === 'failed' || state === 'cancelled';
}

function stateOf({ state, cancelled }: CommandDetail): StatusState {
  if (state !== 'completed') return state;
  return cancelled ? 'cancelled' : 'succeeded';
}
