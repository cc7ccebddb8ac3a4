import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ExchangeReply,
  type ExchangeRequest,
  generateId,
  type SessionOptions,
  type WorkSession,
} from '@keelq/core/storage';
import { Heartbeat } from '../leases/heartbeat.js';
import { renew, sweep } from '../leases/renewer.js';
import { encodeLimits } from '../scripts/exchange.js';
import { INTERRUPT, READ_MARK } from '../scripts/lease.js';
import type { Connection } from '../transport/connection.js';
import type { OwnScriptClient, ScriptClient } from '../transport/script-client.js';
import { closedError } from '../transport/storage-error.js';
import { Exchanger } from './exchanger.js';

const LEAVE_WITHIN_MS = 1000;

export class RedisSession implements WorkSession {
  readonly #connection: Connection;
  readonly #link: ScriptClient;
  readonly #options: SessionOptions;
  readonly #heartbeat: Heartbeat;
  /** Names the lists that end this session's waits. */
  readonly #inbox = generateId();
  /** By queue: a connection that may block. */
  readonly #waiters = new Map<string, OwnScriptClient>();
  readonly #interrupted = new Set<string>();
  readonly #exchangers = new Map<string, Exchanger>();
  #left = false;
  readonly #onClose = async (): Promise<void> => {
    await this.#options.onClosing?.();
    await this.leave();
  };

  constructor(connection: Connection, link: ScriptClient, options: SessionOptions) {
    this.#connection = connection;
    this.#link = link;
    this.#options = options;
    this.#heartbeat = new Heartbeat(link, options);
    connection.beforeClose.add(this.#onClose);
  }

  async lease(queue: string): Promise<string> {
    const link = await this.#connection.prepare(queue);
    const earlier = this.#heartbeat.leaseOn(queue);
    if (earlier) await sweep(link, queue, { ending: earlier.lease, clean: true });
    const limits = this.#options.limits.get(queue);
    const terms = { queue, lease: generateId(), leaseMs: this.#heartbeat.leaseMs, limits: encodeLimits(limits) };
    const reply = await renew(link, terms, JSON.stringify({ ...this.#options.worker, limits }));
    this.#heartbeat.keep(terms);
    if (reply !== 'lost' && reply[1] !== '') await sweep(link, queue, { token: reply[1] });
    return terms.lease;
  }

  exchange(request: ExchangeRequest): Promise<ExchangeReply | undefined> {
    if (this.#connection.closed || this.#left) return Promise.reject(closedError());
    return request.waitMs === undefined ? this.#exchangeOn(this.#link, request) : this.#wait(request, request.waitMs);
  }

  #exchangeOn(link: ScriptClient, request: ExchangeRequest): Promise<ExchangeReply | undefined> {
    const { queue } = request;
    const exchanger = this.#exchangers.get(queue) ?? new Exchanger();
    this.#exchangers.set(queue, exchanger);
    return exchanger.exchange(link, request, this.#heartbeat.leaseOn(queue)?.limits ?? '');
  }

  /** The claim is sent right behind the blocking pop, so the server runs it the moment there is work. */
  async #wait(request: ExchangeRequest, waitMs: number): Promise<ExchangeReply | undefined> {
    const { queue } = request;
    const side = this.#waiters.get(queue) ?? this.#connection.side(this.#link);
    this.#waiters.set(queue, side);
    const link = side.link ?? (await side.open());
    // A pop that fails is harmless: the claim behind it succeeds or fails by itself.
    const popped = link.read(['BLPOP', this.#inboxOf(queue), link.keys(queue).signal, `${waitMs / 1000}`]);
    const [pop, exchange] = await Promise.allSettled([popped, this.#exchangeOn(link, request)]);
    this.#interrupted.delete(queue);
    if (exchange.status === 'rejected') throw exchange.reason;
    // Unless it always fails, as under an ACL without BLPOP, which would make this a busy loop.
    if (pop.status === 'rejected' && pop.reason.code === 'KEELQ_STORAGE_REFUSED') throw pop.reason;
    return exchange.value;
  }

  interrupt(queue: string): void {
    if (this.#interrupted.has(queue)) return;
    this.#interrupted.add(queue);
    // If this fails, the wait ends by its own timeout.
    this.#link.run(INTERRUPT, queue, [], { moreKeys: [this.#inboxOf(queue)] }).catch(() => {});
  }

  #inboxOf(queue: string): string {
    return this.#link.keys(queue).inbox + this.#inbox;
  }

  tolerateSilence(ms: number): void {
    this.#heartbeat.tolerateSilence(ms);
  }

  async readMark(queue: string, name: string, keepMs: number, timing?: string): Promise<{ mark: number; now: number }> {
    const args = timing === undefined ? [name, `${keepMs}`] : [name, `${keepMs}`, timing];
    const [mark, now] = (await this.#link.run(READ_MARK, queue, args)) as [number, number];
    return { mark, now };
  }

  /** If the server cannot be reached, the leases expire by themselves. */
  async leave(): Promise<void> {
    if (this.#left) return;
    this.#left = true;
    this.#connection.beforeClose.delete(this.#onClose);
    const link = this.#link;
    await Promise.all([...this.#waiters.values()].map((side) => this.#connection.release(side)));
    const ended = (await this.#heartbeat.stop()).flatMap(({ queue, lease }) => [
      sweep(link, queue, { ending: lease, clean: true }),
      link.read(['DEL', this.#inboxOf(queue)]),
    ]);
    await Promise.race([Promise.allSettled(ended), sleep(LEAVE_WITHIN_MS, undefined, { ref: false })]);
  }
}
