import { setImmediate as nextTurn } from 'node:timers/promises';
import { checkQueue, DEFAULT_QUEUE } from '../limits.js';
import { closedError } from './audience.js';
import { Clock } from './clock.js';
import { NEVER } from './limiter.js';
import { tellWorkers } from './offers.js';
import { Queue } from './queue.js';

/** A repository's queues, and the clock they share. */
export class Queues {
  closed = false;
  /** Stops the workers, while they can still hand their commands back. */
  readonly beforeClose = new Set<() => Promise<void>>();
  readonly #clock: Clock;
  readonly #byName = new Map<string, Queue>();
  /** The queues that have been written to or worked, as opposed to only watched. */
  readonly #used = new Set([DEFAULT_QUEUE]);
  /** The queues whose workers are about to be told of a change. */
  readonly #changed = new Set<Queue>();

  constructor(clock: () => number) {
    this.#clock = new Clock(clock);
  }

  now(): number {
    return this.#clock.now();
  }

  /** For reading, which leaves no queue behind. No caller ever sees an expired record, since they all come by here. */
  get(name: string): Queue {
    this.checkOpen();
    const queue = this.#byName.get(name) ?? new Queue(checkQueue(name), this.#clock, (changed) => this.#tell(changed));
    queue.backlog.forgetExpired();
    return queue;
  }

  /** For watching, which needs the queue to last but does not make it one that operators see. */
  hold(name: string): Queue {
    const queue = this.get(name);
    this.#byName.set(name, queue);
    return queue;
  }

  use(name: string): Queue {
    const queue = this.hold(name);
    this.#used.add(name);
    return queue;
  }

  /** The default queue first, then by name. */
  all(): Queue[] {
    const [first, ...rest] = this.#used;
    return [first as string, ...rest.sort()].map((name) => this.get(name));
  }

  /** Wakes every worker, because the timers that they have set are now too long. */
  advance(ms: number): void {
    this.#clock.advance(ms);
    for (const { leases } of this.#byName.values()) for (const lease of [...leases.values()]) lease.wake();
  }

  nextDueAt(): number | undefined {
    const now = this.now();
    const at = Math.min(NEVER, ...[...this.#byName.values()].map((queue) => queue.nextDueAfter(now)));
    return at === NEVER ? undefined : at;
  }

  async close(): Promise<void> {
    await Promise.all([...this.beforeClose].map((end) => end()));
    this.closed = true;
    for (const { backlog } of this.#byName.values()) backlog.audience.close();
  }

  checkOpen(): void {
    if (this.closed) throw closedError();
  }

  /** Workers are told on the next turn of the event loop, when the change is complete and others have joined it. */
  #tell(queue: Queue): void {
    if (queue.leases.size === 0 || this.#changed.has(queue)) return;
    this.#changed.add(queue);
    void nextTurn().then(() => {
      this.#changed.delete(queue);
      if (!this.closed) tellWorkers(queue);
    });
  }
}
