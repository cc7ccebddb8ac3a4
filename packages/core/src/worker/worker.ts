/*
 * A worker as its user sees it: starting, changing its concurrency, and stopping. The work itself is done by the roles
 * that `engine.ts` connects.
 */
import { hostname } from 'node:os';
import type { CommandBus } from '../bus/bus.js';
import { warn } from '../bus/events.js';
import { type BusInternals, internalsOf } from '../bus/internals.js';
import { KeelqError } from '../errors.js';
import { checkKnown, checkNumber, invalidOption, LIMITS } from '../limits.js';
import { Scheduler } from '../schedules/scheduler.js';
import { requireQueueRepository } from '../storage/repository.js';
import { renewalIntervalMs } from '../storage/work.js';
import { Alarm } from './alarm.js';
import type { DrainOptions } from './claim/consumer-host.js';
import { Engine } from './engine.js';
import { checkConcurrency, toSettings, type WorkerOptions, type WorkerSettings } from './options.js';

/** After the grace period: how long aborted handlers have to return, and then storage to take the outcomes. */
const LAST_CALL_MS = 1000;

export interface WorkerHealth {
  /** `'down'` while storage cannot be reached. The worker keeps trying. */
  readonly status: 'up' | 'down' | 'stopping' | 'stopped';
  readonly running: number;
  /** Why it is down. */
  readonly error?: unknown;
}

export interface StopOptions {
  /** How long running handlers have to finish before they are aborted. Default 25,000. */
  readonly graceMs?: number;
}

export interface Worker {
  readonly id: string;
  readonly queues: readonly string[];
  health(): WorkerHealth;
  /**
   * Changes how many commands run at once, in one queue or over all. Running commands are left to finish, and no new one
   * starts until their number is below the new cap.
   */
  setConcurrency(concurrency: number, queue?: string): void;
  /**
   * Stops claiming, waits for the running commands, then aborts the rest and hands them back with no attempt used.
   * Resolves at most three seconds after the grace period. Calling it again can shorten that period.
   */
  stop(options?: StopOptions): Promise<void>;
}

/** Starts working off the bus's queues. Rejects if storage cannot be reached now; later outages are ridden out. */
export async function startWorker(bus: CommandBus, options: WorkerOptions = {}): Promise<Worker> {
  const internals = internalsOf(bus);
  const worker = new RunningWorker(internals, toSettings(internals.config, options));
  await worker.open();
  if (internals.config.handlers.size === 0 && !options.schedules?.length) {
    warn('KEELQ_NO_HANDLERS', `This worker has no handlers for its queues (${worker.queues.join(', ')})`);
  }
  worker.start();
  return worker;
}

/** A worker's life: opening its session, and stopping in stages. */
export class RunningWorker implements Worker {
  readonly id: string;
  readonly queues: readonly string[];
  readonly engine: Engine;
  readonly #scheduler: Scheduler;
  readonly #settings: WorkerSettings;
  /** It also keeps the process alive, which idle connections do not. */
  #ticker: NodeJS.Timeout | undefined;
  #graceEndsAt = Number.POSITIVE_INFINITY;
  #stopped: Promise<void> | undefined;

  constructor(bus: BusInternals, settings: WorkerSettings, drain?: DrainOptions) {
    this.id = settings.id;
    this.queues = settings.queues.map(({ queue }) => queue);
    this.#scheduler = new Scheduler(bus, settings.schedules);
    this.engine = new Engine(bus.config, settings, this.#scheduler, drain);
    this.#settings = settings;
  }

  async open(): Promise<void> {
    const { engine } = this;
    const { repository, handlers } = engine.bus;
    const { id, concurrency, leaseMs, limits } = this.#settings;
    await this.#scheduler.check();
    const sharedSlots = concurrency !== undefined && this.queues.length > 1;
    const handles = [...handlers.keys()];
    engine.session = await requireQueueRepository(repository, 'a worker').work.open({
      worker: { id, host: hostname(), pid: process.pid, sharedSlots, handles, schedules: this.#scheduler.infos },
      leaseMs,
      limits,
      drains: engine.drain !== undefined,
      onHandoff: (lease, handoff) => engine.consumerOf(lease)?.onHandoff(handoff),
      onWake: (lease) => engine.consumerOf(lease)?.onWake(),
      onHealth: (error) => engine.onHealth(this, error),
      onClosing: () => this.stop({ graceMs: 0 }),
    });
    try {
      const opened = await Promise.allSettled(engine.consumers.map((consumer) => consumer.open()));
      for (const result of opened) if (result.status === 'rejected') throw result.reason;
      await this.#scheduler.declare();
    } catch (error) {
      await engine.session.leave();
      throw error;
    }
  }

  start(): void {
    // Closing the repository stops a worker that is still opening.
    if (this.#stopped) return;
    const { engine } = this;
    this.#ticker = setInterval(() => {
      engine.executor.reviewSilence();
      for (const consumer of engine.consumers) consumer.onTick();
      engine.wake();
    }, renewalIntervalMs(engine.session.leaseMs));
    engine.start();
  }

  setConcurrency(concurrency: number, queue?: string): void {
    const { engine } = this;
    checkConcurrency('concurrency', concurrency);
    if (queue !== undefined && !this.queues.includes(queue)) {
      throw invalidOption('queue', `one of this worker's queues (${this.queues.join(', ')})`, queue);
    }
    const own = engine.consumers.find((consumer) => consumer.queue === queue)?.slots;
    // With one queue the two caps mean the same, and the other one must not hold the new number down.
    const both =
      this.queues.length === 1 ? [engine.slots, ...engine.consumers.slice(0, 1).map(({ slots }) => slots)] : [];
    for (const slots of [own ?? engine.slots, ...both]) slots.cap = concurrency;
    for (const consumer of engine.consumers) {
      consumer.slots.returning ||= consumer.slots.free < 0;
      consumer.settler.requestReport(consumer.slots);
      consumer.requestExchange();
    }
    engine.runner.startJobs();
  }

  health(): WorkerHealth {
    const { outage, closed, slots } = this.engine;
    const { running } = slots;
    if (this.#stopped) return { status: closed.aborted ? 'stopped' : 'stopping', running };
    return outage ? { status: 'down', running, error: outage.error } : { status: 'up', running };
  }

  async stop(options: StopOptions = {}): Promise<void> {
    checkKnown('stop', options, ['graceMs']);
    const graceMs = checkNumber('graceMs', options.graceMs ?? 25_000, 0, LIMITS.timerMs);
    this.#graceEndsAt = Math.min(this.#graceEndsAt, performance.now() + graceMs);
    this.#stopped ??= this.#stopInStages();
    this.engine.wake();
    return this.#stopped;
  }

  async #stopInStages(): Promise<void> {
    const { engine } = this;
    const idle = (): boolean => engine.slots.running === 0;
    const recorded = (): boolean =>
      engine.firing === 0 && engine.consumers.every(({ settler }) => settler.unconfirmed === 0);
    this.#scheduler.stop();
    engine.stopClaiming();
    await this.until(idle, () => this.#graceEndsAt);
    engine.executor.abortAll(new KeelqError('KEELQ_STOPPED', 'The worker is stopping'));
    const abortedAt = performance.now();
    await this.until(idle, () => abortedAt + LAST_CALL_MS);
    engine.executor.close();
    const endedAt = performance.now();
    await this.until(recorded, () => Math.max(this.#graceEndsAt, endedAt + LAST_CALL_MS));
    clearInterval(this.#ticker);
    engine.close();
    await engine.session.leave();
  }

  /** Resolves after the first step of the engine at which the condition holds or the deadline has passed. */
  until(condition: () => boolean, deadline: () => number): Promise<void> {
    const { engine } = this;
    const alarm = new Alarm(() => engine.wake());
    return new Promise((resolve) => {
      const watcher = (): void => {
        if (!engine.closed.aborted && !condition() && performance.now() < deadline()) {
          alarm.ringBy(deadline());
          return;
        }
        alarm.cancel();
        engine.watchers.delete(watcher);
        resolve();
      };
      engine.watchers.add(watcher);
      engine.wake();
    });
  }
}
