// Scripts PUBLISH to tell waiting processes of new work and results. Redis keeps no message for a subscriber that is
// away, so a listener must know exactly when it may have missed one. Each attempt therefore gets a client of its own
// that never reconnects by itself: when that client ends, the listener is told, and another takes its place.
//
// The invariant: between onChange(true) and the next onChange(false), one socket has been subscribed throughout.

import {
  type AnyResilientClient,
  type BareClient,
  createBareClient,
  primaryOptionsOf,
} from '@keelq/resilient-client/bare';
import type { Connection } from './connection.js';

export interface SubscriptionListener {
  onMessage(text: string): void;
  /** True after each subscription that the server has confirmed, and false as soon as messages may be missed. */
  onChange(subscribed: boolean): void;
}

/** Callers can poll without a subscription, so they are not kept waiting for one any longer than this. */
const READY_WITHIN_MS = 2000;
/** Rare enough to cost little where each command is billed, and well within the idle timeouts of load balancers. */
const PING_EVERY_MS = 15_000;
/** The client's default for a reply. */
const REPLY_WITHIN_MS = 5000;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 30_000;

/** One extra connection, subscribed to one channel. It never throws, and never keeps the process alive by itself. */
export class Subscription {
  readonly #connection: Connection;
  readonly #channel: string;
  readonly #listener: SubscriptionListener;
  readonly #firstAttempt: Promise<void>;
  #state: 'waiting' | 'subscribing' | 'subscribed' | 'closed' = 'waiting';
  #mainClient: AnyResilientClient | undefined;
  #subscriber: BareClient | undefined;
  /** The next ping while subscribed, and the next attempt while waiting. */
  #timer: NodeJS.Timeout | undefined;
  #pinged: BareClient | undefined;
  #failures = 0;
  /** Picks a cluster's node. It starts anywhere to spread the processes, and moves on with each attempt. */
  #turn = Math.floor(Math.random() * 1000);
  #ready: Promise<void> | undefined;

  constructor(connection: Connection, channel: string, listener: SubscriptionListener) {
    this.#connection = connection;
    this.#channel = channel;
    this.#listener = listener;
    connection.afterClose.add(this.#close);
    this.#firstAttempt = this.#attempt();
  }

  get subscribed(): boolean {
    return this.#state === 'subscribed';
  }

  /** Resolves once the first attempt has succeeded or failed, or has taken too long. */
  ready(): Promise<void> {
    this.#ready ??= new Promise((resolve) => {
      // This timer also keeps the process alive for the caller, which the socket does not.
      const timer = setTimeout(resolve, READY_WITHIN_MS);
      void this.#firstAttempt.then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
    return this.#ready;
  }

  /** Pings now, and replaces the connection if no reply comes. For a caller that suspects it has missed a message. */
  check(): void {
    const subscriber = this.#subscriber;
    if (!subscriber || !this.subscribed || this.#pinged === subscriber) return;
    this.#pinged = subscriber;
    this.#timer?.refresh();
    // An error reply shows that the socket works too, and a lost socket is reported by the client's end.
    void this.#dropUnlessSettled(subscriber, subscriber.sendCommand(['PING'])).then(() => {
      if (this.#pinged === subscriber) this.#pinged = undefined;
    });
  }

  /** The listener is not called again. */
  async close(): Promise<void> {
    this.#close();
  }

  readonly #close = (): void => {
    this.#state = 'closed';
    this.#connection.afterClose.delete(this.#close);
    this.#mainClient?.off('ready', this.#onMainReconnected);
    this.#hangUp();
  };

  async #attempt(): Promise<void> {
    this.#state = 'subscribing';
    const subscriber = await this.#nextSubscriber().catch(() => undefined);
    if (this.#state !== 'subscribing') return;
    if (!subscriber) return this.#retryLater();
    this.#subscriber = subscriber;
    subscriber.on('end', () => this.#drop(subscriber));
    const confirmed = await this.#dropUnlessSettled(subscriber, this.#subscribe(subscriber));
    if (!confirmed || !subscriber.isReady) return this.#drop(subscriber);
    this.#state = 'subscribed';
    this.#failures = 0;
    this.#timer = setInterval(() => this.check(), PING_EVERY_MS).unref();
    this.#listener.onChange(true);
  }

  /** The main client knows where the primaries are now. Every node of a cluster hears what any node publishes. */
  async #nextSubscriber(): Promise<BareClient | undefined> {
    const { client } = await this.#connection.open();
    if (this.#state === 'closed') return undefined;
    this.#mainClient ??= client.on('ready', this.#onMainReconnected);
    const primaries = primaryOptionsOf(client);
    const options = primaries[this.#turn++ % primaries.length];
    return options && createSubscriber(options);
  }

  async #subscribe(subscriber: BareClient): Promise<void> {
    await subscriber.connect();
    await subscriber.subscribe(this.#channel, (text) => this.#listener.onMessage(text));
  }

  /** Resolves with whether the request succeeded. Dropping the subscriber makes a silent request fail. */
  async #dropUnlessSettled(subscriber: BareClient, request: Promise<unknown>): Promise<boolean> {
    let settled = false;
    // After a handler has blocked the event loop, timers run before sockets are read. The reply gets its turn first.
    const expire = (): unknown => setImmediate(() => settled || this.#drop(subscriber));
    const deadline = setTimeout(expire, REPLY_WITHIN_MS).unref();
    const succeeded = await request.then(
      () => true,
      () => false,
    );
    settled = true;
    clearTimeout(deadline);
    return succeeded;
  }

  /** The same address may lead to another server now, while the old one still answers this socket. */
  readonly #onMainReconnected = (): void => {
    this.#failures = 0;
    if (this.#subscriber) this.#drop(this.#subscriber);
    else if (this.#state === 'waiting') this.#retryLater();
  };

  #drop(subscriber: BareClient): void {
    if (subscriber !== this.#subscriber) return;
    const wasSubscribed = this.subscribed;
    this.#retryLater();
    if (wasSubscribed) this.#listener.onChange(false);
  }

  #retryLater(): void {
    this.#hangUp();
    if (this.#connection.closed) {
      this.#close();
      return;
    }
    this.#state = 'waiting';
    const delayMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#timer = setTimeout(() => void this.#attempt(), delayMs * (1 - Math.random() / 4)).unref();
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    const subscriber = this.#subscriber;
    // Forgotten first, because destroying it emits its end at once.
    this.#subscriber = undefined;
    subscriber?.destroy();
  }
}

function createSubscriber(options: { socket?: object }): BareClient {
  const own = {
    ...options,
    socket: { ...options.socket, reconnectStrategy: false, socketTimeout: undefined },
    clientSideCache: undefined,
    commandOptions: undefined,
    pingInterval: undefined,
    retryLimit: 0,
    // The client would ping a subscriber after this long in silence. The subscription's own ping comes first.
    replyTimeoutMs: 2 * PING_EVERY_MS,
  };
  const subscriber = createBareClient({ kind: 'client', options: own });
  subscriber.unref();
  return subscriber;
}
