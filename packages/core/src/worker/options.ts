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
import { checkQueueLimits, type QueueLimits } from '../storage/queue-limits.js';

/** Runs a command somewhere else, such as in a child process that calls `invokeHandler`. */
export type Invoke = (payload: unknown, context: HandlerContext) => unknown;

export interface QueueOptions {
  /** How many of this queue's commands the worker runs at once. */
  readonly concurrency?: number;
}

export interface WorkerOptions {
  /** How many commands run at once, over all queues. Without it each queue has ten slots, or its largest batch size. */
  readonly concurrency?: number;
  /** A list of names, or options by name. Default: the queues of the bus's handlers. */
  readonly queues?: readonly string[] | Readonly<Record<string, QueueOptions>>;
  /** With `'auto'`, the default, quick commands are claimed a few milliseconds before a slot is free for them. */
  readonly prefetch?: 'auto' | false;
  /** How long a silent worker keeps its commands. Default 10,000. */
  readonly leaseMs?: number;
  /** By queue name. They hold across all the workers of that queue, and the latest declared win. */
  readonly limits?: Readonly<Record<string, QueueLimits>>;
  readonly schedules?: readonly Schedule[];
  /** Names the worker in the inspector. Default: generated. */
  readonly id?: string;
  /** Replaces validating the payload and calling the middleware and the handler. */
  readonly invoke?: Invoke;
}

export interface QueueSettings {
  readonly queue: string;
  /** Its own cap, if it was given one. */
  readonly concurrency: number | undefined;
  /** Its cap when neither it nor the worker has one. */
  readonly defaultConcurrency: number;
}

export interface WorkerSettings {
  readonly id: string;
  readonly concurrency: number | undefined;
  readonly queues: readonly QueueSettings[];
  readonly prefetch: boolean;
  readonly leaseMs: number | undefined;
  readonly limits: ReadonlyMap<string, QueueLimits>;
  readonly schedules: readonly Schedule[];
  readonly invoke: Invoke | undefined;
}

const OPTIONS = ['concurrency', 'queues', 'prefetch', 'leaseMs', 'limits', 'schedules', 'id', 'invoke'];
const DEFAULT_CONCURRENCY = 10;

export function toSettings(bus: BusConfig, options: WorkerOptions): WorkerSettings {
  checkKnown('A worker', options, OPTIONS);
  const { concurrency, prefetch = 'auto', leaseMs, limits = {}, invoke } = options;
  if (typeof limits !== 'object' || limits === null) throw invalidOption('limits', 'an object, by queue name', limits);
  if (prefetch !== 'auto' && prefetch !== false) throw invalidOption('prefetch', "'auto' or false", prefetch);
  checkTypes('function', { invoke });
  const handlerQueues = [...bus.handlers.values()].map(({ policy }) => policy.queue);
  const queues = toQueues(bus, options.queues ?? (handlerQueues.length > 0 ? handlerQueues : [DEFAULT_QUEUE]));
  const known = [...new Set([...queues.map(({ queue }) => queue), ...handlerQueues])];
  for (const [queue, given] of Object.entries(limits)) {
    if (!known.includes(queue)) {
      throw invalidOption('Each key of limits', `one of this worker's queues (${known.join(', ')})`, queue);
    }
    checkQueueLimits(`limits.${queue}`, given);
  }
  return {
    id: checkName('id', options.id ?? generateId()),
    concurrency: concurrency === undefined ? undefined : checkConcurrency('concurrency', concurrency),
    queues,
    prefetch: prefetch === 'auto',
    leaseMs: leaseMs === undefined ? undefined : checkInteger('leaseMs', leaseMs, 100, LIMITS.timerMs),
    limits: new Map(Object.entries(limits)),
    schedules: checkSchedules(options.schedules ?? []),
    invoke,
  };
}

export function checkConcurrency(option: string, value: unknown): number {
  return checkInteger(option, value, 1, 100_000);
}

function toQueues(bus: BusConfig, given: NonNullable<WorkerOptions['queues']>): QueueSettings[] {
  const entries: [string, QueueOptions][] = Array.isArray(given)
    ? [...new Set(given)].map((queue) => [queue, {}])
    : Object.entries(typeof given === 'object' ? (given ?? {}) : {});
  if (entries.length === 0) throw invalidOption('queues', 'a list of one or more names, or options by name', given);
  return entries.map(([queue, options]) => {
    checkKnown(`queues.${checkQueue(queue)}`, options, ['concurrency']);
    const { concurrency } = options;
    const batchSizes = [...bus.handlers.values()].map(({ policy, batchSize = 1 }) =>
      policy.queue === queue ? batchSize : 1,
    );
    return {
      queue,
      concurrency: concurrency === undefined ? undefined : checkConcurrency(`queues.${queue}.concurrency`, concurrency),
      defaultConcurrency: Math.max(DEFAULT_CONCURRENCY, ...batchSizes),
    };
  });
}

function checkSchedules(schedules: readonly Schedule[]): readonly Schedule[] {
  if (!Array.isArray(schedules) || !schedules.every((schedule) => schedule?.timing)) {
    throw invalidOption('schedules', 'a list of what defineSchedule returns', schedules);
  }
  const names = new Set<string>();
  for (const { name } of schedules) {
    if (names.has(name)) throw invalidOption("A schedule's name", 'used once', name);
    names.add(name);
  }
  return schedules;
}
