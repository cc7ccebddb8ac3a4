/*
 * A slot is room for one running handler. Each queue has a number of them, and a worker may also have a cap over all its
 * queues. A claimed job waits here until it starts. Jobs that wait beyond the free slots are the prefetched ones.
 */
import type { Job } from '../job.js';
import type { QueueSettings } from '../options.js';
import { Fifo } from './fifo.js';

/** A prefetched command goes back if it has not started within this long, so slow commands are never hoarded. */
export const HOLD_MS = 50;

/** The cap over all of a worker's queues, and how many commands run in all. */
export class WorkerSlots {
  /** Undefined when each queue has only its own cap. */
  cap: number | undefined;
  running = 0;

  constructor(cap: number | undefined) {
    this.cap = cap;
  }
}

/** One queue's slots in a worker, and the claimed jobs that wait to start in them. */
export class QueueSlots {
  readonly queue: string;
  readonly waiting = new Fifo<Job>();
  readonly worker: WorkerSlots;
  /** Undefined when it goes by the worker's cap or, without one, by its default. */
  cap: number | undefined;
  running = 0;
  /** Set when the jobs that wait are to go back to storage. None starts meanwhile. */
  returning = false;
  readonly #defaultCap: number;

  constructor({ queue, concurrency, defaultConcurrency }: QueueSettings, worker: WorkerSlots) {
    this.queue = queue;
    this.cap = concurrency;
    this.#defaultCap = defaultConcurrency;
    this.worker = worker;
  }

  /** The most of this queue's commands that can run at once. */
  get capacity(): number {
    const shared = this.worker.cap;
    return shared === undefined ? (this.cap ?? this.#defaultCap) : Math.min(shared, this.cap ?? shared);
  }

  /** Slots in which a job could start now. */
  get idle(): number {
    const { cap = Number.POSITIVE_INFINITY, running } = this.worker;
    return Math.min(this.capacity - this.running, cap - running);
  }

  /** Slots that no job of this queue runs in or waits for. Negative while jobs are prefetched. */
  get free(): number {
    return Math.max(0, this.idle) - this.waiting.length;
  }

  add(job: Job, now: number): void {
    if (this.free <= 0) job.state.holdUntil = now + HOLD_MS;
    this.waiting.push(job);
  }

  /** Removes the waiting jobs that match or, without a test, all of them. */
  takeWaiting(matches?: (job: Job) => boolean): Job[] {
    if (!matches) this.returning = false;
    return this.waiting.extract(matches ?? (() => true));
  }

  occupy(): void {
    this.running += 1;
    this.worker.running += 1;
  }

  vacate(): void {
    this.running -= 1;
    this.worker.running -= 1;
  }
}
