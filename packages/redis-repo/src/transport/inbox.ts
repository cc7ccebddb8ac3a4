import { generateId } from '@keelq/core/storage';
import type { Connection } from './connection.js';
import { Subscription } from './subscription.js';

/** Without a subscription, as under an ACL with no channels or at `maxclients`, listeners ask this often. */
export const POLL_EVERY_MS = 250;

/**
 * The one channel on which scripts reach a repository, however many workers, queues and waiters it has. A message is
 * an address, a tab and a body. Messages can be lost, so none carries anything that cannot be asked for again.
 */
export class Inbox {
  readonly channel: string;
  /** Told whenever the subscription starts or ends. Messages may have been missed before a start. */
  readonly onChange = new Set<(subscribed: boolean) => void>();
  readonly #connection: Connection;
  readonly #listeners = new Map<string, (body: string) => void>();
  #subscription: Subscription | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.channel = `${connection.prefix}:inbox:${generateId()}`;
  }

  get subscribed(): boolean {
    return this.#subscription?.subscribed ?? false;
  }

  /** Subscribes, unless it has. Resolves once that has worked or failed. */
  open(): Promise<void> {
    this.#subscription ??= new Subscription(this.#connection, this.channel, {
      onMessage: (text) => {
        const tab = text.indexOf('\t');
        this.#listeners.get(text.slice(0, tab))?.(text.slice(tab + 1));
      },
      onChange: (subscribed) => {
        for (const listener of this.onChange) listener(subscribed);
      },
    });
    return this.#subscription.ready();
  }

  listen(address: string, listener: (body: string) => void): void {
    this.#listeners.set(address, listener);
  }

  unlisten(address: string): void {
    this.#listeners.delete(address);
  }

  /** For a listener that suspects it has missed a message. */
  check(): void {
    this.#subscription?.check();
  }
}
