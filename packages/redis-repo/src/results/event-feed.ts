/*
 * Follows one queue's events. Storage records them only while a reader is registered, so the feed renews that while it
 * is open. The inbox says only that there is news, and the feed reads on from its own count. So a lost
 * message loses no event, and a gap in the count says how many storage has dropped.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { QueueEvent } from '@keelq/core';
import { type EventFeed, generateId } from '@keelq/core/storage';
import { CONSTANTS } from '../format/constants.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { type Inbox, POLL_EVERY_MS } from '../transport/inbox.js';
import { closedError } from '../transport/storage-error.js';

const FOLLOW = new Script('follow');

const RENEW_EVERY_MS = CONSTANTS.FOLLOW_MS / 5;
const LEAVE_WITHIN_MS = 500;

type Page = NonNullable<Awaited<ReturnType<EventFeed['next']>>>;

export async function followEvents(connection: Connection, inbox: Inbox, queue: string): Promise<EventFeed> {
  await connection.open();
  await inbox.open();
  const feed = new RedisEventFeed(connection, inbox, queue);
  await feed.start().catch((error) => {
    feed.close();
    throw error;
  });
  return feed;
}

/** The other half is events.lua. */
class RedisEventFeed implements EventFeed {
  readonly #connection: Connection;
  readonly #inbox: Inbox;
  readonly #queue: string;
  readonly #address = generateId();
  /** A reader that is slow to ask must stay registered. This timer also keeps the process alive. */
  readonly #renewal = setInterval(() => this.#renew(), RENEW_EVERY_MS);
  /** The count of the events that have been read or missed. */
  #position = 0;
  #mayHaveNews = false;
  /** Set when the registration had lapsed, so that an unknown number of events went unrecorded. */
  #lapsed = false;
  #endWait: (() => void) | undefined;
  #state: 'open' | 'closed' | 'repository-closed' = 'open';

  constructor(connection: Connection, inbox: Inbox, queue: string) {
    this.#connection = connection;
    this.#inbox = inbox;
    this.#queue = queue;
    inbox.listen(this.#address, this.#onNews);
    inbox.onChange.add(this.#onNews);
    connection.beforeClose.add(this.#onRepositoryClosing);
  }

  async start(): Promise<void> {
    [this.#position] = await this.#call({});
  }

  readonly #onNews = (): void => {
    this.#mayHaveNews = true;
    this.#endWait?.();
  };

  async #call(request: {
    after?: number;
    leave?: true;
  }): Promise<[count: number, wasRegistered: number, ...entries: unknown[]]> {
    const text = JSON.stringify({ ...request, address: this.#address, channel: this.#inbox.channel });
    return (await (await this.#connection.open()).run(FOLLOW, this.#queue, [text])) as [number, number];
  }

  #renew(): void {
    const note = ([, wasRegistered]: [number, number, ...unknown[]]): void => {
      this.#lapsed ||= wasRegistered === 0;
      this.#onNews();
    };
    this.#call({}).then(note, () => {});
  }

  async next(): Promise<Page | undefined> {
    while (this.#state === 'open') {
      if (!this.#mayHaveNews) await this.#waitForNews();
      if (this.#state !== 'open') break;
      this.#mayHaveNews = false;
      const page = await this.#read().catch(async () => {
        this.#mayHaveNews = true;
        await sleep(POLL_EVERY_MS);
      });
      if (page && this.#state === 'open' && page.events.length + page.missed > 0) return page;
    }
    if (this.#state === 'repository-closed') throw closedError();
    return undefined;
  }

  #waitForNews(): Promise<void> {
    return new Promise((resolve) => {
      const timer = this.#inbox.subscribed ? undefined : setTimeout(resolve, POLL_EVERY_MS);
      this.#endWait = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  async #read(): Promise<Page> {
    const [count, wasRegistered, ...entries] = await this.#call({ after: this.#position });
    const events: QueueEvent[] = [];
    let reached = count;
    for (let at = 0; at < entries.length; at += 2) {
      reached = entries[at] as number;
      for (const event of JSON.parse(entries[at + 1] as string))
        events.push(Object.assign(event, { queue: this.#queue }));
    }
    const lapsed = this.#lapsed || wasRegistered === 0;
    const missed = Math.max(lapsed ? 1 : 0, reached - this.#position - events.length);
    this.#lapsed = false;
    this.#position = reached;
    this.#mayHaveNews ||= reached < count;
    return { events, missed };
  }

  close(): void {
    void this.#leave('closed');
  }

  readonly #onRepositoryClosing = (): Promise<void> => this.#leave('repository-closed');

  async #leave(state: 'closed' | 'repository-closed'): Promise<void> {
    if (this.#state !== 'open') return;
    this.#state = state;
    clearInterval(this.#renewal);
    this.#inbox.unlisten(this.#address);
    this.#inbox.onChange.delete(this.#onNews);
    this.#endWait?.();
    // If this fails, the registration lapses by itself.
    const left = Promise.race([
      this.#call({ leave: true }).catch(() => {}),
      sleep(LEAVE_WITHIN_MS, undefined, { ref: false }),
    ]);
    const { beforeClose } = this.#connection;
    const waitForIt = async (): Promise<void> => void (await left);
    beforeClose.delete(this.#onRepositoryClosing);
    if (state === 'closed') beforeClose.add(waitForIt);
    await left;
    beforeClose.delete(waitForIt);
  }
}
