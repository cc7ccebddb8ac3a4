/*
 * `bus.events`. Each queue has a feed of its own, and their pages are merged in the order of arrival. A feed is asked
 * for its next page only when the reader has been through the one before. So a slow reader holds one page for each
 * queue, and falls behind in storage, which is bounded and counts what it drops.
 */
import type { BusInternals } from '../bus/internals.js';
import { definedQueues } from '../command/definition.js';
import { hasCode } from '../errors.js';
import { checkKnown, checkQueue, invalidOption } from '../limits.js';
import { type QueueRepository, requireQueueRepository } from '../storage/repository.js';
import type { EventFeed, QueueEvent } from '../storage/results.js';
import type { Totals } from '../storage/tally.js';
import { Mailbox } from './mailbox.js';
import { checkPatience, onAbort } from './patience.js';

export interface EventOptions {
  /**
   * Default: every queue. One that this process neither defines nor dispatches to, and that is first used later, is
   * found within five seconds. Its events then start with a `missed` one.
   */
  readonly queues?: readonly string[];
  /** Ends the loop with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Stands in for events that storage dropped before the reader came to them, or that came before their queue was found. */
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

/** How the stream came to know of a queue. */
type Found = 'at-start' | 'by-dispatch' | 'by-search';

interface Page {
  readonly queue: string;
  readonly feed: EventFeed;
  readonly events: readonly QueueEvent[];
  readonly missed: number;
}

function countRuns(history: readonly Totals[]): number {
  return history.reduce((sum, { succeeded, retried, failed }) => sum + succeeded + retried + failed, 0);
}

export class MergedEvents implements EventStream {
  readonly #repository: QueueRepository;
  /** Undefined stands for all. */
  readonly #queues: readonly string[] | undefined;
  readonly #handled: readonly string[];
  readonly #signal: AbortSignal | undefined;
  readonly #dispatchListeners: Set<(queue: string) => void>;
  readonly #feeds = new Map<string, EventFeed>();
  /** The queues that have a feed, or are getting one. */
  readonly #followed = new Set<string>();
  readonly #pages = new Mailbox<Page | 'closed'>();
  #opening: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stopListening: (() => void) | undefined;
  #closed = false;

  constructor({ config: bus, dispatcher }: BusInternals, options: EventOptions = {}) {
    this.#repository = requireQueueRepository(bus.repository, 'events');
    checkKnown('events', options, ['queues', 'signal']);
    const { queues, signal } = options;
    if (queues !== undefined && (!Array.isArray(queues) || queues.length === 0)) {
      throw invalidOption('queues', 'a list of one or more names', queues);
    }
    this.#queues = queues?.map(checkQueue);
    this.#handled = [...bus.handlers.values()].map(({ policy }) => policy.queue);
    this.#signal = signal;
    this.#dispatchListeners = dispatcher.queueListeners;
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
    this.#dispatchListeners.delete(this.#onDispatch);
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
    await this.#pages.unlessFailed(this.#followNewQueues('at-start'));
    if (this.#queues || this.#closed) return;
    this.#dispatchListeners.add(this.#onDispatch);
    this.#lookAgainLater();
  }

  readonly #onDispatch = (queue: string): void => {
    if (!this.#followed.has(queue)) this.#follow(queue, 'by-dispatch').catch(this.#failUnlessOutage);
  };

  readonly #failUnlessOutage = (error: unknown): void => {
    if (!hasCode(error, 'KEELQ_UNAVAILABLE')) this.#fail(error);
  };

  readonly #fail = (error: unknown): void => {
    this.#pages.fail(error);
    this.close();
  };

  #lookAgainLater(): void {
    if (this.#closed) return;
    const look = async (): Promise<void> => {
      await this.#followNewQueues('by-search').catch(this.#failUnlessOutage);
      this.#lookAgainLater();
    };
    this.#timer = setTimeout(look, FIND_QUEUES_EVERY_MS).unref();
  }

  async #followNewQueues(found: Found): Promise<void> {
    const queues = this.#queues ?? [
      ...(await this.#repository.inspector.queues()),
      ...this.#handled,
      ...definedQueues(),
    ];
    const unfollowed = [...new Set(queues)].filter((queue) => !this.#followed.has(queue));
    await Promise.all(unfollowed.map((queue) => this.#follow(queue, found)));
  }

  async #follow(queue: string, found: Found): Promise<void> {
    const { results, inspector } = this.#repository;
    this.#followed.add(queue);
    const feed = await results.follow(queue).catch((error) => {
      this.#followed.delete(queue);
      throw error;
    });
    if (this.#closed) return feed.close();
    this.#feeds.set(queue, feed);
    // A queue that is found late is new, so its whole history is what the reader has missed. Workers report their runs
    // a moment after they end, so even an empty history does not prove that nothing was missed.
    const runs = found === 'at-start' ? 0 : await inspector.history(queue).then(countRuns, () => 1);
    const missed = found === 'by-search' ? Math.max(1, runs) : runs;
    this.#pages.put({ queue, feed, events: [], missed });
  }

  #askFor(queue: string, feed: EventFeed): void {
    feed.next().then((page) => page && this.#pages.put({ queue, feed, ...page }), this.#fail);
  }
}
