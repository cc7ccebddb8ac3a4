import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ExchangeReply, ExchangeRequest, SessionOptions, WorkSession } from '../storage/work.js';
import { exchange } from './exchange.js';
import { Lease } from './lease.js';
import type { Queue } from './queue.js';
import type { Queues } from './queues.js';

/** Leases in memory never expire. A worker paces its exchanges by this all the same, so it is what Redis would give. */
const DEFAULT_LEASE_MS = 10_000;

/** One worker's leases on the queues in memory. */
export class MemorySession implements WorkSession {
  readonly leaseMs: number;
  readonly #queues: Queues;
  readonly #options: SessionOptions;
  readonly #leases = new Map<Queue, Lease>();
  readonly #onClose = async (): Promise<void> => {
    await this.#options.onClosing?.();
    await this.leave();
  };

  constructor(queues: Queues, options: SessionOptions) {
    queues.checkOpen();
    this.leaseMs = options.leaseMs ?? DEFAULT_LEASE_MS;
    this.#queues = queues;
    this.#options = options;
    queues.beforeClose.add(this.#onClose);
  }

  now(): number {
    return this.#queues.now();
  }

  async lease(name: string, concurrency: number): Promise<string> {
    const queue = this.#queues.use(name);
    const earlier = this.#leases.get(queue);
    if (earlier) queue.endLease(earlier, 'left');
    const lease = new Lease(this.#options, concurrency, queue.now());
    this.#leases.set(queue, lease);
    queue.addLease(lease);
    return lease.id;
  }

  async exchange(request: ExchangeRequest): Promise<ExchangeReply | undefined> {
    // A worker that always has work would otherwise keep timers and I/O from running.
    await nextTurn();
    const queue = this.#queues.get(request.queue);
    const lease = queue.leases.get(request.lease);
    return lease && queue.atOneMoment(() => exchange(this.#queues, queue, lease, request));
  }

  /** Leases in memory need no keeping alive. */
  pulse(): void {}

  async leave(): Promise<void> {
    this.#queues.beforeClose.delete(this.#onClose);
    // Exchanges that are under way go first, as they do on a connection.
    await nextTurn();
    for (const [queue, lease] of this.#leases) queue.endLease(lease, 'left');
    this.#leases.clear();
  }
}
