/*
 * A worker has three roles. For each queue a consumer claims commands and a settler gathers their verdicts; between
 * them one runner starts the handlers of all queues. This connects them.
 *
 * Nothing here acts on an event directly. An event changes some role's state and calls `wake`, and the next step lets
 * each consumer decide from that state whether to make an exchange.
 */
import { setMaxListeners } from 'node:events';
import type { BusConfig } from '../bus/config.js';
import { warn } from '../bus/events.js';
import { runInCleanContext } from '../command/clean-context.js';
import { hasCode, type KeelqError, messageOf } from '../errors.js';
import type { Scheduler } from '../schedules/scheduler.js';
import type { WorkSession } from '../storage/work.js';
import type { ConsumerHost, DrainOptions } from './claim/consumer-host.js';
import { QueueConsumer } from './claim/queue-consumer.js';
import { HeldSuspects } from './claim/suspects.js';
import type { Job, Verdict } from './job.js';
import type { WorkerSettings } from './options.js';
import { Executor, type ExecutorHost } from './run/executor.js';
import { Runner } from './run/runner.js';
import { QueueSlots, WorkerSlots } from './run/slots.js';

/** Starting so many handlers takes longer than a round trip, so the next exchange is sent first. */
const LARGE_CLAIM = 32;
/** So does decoding this much. */
const LARGE_CLAIM_BYTES = 256 * 1024;

export class Engine implements ConsumerHost, ExecutorHost {
  session!: WorkSession;
  /** Why storage cannot be reached, while it cannot. */
  outage: { readonly error: unknown; readonly since: number } | undefined;
  /** Commands claimed so far. */
  claimed = 0;
  /** Calls to fire schedules that are under way. */
  firing = 0;
  readonly bus: BusConfig;
  readonly workerId: string;
  readonly prefetch: boolean;
  readonly drain: DrainOptions | undefined;
  readonly suspects = new HeldSuspects();
  /** Called after each step and on closing, for whoever waits for a state. */
  readonly watchers = new Set<() => void>();
  /** Includes one with no slots for each queue on which the worker only fires schedules. */
  readonly consumers: readonly QueueConsumer[];
  readonly slots: WorkerSlots;
  readonly executor: Executor;
  readonly runner: Runner;
  readonly #scheduler: Scheduler;
  readonly #workedQueues: number;
  readonly #failing = new Set<object>();
  readonly #closer = new AbortController();
  #mode: 'opening' | 'working' | 'stopping' = 'opening';
  #stepDue = false;
  #turn = 0;

  constructor(bus: BusConfig, settings: WorkerSettings, scheduler: Scheduler, drain?: DrainOptions) {
    this.bus = bus;
    this.workerId = settings.id;
    this.prefetch = settings.prefetch && !drain;
    this.drain = drain;
    this.#scheduler = scheduler;
    this.#workedQueues = settings.queues.length;
    this.slots = new WorkerSlots(settings.concurrency);
    const scheduleQueues = new Set(scheduler.infos.map(({ queue }) => queue));
    for (const { queue } of settings.queues) scheduleQueues.delete(queue);
    const unworked = [...scheduleQueues].map((queue) => ({ queue, concurrency: 0, defaultConcurrency: 0 }));
    this.consumers = [...settings.queues, ...unworked].map(
      (queue) => new QueueConsumer(new QueueSlots(queue, this.slots), this),
    );
    this.executor = new Executor(settings.invoke, this);
    this.runner = new Runner(this.consumers, this.executor, () => this.wake());
    setMaxListeners(0, this.closed);
  }

  get closed(): AbortSignal {
    return this.#closer.signal;
  }

  consumerOf(lease: string): QueueConsumer | undefined {
    return this.closed.aborted ? undefined : this.consumers.find(({ leaseId }) => leaseId === lease);
  }

  start(): void {
    this.#mode = 'working';
    this.wake();
  }

  /** Claims no more, withdraws its offers, and hands back what has not started. */
  stopClaiming(): void {
    if (this.#mode === 'opening') return;
    this.#mode = 'stopping';
    for (const consumer of this.consumers) {
      consumer.slots.returning = true;
      consumer.requestExchange();
    }
  }

  close(): void {
    this.#closer.abort();
    this.runner.close();
    this.executor.close();
    for (const consumer of this.consumers) consumer.close();
    for (const watcher of this.watchers) watcher();
  }

  /** The step runs once the handlers that are about to finish have, so that one exchange carries them all. */
  wake(): void {
    if (this.#stepDue || this.runner.starting) return;
    this.#stepDue = true;
    process.nextTick(this.#stepInCleanContext);
  }

  /** A handler's context would otherwise reach the worker's timers and its events, and be kept alive by them. */
  readonly #stepInCleanContext = (): void => {
    this.#stepDue = false;
    if (!this.runner.starting) runInCleanContext(this.#step);
  };

  readonly #step = (): void => {
    if (this.closed.aborted) return;
    if (this.#mode !== 'opening') this.#exchangeInTurn();
    for (const watcher of this.watchers) watcher();
  };

  /** Under a shared cap, the queues that may have work share the free slots, and take turns at the first pick. */
  #exchangeInTurn(): void {
    const { consumers } = this;
    const now = performance.now();
    const ownsSlots = this.slots.cap === undefined || this.#workedQueues === 1;
    const takesHandoffs = ownsSlots && !this.runner.expectsBlocking(now);
    // Prefetched commands take every slot that comes free, which would keep the other queues from a shared cap.
    const mayPrefetch = ownsSlots || !consumers.some(({ needsFreeSlot }) => needsFreeSlot);
    let allowance = (this.drain?.max ?? Number.POSITIVE_INFINITY) - this.claimed;
    let unclaimed = (this.slots.cap ?? 0) - this.slots.running;
    let eager = 0;
    for (const consumer of consumers) {
      allowance -= consumer.reserved;
      // A queue that cannot be reached must not keep slots from the others.
      if (!consumer.stalled)
        unclaimed -= consumer.reserved + Math.min(consumer.slots.waiting.length, consumer.slots.idle);
      if (consumer.eager) eager += 1;
    }
    for (let tried = 0, first = this.#turn; tried < consumers.length; tried++) {
      const consumer = consumers[(first + tried) % consumers.length] as QueueConsumer;
      const { slots } = consumer;
      if (this.#mode === 'stopping') this.#windDown(consumer);
      const waitsForTurn = consumer.eager && consumer.exchanging;
      const share = consumer.eager ? Math.ceil(unclaimed / eager--) : Math.min(1, unclaimed);
      const freeSlots = ownsSlots ? slots.free : Math.min(slots.free, Math.max(0, share));
      const claiming = this.#mode === 'working' && slots.capacity > 0;
      const asked = consumer.step({ claiming, freeSlots, allowance, takesHandoffs, mayPrefetch }, now);
      if (asked > 0 && unclaimed > 0) this.#turn = (first + tried + 1) % consumers.length;
      allowance -= asked;
      unclaimed -= waitsForTurn ? Math.max(0, share) : asked;
    }
  }

  #windDown({ slots, settler }: QueueConsumer): void {
    slots.returning = true;
    settler.hurry();
    settler.requestReport(slots);
  }

  onJobs(added: number, bytes: number): void {
    this.claimed += added;
    if (this.#mode === 'stopping') {
      for (const { slots } of this.consumers) slots.returning = true;
      this.wake();
    } else if ((added >= LARGE_CLAIM && this.prefetch) || bytes >= LARGE_CLAIM_BYTES) {
      this.runner.startAfterTurn();
      this.wake();
    } else this.runner.startJobs();
  }

  onVerdict(verdict: Verdict, now: number): void {
    const { state } = verdict.job;
    const consumer = state.source as QueueConsumer;
    consumer.slots.vacate();
    consumer.estimator.ended(now, state.bytes, consumer.slots.running === 0);
    consumer.settle(verdict);
    this.runner.startJobs();
    this.wake();
  }

  onSchedulesDue(queue: string): void {
    // A run of one chosen command is no worker of the queue, and would take declared schedules for left out.
    if (this.#mode !== 'working' || this.drain?.only !== undefined) return;
    this.firing += 1;
    const consumer = this.consumers.find((candidate) => candidate.queue === queue) as QueueConsumer;
    void this.#scheduler.fireDue(queue).then(() => {
      this.firing -= 1;
      // The exchange learns when the next tick is. A worker that waits for work hears of this tick's by itself.
      if (this.drain) consumer.more = true;
      consumer.requestExchange();
    });
  }

  onLeaseLost(queue: string, heldCommands: boolean): void {
    if (!heldCommands) return;
    this.bus.emit?.({ type: 'lease-lost', queue });
    warn('KEELQ_LEASE_LOST', `A worker lost its lease on queue "${queue}". The commands it held will run again`);
  }

  /** The server may be a new one, which has never heard of this worker's schedules. */
  onLeaseRenewed(): void {
    if (this.#mode !== 'working' || this.closed.aborted) return;
    this.#scheduler.declare().catch((error) => this.bus.emit?.({ type: 'schedule-failed', schedule: '*', error }));
    this.wake();
  }

  /** Storage is up only while no caller is failing: one queue may work although another does not. */
  onHealth(caller: object, error: unknown): void {
    if (error === undefined) this.#failing.delete(caller);
    else this.#failing.add(caller);
    if ((this.#failing.size === 0) === (this.outage === undefined) || this.closed.aborted) return;
    this.outage = error === undefined ? undefined : { error, since: performance.now() };
    this.bus.emit?.(error === undefined ? { type: 'storage-up' } : { type: 'storage-down', error });
    // Unlike a dropped connection, any other refusal will not pass by itself.
    if (error !== undefined && !hasCode(error, 'KEELQ_UNAVAILABLE')) {
      warn('KEELQ_WORKER_BLOCKED', `A worker cannot use its storage: ${messageOf(error)}`);
    }
  }

  abort(job: Job, reason: KeelqError): void {
    this.executor.abort(job, reason);
  }

  pulse(toleratedMs: number): void {
    this.session.pulse(toleratedMs);
  }
}
