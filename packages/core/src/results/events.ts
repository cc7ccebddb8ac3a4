/*
 * `bus.events`. Each queue has a feed of its own, and their pages are merged in the order of arrival. A feed is asked
 * for its next page only when the reader has been through the one before. So a slow reader holds one page for each
 * queue, and falls behind in storage, which is bounded and counts what it drops.
 */
import type { BusConfig } from '../bus/config.js';
import { hasCode } from '../errors.js';
import { checkKnown, checkQueue, invalidOption } from '../limits.js';
import { type QueueRepository, requireQueueRepository } from '../storage/repository.js';
import type { EventFeed, QueueEvent } from '../storage/results.js';
import { Mailbox } from './mailbox.js';
import { checkPatience, onAbort } from './patience.js';

export interface EventOptions {
  /** Default: every queue. One that is first used later is followed within five seconds. */
  readonly queues?: readonly string[];
  /** Ends the loop with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Stands in for events that storage dropped before the reader came to them. */
export interface MissedEvents {
  readonly type: 'missed';
  readonly queue: string;
  readonly count: number;
}

/** For one loop. Leaving the loop closes it. */
export interface EventStream extends AsyncIterable<QueueEvent | MissedEvents> {
  /** Resolves once every later event will reach the loop. A loop calls it by itself when it starts. */
  open(): Promise<void>;
  /** Ends the loop without an error. */
  close(): void;
}

const FIND_QUEUES_EVERY_MS = 5000;

interface Page {
  readonly queue: string;
  readonly feed: EventFeed;
  readonly events: readonly QueueEvent[];
  readonly missed: number;
}

export class MergedEvents implements EventStream {
  readonly #repository: QueueRepository;
  /** Undefined stands for all. */
  readonly #queues: readonly string[] | undefined;
  readonly #handled: readonly string[];
  readonly #signal: AbortSignal | undefined;
  readonly #feeds = new Map<string, EventFeed>();
  readonly #pages = new Mailbox<Page | 'closed'>();
  #opening: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stopListening: (() => void) | undefined;
  #closed = false;

  constructor(bus: BusConfig, options: EventOptions = {}) {
    this.#repository = requireQueueRepository(bus.repository, 'events');
    checkKnown('events', options, ['queues', 'signal']);
    const { queues, signal } = options;
    if (queues !== undefined && (!Array.isArray(queues) || queues.length === 0)) {
      throw invalidOption('queues', 'a list of one or more names', queues);
    }
    this.#queues = queues?.map(checkQueue);
    this.#handled = [...bus.handlers.values()].map(({ policy }) => policy.queue);
    this.#signal = signal;
  }

  open(): Promise<void> {
    this.#opening ??= this.#start().catch((error) => {
      this.close();
      throw error;
    });
    return this.#opening;
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#stopListening?.();
    for (const feed of this.#feeds.values()) feed.close();
    this.#feeds.clear();
    this.#pages.put('closed');
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<QueueEvent | MissedEvents, void> {
    try {
      await this.open();
      for (let page = await this.#pages.take(); page !== 'closed'; page = await this.#pages.take()) {
        const { queue, feed, events, missed } = page;
        if (missed > 0 && !this.#closed) yield { type: 'missed', queue, count: missed };
        for (const event of events) if (!this.#closed) yield event;
        if (!this.#closed) this.#askFor(queue, feed);
      }
    } finally {
      this.close();
    }
  }

  async #start(): Promise<void> {
    checkPatience({ signal: this.#signal });
    if (this.#closed) return;
    if (this.#signal) this.#stopListening = onAbort(this.#signal, this.#fail);
    await this.#pages.unlessFailed(this.#followNewQueues());
    if (!this.#queues) this.#lookAgainLater();
  }

  readonly #fail = (error: unknown): void => {
    this.#pages.fail(error);
    this.close();
  };

  #lookAgainLater(): void {
    if (this.#closed) return;
    const look = async (): Promise<void> => {
      await this.#followNewQueues().catch((error) => hasCode(error, 'KEELQ_UNAVAILABLE') || this.#fail(error));
      this.#lookAgainLater();
    };
    this.#timer = setTimeout(look, FIND_QUEUES_EVERY_MS).unref();
  }

  async #followNewQueues(): Promise<void> {
    const queues = this.#queues ?? [...(await this.#repository.inspector.queues()), ...this.#handled];
    const unfollowed = [...new Set(queues)].filter((queue) => !this.#feeds.has(queue));
    await Promise.all(unfollowed.map((queue) => this.#follow(queue)));
  }

  async #follow(queue: string): Promise<void> {
    const feed = await this.#repository.results.follow(queue);
    if (this.#closed || this.#feeds.has(queue)) return feed.close();
    this.#feeds.set(queue, feed);
    this.#askFor(queue, feed);
  }

  #askFor(queue: string, feed: EventFeed): void {
    feed.next().then((page) => page && this.#pages.put({ queue, feed, ...page }), this.#fail);
  }
}
