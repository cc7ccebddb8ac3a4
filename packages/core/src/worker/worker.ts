import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { type BusInternals, type CommandBus, internalsOf } from '../bus/bus.js';
import { warn } from '../bus/events.js';
import { KeelqError } from '../errors.js';
import { checkKnown, checkNumber, LIMITS } from '../limits.js';
import { Scheduler } from '../schedules/scheduler.js';
import { requireQueueRepository } from '../storage/repository.js';
import { Alarm } from './alarm.js';
import { Engine, type Errand } from './engine.js';
import { toSettings, type WorkerOptions, type WorkerSettings } from './options.js';

const REPORT_EVERY_MS = 1000;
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
   * Stops claiming, waits for the running commands, then aborts the rest and hands them back with no attempt used.
   * Resolves at most three seconds after the grace period. Calling it again can shorten that period.
   */
  stop(options?: StopOptions): Promise<void>;
}

/** Starts working off the bus's queues. Rejects if storage cannot be reached now; later outages are ridden out. */
export async function startWorker(bus: CommandBus, options: WorkerOptions = {}): Promise<Worker> {
  const internals = internalsOf(bus);
  const worker = new RunningWorker(internals, toSettings(internals.parts, options));
  await worker.open();
  if (![...internals.parts.handlers.values()].some(({ policy }) => worker.queues.includes(policy.queue))) {
    warn('KEELQ_NO_HANDLERS', `None of this worker's handlers is for its queues (${worker.queues.join(', ')})`);
  }
  worker.start();
  return worker;
}

/** A worker's life: opening its session, and stopping in stages. */
export class RunningWorker implements Worker {
  readonly id: string;
  readonly queues: readonly string[];
  readonly engine: Engine;
  readonly schedulers: readonly Scheduler[];
  readonly #bus: BusInternals;
  readonly #settings: WorkerSettings;
  readonly #errand: Errand | undefined;
  readonly #stopper = new AbortController();
  #ticker: NodeJS.Timeout | undefined;
  #graceEndsAt = Number.POSITIVE_INFINITY;
  #stopped: Promise<void> | undefined;

  constructor(bus: BusInternals, settings: WorkerSettings, errand?: Errand) {
    this.id = settings.id;
    this.queues = settings.queues;
    this.engine = new Engine(bus.parts, settings, errand);
    this.schedulers = settings.schedules.map((schedule) => new Scheduler(bus, schedule));
    this.#bus = bus;
    this.#settings = settings;
    this.#errand = errand;
    setMaxListeners(0, this.#stopper.signal);
  }

  async open(): Promise<void> {
    const { engine, schedulers } = this;
    const { repository, handlers } = this.#bus.parts;
    const { id, concurrency, leaseMs, limits } = this.#settings;
    await Promise.all(schedulers.map((scheduler) => scheduler.check()));
    const schedules = schedulers.map(({ info }) => info);
    engine.session = await requireQueueRepository(repository, 'a worker').work.open({
      worker: { id, host: hostname(), pid: process.pid, concurrency, handles: [...handlers.keys()], schedules },
      leaseMs,
      limits,
      onLost: (lease) => {
        if (!engine.closed.aborted) for (const channel of engine.channels) channel.loseLease(lease);
      },
      onAborted: (lease, ids) => {
        for (const channel of engine.channels) channel.abortJobs(lease, ids);
      },
      onRenewal: (error) => engine.onHealth(this, error),
      onClosing: () => this.stop({ graceMs: 0 }),
    });
    const opened = await Promise.allSettled(engine.channels.map((channel) => channel.open()));
    const refusal = opened.find((result) => result.status === 'rejected');
    if (!refusal) return;
    await engine.session.leave();
    throw refusal.reason;
  }

  start(): void {
    // Closing the repository stops a worker that is still opening.
    if (this.#stopped) return;
    const { engine } = this;
    this.#ticker = setInterval(() => {
      engine.executor.reviewSilence();
      for (const channel of engine.channels) channel.requestReport();
      engine.wake();
    }, REPORT_EVERY_MS);
    engine.start();
    if (!this.#errand)
      for (const scheduler of this.schedulers) void scheduler.keep(engine.session, this.#stopper.signal);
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
    const recorded = (): boolean => engine.channels.every(({ unconfirmed }) => unconfirmed === 0);
    this.#stopper.abort();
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
