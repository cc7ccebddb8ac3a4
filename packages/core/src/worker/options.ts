import type { BusConfig } from '../bus/config.js';
import type { HandlerContext } from '../command/handler.js';
import { generateId } from '../id.js';
import {
  checkInteger,
  checkKnown,
  checkName,
  checkQueue,
  checkTypes,
  DEFAULT_QUEUE,
  invalidOption,
  LIMITS,
} from '../limits.js';
import type { Schedule } from '../schedules/schedule.js';
import type { QueueLimits } from '../storage/work.js';

/** Runs a command somewhere else, such as in a child process that calls `invokeHandler`. */
export type Invoke = (payload: unknown, context: HandlerContext) => unknown;

export interface WorkerOptions {
  /** How many commands run at once, over all queues. Default 10, or the largest batch size. */
  readonly concurrency?: number;
  /** Default: the queues of the bus's handlers. */
  readonly queues?: readonly string[];
  /** How long a silent worker keeps its commands. Default 10,000. */
  readonly leaseMs?: number;
  /** By queue name. They hold across all the workers of that queue. */
  readonly limits?: Readonly<Record<string, QueueLimits>>;
  readonly schedules?: readonly Schedule[];
  /** Names the worker in the inspector. Default: generated. */
  readonly id?: string;
  /** Replaces validating the payload and calling the middleware and the handler. */
  readonly invoke?: Invoke;
}

export interface WorkerSettings {
  readonly id: string;
  readonly concurrency: number;
  readonly queues: readonly string[];
  readonly leaseMs: number | undefined;
  readonly limits: ReadonlyMap<string, QueueLimits>;
  readonly schedules: readonly Schedule[];
  readonly invoke: Invoke | undefined;
}

const OPTIONS = ['concurrency', 'queues', 'leaseMs', 'limits', 'schedules', 'id', 'invoke'];

export function toSettings(bus: BusConfig, options: WorkerOptions): WorkerSettings {
  checkKnown('A worker', options, OPTIONS);
  const { limits = {}, invoke } = options;
  if (typeof limits !== 'object' || limits === null) throw invalidOption('limits', 'an object, by queue name', limits);
  checkTypes('function', { invoke });
  const handlers = [...bus.handlers.values()];
  const { leaseMs, concurrency = Math.max(10, ...handlers.map(({ batchSize = 1 }) => batchSize)) } = options;
  const { queues = handlers.length > 0 ? handlers.map(({ policy }) => policy.queue) : [DEFAULT_QUEUE] } = options;
  if (!Array.isArray(queues) || queues.length === 0)
    throw invalidOption('queues', 'a list of one or more names', queues);
  const known = [...queues, ...handlers.map(({ policy }) => policy.queue)];
  return {
    id: checkName('id', options.id ?? generateId()),
    concurrency: checkInteger('concurrency', concurrency, 1, 100_000),
    queues: [...new Set(queues.map(checkQueue))],
    leaseMs: leaseMs === undefined ? undefined : checkInteger('leaseMs', leaseMs, 100, LIMITS.timerMs),
    limits: new Map(Object.entries(limits).map(([queue, set]) => [queue, checkLimits(queue, set, known)])),
    schedules: checkSchedules(options.schedules ?? []),
    invoke,
  };
}

function checkLimits(queue: string, limits: QueueLimits, known: readonly string[]): QueueLimits {
  if (!known.includes(queue))
    throw invalidOption('Each key of limits', `one of this worker's queues (${[...new Set(known)].join(', ')})`, queue);
  checkKnown(`limits.${queue}`, limits, ['concurrency', 'rate']);
  const { concurrency, rate } = limits;
  if (concurrency !== undefined) checkInteger(`limits.${queue}.concurrency`, concurrency, 1, 1e9);
  if (rate !== undefined) {
    checkKnown(`limits.${queue}.rate`, rate, ['max', 'perMs']);
    checkInteger(`limits.${queue}.rate.max`, rate.max, 1, 1e9);
    checkInteger(`limits.${queue}.rate.perMs`, rate.perMs, 1, LIMITS.delayMs);
  }
  return limits;
}

function checkSchedules(schedules: readonly Schedule[]): readonly Schedule[] {
  if (!Array.isArray(schedules) || !schedules.every((schedule) => schedule?.timing)) {
    throw invalidOption('schedules', 'a list of what defineSchedule returns', schedules);
  }
  const twice = schedules.find(({ name }, index) => schedules.findIndex((other) => other.name === name) !== index);
  if (twice) throw invalidOption("A schedule's name", 'used once', twice.name);
  return schedules;
}
