/*
 * Waits for the endings of commands. Storage announces an ending in the inbox and also keeps it under the watch's token.
 * So a watch asks storage only when it starts, when its ending was too large to send, and whenever the subscription
 * may have missed something. Those questions, and the word that a watch is over, go out in batches for each queue.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { couldBeId, type Ending, generateId, LIMITS, type Watch } from '@keelq/core/storage';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { type Inbox, POLL_EVERY_MS } from '../transport/inbox.js';
import { closedError } from '../transport/storage-error.js';

const WATCH = new Script('watch');

/** Nothing waits for the word that a watch is over, so it waits for company. */
const FORGET_WITHIN_MS = 100;
const FORGET_ON_CLOSE_MS = 500;

interface OpenWatch {
  readonly queue: string;
  readonly id: string;
  readonly token: string;
  readonly onChange: (() => void) | undefined;
  readonly resolve: (ending: Ending | undefined) => void;
  readonly reject: (error: unknown) => void;
  started: boolean;
  /** Whether a message for it may have been lost before it was started. */
  mayHaveMissed: boolean;
}

/** What has yet to be asked of one queue, or told to it. */
interface Unsent {
  readonly check: Set<OpenWatch>;
  /** With an id, the watch may still be registered on that command. */
  readonly forget: { token: string; id?: string }[];
  sending: Promise<void> | undefined;
  timer: NodeJS.Timeout | undefined;
}

export class Watches {
  readonly #connection: Connection;
  readonly #inbox: Inbox;
  readonly #open = new Set<OpenWatch>();
  readonly #unsent = new Map<string, Unsent>();
  /** Runs while any watch is open, and so keeps the process alive. */
  #poller: NodeJS.Timeout | undefined;

  constructor(connection: Connection, inbox: Inbox) {
    this.#connection = connection;
    this.#inbox = inbox;
    inbox.onChange.add(() => this.#checkAll());
    connection.beforeClose.add(() => this.#close());
  }

  watch(queue: string, id: string, onChange?: () => void): Watch {
    const token = generateId();
    let watch!: OpenWatch;
    const ending = new Promise<Ending | undefined>((resolve, reject) => {
      watch = { queue, id, token, onChange, resolve, reject, started: false, mayHaveMissed: !this.#inbox.subscribed };
    });
    // The caller may look at the ending only after its write has been answered.
    ending.catch(() => {});
    if (this.#connection.closed) watch.reject(closedError());
    else if (!couldBeId(id)) watch.resolve(undefined);
    else this.#add(watch);
    const start = (registered: boolean, storedId = id): void => {
      Object.assign(watch, { started: true, id: storedId });
      if (!registered || watch.mayHaveMissed || onChange) this.#check(watch);
    };
    return { token, ending, start, stop: () => this.#remove(watch, true) };
  }

  #add(watch: OpenWatch): void {
    void this.#inbox.open();
    this.#open.add(watch);
    this.#inbox.listen(watch.token, (body) => {
      if (body === 'changed') watch.onChange?.();
      else if (body === 'ended') this.#check(Object.assign(watch, { started: true }));
      else this.#end(watch, JSON.parse(body));
    });
    this.#poller ??= setInterval(() => this.#inbox.subscribed || this.#checkAll(), POLL_EVERY_MS);
    this.#poller.ref();
  }

  #end(watch: OpenWatch, ending: Ending | undefined): void {
    if (this.#remove(watch, false)) watch.resolve(ending);
  }

  /** Returns whether it was still open. */
  #remove(watch: OpenWatch, mayBeRegistered: boolean): boolean {
    if (!this.#open.delete(watch)) return false;
    const { queue, id, token } = watch;
    const unsent = this.#unsentOf(queue);
    this.#inbox.unlisten(token);
    unsent.check.delete(watch);
    unsent.forget.push(mayBeRegistered ? { token, id } : { token });
    unsent.timer ??= setTimeout(() => this.#send(queue, unsent), FORGET_WITHIN_MS).unref();
    if (this.#open.size === 0) this.#poller?.unref();
    return true;
  }

  #checkAll(): void {
    for (const watch of this.#open) {
      if (watch.started) this.#check(watch);
      else watch.mayHaveMissed = true;
    }
  }

  #check(watch: OpenWatch): void {
    if (!this.#open.has(watch)) return;
    const unsent = this.#unsentOf(watch.queue);
    unsent.check.add(watch);
    void this.#send(watch.queue, unsent);
  }

  #unsentOf(queue: string): Unsent {
    const unsent = this.#unsent.get(queue) ?? { check: new Set(), forget: [], sending: undefined, timer: undefined };
    this.#unsent.set(queue, unsent);
    return unsent;
  }

  #send(queue: string, unsent: Unsent): Promise<void> {
    unsent.sending ??= this.#sendAll(queue, unsent);
    return unsent.sending;
  }

  async #sendAll(queue: string, unsent: Unsent): Promise<void> {
    // Watches that start in one tick go out together.
    await new Promise(process.nextTick);
    clearTimeout(unsent.timer);
    unsent.timer = undefined;
    do await this.#sendBatch(queue, unsent);
    while ((unsent.check.size > 0 || unsent.forget.length >= LIMITS.batchCount) && !this.#connection.closed);
    unsent.sending = undefined;
    if (unsent.forget.length === 0 || this.#connection.closed) return;
    clearTimeout(unsent.timer);
    unsent.timer = setTimeout(() => this.#send(queue, unsent), FORGET_WITHIN_MS).unref();
  }

  async #sendBatch(queue: string, unsent: Unsent): Promise<void> {
    const watches: OpenWatch[] = [];
    for (const watch of unsent.check) if (watches.push(watch) === LIMITS.batchCount) break;
    for (const watch of watches) unsent.check.delete(watch);
    const forget = unsent.forget.splice(0, LIMITS.batchCount);
    if (watches.length + forget.length === 0) return;
    const check = watches.map(({ id, token, onChange }) => ({ id, token, changes: onChange !== undefined }));
    let answers: string[] = [];
    try {
      const redis = await this.#connection.open();
      answers = (await redis.run(WATCH, queue, [
        JSON.stringify({ channel: this.#inbox.channel, check, forget }),
      ])) as string[];
    } catch {
      // What was to be forgotten expires by itself. The watches ask again until the server is back or they are stopped.
      await sleep(POLL_EVERY_MS, undefined, { ref: false });
    }
    for (const [index, watch] of watches.entries()) {
      const answer = answers[index];
      if (!this.#open.has(watch)) continue;
      if (answer === undefined) unsent.check.add(watch);
      else if (answer === 'pending') watch.onChange?.();
      else this.#end(watch, answer === 'unknown' ? undefined : JSON.parse(answer));
    }
  }

  async #close(): Promise<void> {
    clearInterval(this.#poller);
    for (const watch of this.#open) if (this.#remove(watch, true)) watch.reject(closedError());
    if (!this.#connection.redis?.client.isReady) return;
    const sent = [...this.#unsent].map(async ([queue, unsent]) => {
      while (unsent.forget.length > 0 && !this.#connection.closed) await this.#send(queue, unsent);
    });
    await Promise.race([Promise.all(sent), sleep(FORGET_ON_CLOSE_MS, undefined, { ref: false })]);
  }
}
