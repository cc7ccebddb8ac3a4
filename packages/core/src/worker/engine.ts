import { setMaxListeners } from 'node:events';
import type { BusConfig } from '../bus/config.js';
import { warn } from '../bus/events.js';
import { hasCode, type KeelqError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { WorkSession } from '../storage/work.js';
import { Channel, type ChannelHost, cancelled } from './channel.js';
import { Executor, type ExecutorHost } from './executor.js';
import type { Job, Verdict } from './job.js';
import type { WorkerSettings } from './options.js';
import { Slots } from './slots.js';
import { toEvent } from './verdict.js';

/** For an engine that takes what is there and does not wait for more. */
export interface Errand {
  /** The most commands to claim. */
  readonly max: number;
  readonly only: string | undefined;
}

interface Demand {
  /** Commands asked for by the exchanges under way. */
  reserved: number;
  /** The same for queues that cannot be reached, which must not keep slots from the others. */
  stalled: number;
  /** Queues that can be reached and may have work. */
  eager: number;
}

function demandOf(channels: readonly Channel[]): Demand {
  const demand = { reserved: 0, stalled: 0, eager: 0 };
  for (const { reserved, stalled, more } of channels) {
    demand[stalled ? 'stalled' : 'reserved'] += reserved;
    if (more && !stalled) demand.eager += 1;
  }
  return demand;
}

/** Claim, run, settle: connects the queues' channels to the slots, and decides what each exchange asks for. */
export class Engine implements ChannelHost, ExecutorHost {
  session!: WorkSession;
  storageNow = 0;
  /** Why storage cannot be reached, while it cannot. */
  outage: { readonly error: unknown; readonly since: number } | undefined;
  /** Commands claimed so far. */
  claimed = 0;
  /** Called after each step and on closing, for whoever waits for a state. */
  readonly watchers = new Set<() => void>();
  readonly channels: readonly Channel[];
  readonly executor: Executor;
  readonly slots: Slots;
  readonly #bus: BusConfig;
  readonly #concurrency: number;
  readonly #errand: Errand | undefined;
  readonly #failing = new Set<object>();
  readonly #closer = new AbortController();
  #mode: 'starting' | 'working' | 'stopping' = 'starting';
  #stepDue = false;
  #turn = 0;
  #marked: Job | undefined;

  constructor(bus: BusConfig, settings: WorkerSettings, errand?: Errand) {
    this.#bus = bus;
    this.#concurrency = settings.concurrency;
    this.#errand = errand;
    this.channels = settings.queues.map((queue) => new Channel(queue, this));
    this.executor = new Executor(bus, settings.invoke, this);
    this.slots = new Slots(settings.concurrency, this.executor, () => this.wake());
    setMaxListeners(0, this.closed);
  }

  get closed(): AbortSignal {
    return this.#closer.signal;
  }

  start(): void {
    this.#mode = 'working';
    this.wake();
  }

  /** Claims no more, and hands back what has not started. */
  stopClaiming(): void {
    this.#mode = 'stopping';
    this.slots.returning = true;
    for (const channel of this.channels) channel.interrupt();
    this.wake();
  }

  close(): void {
    this.#closer.abort();
    this.executor.close();
    this.slots.close();
    for (const channel of this.channels) channel.close();
    for (const watcher of this.watchers) watcher();
  }

  /** The step runs once the handlers that are about to finish have, so that one exchange carries them all. */
  wake(): void {
    if (this.#stepDue) return;
    this.#stepDue = true;
    process.nextTick(this.#step);
  }

  readonly #step = (): void => {
    this.#stepDue = false;
    if (this.#mode === 'starting' || this.closed.aborted) return;
    const { slots, channels } = this;
    slots.pace.update();
    if (this.#mode === 'stopping') this.#windDown();
    // Claims under way hold later commands, which must go back with these to keep the order.
    if (
      slots.returning &&
      channels.every(({ reserved, waiting, stalled }) => stalled || reserved === (waiting?.count ?? 0))
    ) {
      slots.releaseQueued();
    }
    if (slots.loners.length > 0) this.#advanceLoner();
    this.#exchangeInTurn();
    for (const channel of channels) this.#waitIfIdle(channel);
    for (const watcher of this.watchers) watcher();
  };

  #windDown(): void {
    this.slots.releaseLoners();
    for (const channel of this.channels) channel.requestReport();
  }

  /** Goes round the queues, one exchange each, until none has anything to settle or room to claim. */
  #exchangeInTurn(): void {
    const { channels } = this;
    const demand = demandOf(channels);
    for (let index = this.#turn, passed = 0; passed < channels.length; index++) {
      const channel = channels[index % channels.length] as Channel;
      const { count, ahead } = this.#roomFor(channel, demand);
      passed += 1;
      if (!channel.canExchange || !(channel.hasNews || (channel.more && count + ahead > 0))) continue;
      // The queue after this one gets the next free slot, so none is starved.
      if (count + ahead > 0) this.#turn = (index + 1) % channels.length;
      channel.exchange({ count, ahead, only: this.#errand?.only });
      demand.reserved += count + ahead;
      passed = 0;
    }
  }

  #waitIfIdle(channel: Channel): void {
    if (this.#errand || !channel.canWait || !this.#claiming) return;
    // With several queues no slot can be promised to one of them, so the wait only reports that there is work.
    if (this.channels.length > 1) channel.wait(0);
    else if (this.slots.free > 0) channel.wait(Math.min(this.slots.free, LIMITS.batchCount));
  }

  get #claiming(): boolean {
    return this.#mode === 'working' && this.slots.open;
  }

  /** Each exchange asks for at most half of what the worker may hold, and for its queue's share of that. */
  #roomFor(channel: Channel, { reserved, stalled, eager }: Demand): { count: number; ahead: number } {
    if (!this.#claiming || channel.releasing > 0 || channel.stalled) return { count: 0, ahead: 0 };
    const allowed = (this.#errand?.max ?? Number.POSITIVE_INFINITY) - this.claimed - reserved - stalled;
    const rivals = channel.more ? eager : eager + 1;
    const spare = this.#errand || channel.limited || channel.waiting?.count ? 0 : this.slots.pace.ahead;
    const free = this.slots.free - reserved;
    const share = Math.ceil((this.#concurrency + spare) / 2 / rivals);
    const total = Math.max(0, Math.min(free + spare, share, allowed, LIMITS.batchCount));
    const count = Math.max(0, Math.min(free, total));
    return { count, ahead: total - count };
  }

  /** Once all else has ended, storage is told that the job runs alone. It starts when that is confirmed. */
  #advanceLoner(): void {
    const job = this.slots.loners[0] as Job;
    if (job === this.#marked || this.slots.running > 0) return;
    for (const channel of this.channels) channel.interrupt();
    if (this.slots.queued > 0 || !this.channels.every(({ quiet, stalled }) => quiet || stalled)) return;
    this.#marked = job;
    job.source.settle({ kind: 'alone', id: job.id, job });
  }

  onClaimed(jobs: readonly Job[], spareFrom: number, storageNow: number): void {
    this.storageNow = storageNow;
    if (jobs.length === 0) return;
    const now = performance.now();
    this.claimed += jobs.length;
    // After a stall, the slots that were asked for may have gone to other queues.
    this.slots.add(jobs, Math.min(spareFrom, this.slots.free), now);
    if (this.#mode === 'stopping') this.slots.returning = true;
    this.slots.fill(now);
  }

  onVerdict(verdict: Verdict, now: number): void {
    verdict.job.source.settle(verdict);
    this.slots.ended(verdict.job, now);
    this.wake();
  }

  onSettled(verdicts: readonly Verdict[], refused: readonly string[]): void {
    const { emit } = this.#bus;
    if (!emit && !this.#marked) return;
    const refusedIds = refused.length > 0 ? new Set(refused) : undefined;
    for (const verdict of verdicts) {
      const wasRefused = refusedIds?.has(verdict.id) ?? false;
      if (verdict.kind === 'alone') this.#startLoner(verdict.job, wasRefused);
      const event = emit && toEvent(verdict, wasRefused);
      if (event) emit(event);
    }
  }

  #startLoner(job: Job, refused: boolean): void {
    this.#marked = undefined;
    if (job !== this.slots.loners[0]) return;
    if (refused) this.executor.abort(job, cancelled());
    this.slots.start(job);
    this.wake();
  }

  onLeaseLost(queue: string): void {
    this.#bus.emit?.({ type: 'lease-lost', queue });
    warn('KEELQ_LEASE_LOST', `A worker lost its lease on queue "${queue}". The commands it held will run again`);
  }

  /** Storage is up only while no caller is failing: renewals may work although exchanges do not. */
  onHealth(caller: object, error: unknown): void {
    if (error === undefined) this.#failing.delete(caller);
    else this.#failing.add(caller);
    if ((this.#failing.size === 0) === (this.outage === undefined) || this.closed.aborted) return;
    this.outage = error === undefined ? undefined : { error, since: performance.now() };
    this.#bus.emit?.(error === undefined ? { type: 'storage-up' } : { type: 'storage-down', error });
    // Unlike a dropped connection, any other refusal will not pass by itself.
    if (error !== undefined && !hasCode(error, 'KEELQ_UNAVAILABLE')) {
      warn('KEELQ_WORKER_BLOCKED', `A worker cannot use its storage: ${messageOf(error)}`);
    }
  }

  abort(job: Job, reason: KeelqError): void {
    this.executor.abort(job, reason);
  }

  tolerateSilence(ms: number): void {
    this.session.tolerateSilence(ms);
  }
}
