/*
 * The running role of a worker: it starts waiting jobs as slots allow, the queues taking turns.
 *
 * Handlers may use the CPU, so they are started one by one and timed. What a handler does before it first waits for
 * anything outside the process, promise callbacks included, counts as its blocking. After a few milliseconds of that
 * the event loop gets a turn, in which outcomes are sent, timers run and other servers in the process answer.
 */
import { setImmediate } from 'node:timers';
import { afterPromiseCallbacks } from '../../after-promise-callbacks.js';
import { Alarm } from '../alarm.js';
import type { QueueConsumer } from '../claim/queue-consumer.js';
import type { Job } from '../job.js';
import type { Executor } from './executor.js';
import { mayBlockLong, mustSettleFirst, pace, updateBlocking } from './pacing.js';

const NONE: readonly QueueConsumer[] = [];

export class Runner {
  /** `'starting'` lasts until the promise callbacks of the last handler have run, and `'paused'` for a turn. */
  #mode: 'idle' | 'starting' | 'paused' | 'closed' = 'idle';
  readonly #consumers: readonly QueueConsumer[];
  readonly #executor: Executor;
  readonly #onPause: () => void;
  readonly #holdAlarm = new Alarm(() => this.startJobs());
  /** By command name. */
  readonly #blocksForMs = new Map<string, number>();
  #busyMs = 0;
  #idleMs = 0;
  #waitingSince: number | undefined;
  #turn = 0;
  #last: Job | undefined;
  /** How many handlers have returned a promise since promise callbacks last ran. */
  #unsettled = 0;
  #settlingSince = 0;

  /** `onPause` is called whenever it stops starting jobs, for now or for a turn. */
  constructor(consumers: readonly QueueConsumer[], executor: Executor, onPause: () => void) {
    this.#consumers = consumers;
    this.#executor = executor;
    this.#onPause = onPause;
  }

  /** While it is, exchanges wait, so that one carries all the outcomes of a burst. */
  get starting(): boolean {
    return this.#mode === 'starting';
  }

  /** A command that is handed to a worker while a handler blocks has to wait, although other workers are idle. */
  expectsBlocking(now: number): boolean {
    return this.#waitingSince !== undefined || this.#executor.loop.blockedLately(now);
  }

  startJobs(): void {
    if (this.#mode !== 'idle') return;
    const now = performance.now();
    // A trickle of commands leaves the event loop its turns, and never has to stop for one.
    if (this.#busyMs > 1 && this.#hasWaited()) this.#busyMs = 0;
    this.#startMore(now);
  }

  /** Whether the event loop has waited for input since the last call. */
  #hasWaited(): boolean {
    const before = this.#idleMs;
    this.#idleMs = performance.nodeTiming.idleTime;
    return this.#idleMs > before;
  }

  /** Lets the client write the exchange that was just made, so that storage works on it while handlers run. */
  startAfterTurn(): void {
    if (this.#mode !== 'idle') return;
    this.#mode = 'paused';
    // Whatever the coming turn sends is written in an immediate, which is queued behind the first of these.
    setImmediate(() => setImmediate(this.#resume));
  }

  close(): void {
    this.#mode = 'closed';
    this.#holdAlarm.cancel();
  }

  readonly #resume = (): void => {
    if (this.#mode === 'closed') return;
    this.#busyMs = 0;
    this.#startMore(performance.now());
  };

  #startMore(since: number): void {
    this.#mode = 'starting';
    for (let now = since; this.#mode === 'starting'; now = this.#measure(now)) {
      const consumer = this.#nextConsumer(now);
      const blocksForMs = consumer && this.#blocksForMs.get((consumer.slots.waiting.first as Job).name);
      if (this.#unsettled > 0 && (!consumer || mustSettleFirst(blocksForMs, this.#unsettled))) {
        this.#afterSettling(now);
        return;
      }
      if (!consumer || !this.#mayStart(blocksForMs, now)) {
        this.#mode = 'idle';
        if (consumer) this.startAfterTurn();
        else this.#waitingSince = undefined;
        this.#onPause();
        return;
      }
      this.#start(consumer, now);
      // Its blocking is not over until its promise callbacks have run, unless it is one of a run of trivial ones.
      if (this.#unsettled > 0 && mustSettleFirst(blocksForMs, this.#unsettled)) {
        this.#afterSettling(now);
        return;
      }
    }
  }

  #afterSettling(since: number): void {
    this.#settlingSince = since;
    afterPromiseCallbacks(this.#afterCallbacks);
  }

  readonly #afterCallbacks = (): void => {
    const now = this.#measure(this.#settlingSince);
    this.#unsettled = 0;
    this.#last = undefined;
    if (this.#mode !== 'closed') this.#startMore(now);
  };

  /** The next queue, in turn, whose first waiting job has a slot and may start. */
  #nextConsumer(now: number): QueueConsumer | undefined {
    const consumers = this.#consumers;
    for (let tried = 0; tried < consumers.length; tried++) {
      const consumer = consumers[(this.#turn + tried) % consumers.length] as QueueConsumer;
      const { slots } = consumer;
      const job = slots.waiting.first;
      if (!job || slots.returning) continue;
      const { holdUntil } = job.state;
      if (holdUntil > 0 && now >= holdUntil) slots.returning = true;
      else if (slots.idle > 0 && consumer.mayStart(job, now)) {
        this.#turn = (this.#turn + tried) % consumers.length;
        return consumer;
      } else if (holdUntil > 0) this.#holdAlarm.ringBy(holdUntil);
    }
    return undefined;
  }

  #mayStart(blocksForMs: number | undefined, now: number): boolean {
    // A command that was handed over would wait behind the handler, so the slots promised to storage are taken back first.
    const promising = mayBlockLong(blocksForMs) ? this.#consumers.filter(({ promisesSlots }) => promisesSlots) : NONE;
    const decision = pace({
      busyMs: this.#busyMs,
      blocksForMs,
      outcomesPending: promising.length > 0 || this.#consumers.some(hasOutcomesPending),
      waitedMs: now - (this.#waitingSince ?? now),
    });
    this.#waitingSince = decision === 'record' ? (this.#waitingSince ?? now) : undefined;
    if (decision !== 'start') for (const { settler } of this.#consumers) settler.hurry();
    if (decision === 'record') for (const consumer of promising) if (!consumer.exchanging) consumer.requestExchange();
    return decision === 'start';
  }

  #start(consumer: QueueConsumer, now: number): void {
    const job = consumer.slots.waiting.first as Job;
    consumer.slots.waiting.shift();
    consumer.slots.occupy();
    consumer.estimator.started(now);
    this.#turn += 1;
    this.#last = job;
    this.#executor.start(job, now);
    if (job.state.phase === 'ended') return;
    this.#unsettled += 1;
    consumer.settler.noteStart(now);
  }

  /** Counts the time since then as the last handler's blocking, and returns the time. */
  #measure(since: number): number {
    const job = this.#last as Job;
    const now = performance.now();
    this.#busyMs += now - since;
    this.#blocksForMs.set(job.name, updateBlocking(this.#blocksForMs.get(job.name), now - since));
    this.#executor.noteBlocking(job, now - since, now);
    if (this.#unsettled === 0) this.#last = undefined;
    return now;
  }
}

function hasOutcomesPending({ settler }: QueueConsumer): boolean {
  return settler.unconfirmed > 0;
}
