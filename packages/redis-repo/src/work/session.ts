import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ExchangeReply,
  type ExchangeRequest,
  generateId,
  type SessionOptions,
  type WorkSession,
} from '@keelq/core/storage';
import { Caretaker } from '../leases/caretaker.js';
import { endLease } from '../leases/end-lease.js';
import { Heartbeat } from '../leases/heartbeat.js';
import { Script } from '../lua/script.js';
import type { Courier } from '../steps/courier.js';
import type { Connection } from '../transport/connection.js';
import type { Inbox } from '../transport/inbox.js';
import type { ScriptClient } from '../transport/script-client.js';
import { closedError } from '../transport/storage-error.js';
import { decodeHandoff, Exchanger } from './exchange.js';

const OPEN_LEASE = new Script('openLease');
const LEAVE_WITHIN_MS = 1000;

interface SessionParts {
  readonly connection: Connection;
  readonly inbox: Inbox;
  readonly courier: Courier;
}

interface QueueLease {
  readonly id: string;
  /** Orders the worker's limits among others', and stays the same through a lost lease. */
  readonly rank: string;
  readonly exchanger: Exchanger;
}

export async function openSession(parts: SessionParts, options: SessionOptions): Promise<WorkSession> {
  const redis = await parts.connection.open();
  await parts.inbox.open();
  if (parts.connection.closed) throw closedError();
  return new RedisSession(parts, redis, options);
}

class RedisSession implements WorkSession {
  readonly #parts: SessionParts;
  readonly #redis: ScriptClient;
  readonly #options: SessionOptions;
  readonly #heartbeat: Heartbeat;
  readonly #caretaker: Caretaker;
  /** By queue. */
  readonly #leases = new Map<string, QueueLease>();
  /** By lease: the offer under which the last handoff came. */
  readonly #lastOffers = new Map<string, number>();
  #left = false;
  readonly #onClose = async (): Promise<void> => {
    await this.#options.onClosing?.();
    await this.leave();
  };

  constructor(parts: SessionParts, redis: ScriptClient, options: SessionOptions) {
    this.#parts = parts;
    this.#redis = redis;
    this.#options = options;
    this.#heartbeat = new Heartbeat(redis, options.leaseMs);
    this.#caretaker = new Caretaker(redis, parts, this.leaseMs, options);
    parts.connection.beforeClose.add(this.#onClose);
  }

  get leaseMs(): number {
    return this.#heartbeat.leaseMs;
  }

  async lease(queue: string, concurrency: number): Promise<string> {
    const { connection, inbox } = this.#parts;
    const redis = await connection.prepare(queue);
    const { leaseMs } = this;
    const { channel } = inbox;
    const { worker } = this.#options;
    const earlier = this.#leases.get(queue);
    if (earlier) await endLease(redis, queue, { lease: earlier.id, clean: true });
    const lease = generateId();
    const limits = this.#options.limits.get(queue);
    const request = {
      lease,
      rank: earlier?.rank,
      limits: limits && JSON.stringify(limits) !== '{}' ? JSON.stringify(limits) : undefined,
      // A subscriber on another node of a cluster does not show on the queue's own.
      channel: redis.sharded ? undefined : channel,
    };
    const description = JSON.stringify({ ...worker, concurrency, limits, leaseMs, channel });
    const rank = (await redis.run(OPEN_LEASE, queue, [JSON.stringify(request), description])) as string;
    if (earlier) {
      inbox.unlisten(earlier.id);
      this.#lastOffers.delete(earlier.id);
    }
    const names = concurrency > 0 ? `\t${worker.handles.join('\t')}\t` : '\t';
    this.#leases.set(queue, { id: lease, rank, exchanger: new Exchanger({ leaseMs, channel, names }) });
    if (this.#left) {
      await endLease(redis, queue, { lease, clean: true });
      throw closedError();
    }
    inbox.listen(lease, (body) => this.#onMessage(queue, lease, body));
    this.#heartbeat.keep(queue, lease);
    await this.#caretaker.keep(queue, lease);
    return lease;
  }

  #onMessage(queue: string, lease: string, body: string): void {
    if (body === '') {
      this.#options.onWake(lease);
      return;
    }
    const handoff = decodeHandoff(body);
    this.#lastOffers.set(lease, handoff.offer);
    this.#heartbeat.noteHandoff(queue);
    this.#options.onHandoff(lease, handoff);
  }

  async exchange(request: ExchangeRequest): Promise<ExchangeReply | undefined> {
    const { queue } = request;
    if (this.#parts.connection.closed || this.#left) throw closedError();
    const reply = await this.#leases.get(queue)?.exchanger.exchange(this.#redis, request);
    if (!reply) return undefined;
    // A handoff under this exchange's offer may have overtaken its reply.
    const handedSince = this.#lastOffers.get(request.lease) === request.sequence;
    this.#heartbeat.noteExchange(
      queue,
      request.holding || handedSince || reply.claimed.length + reply.wanted.length > 0,
    );
    this.#caretaker.noteLeftWork(queue, reply.leftWork);
    const carried = reply.mail && this.#parts.courier.carry(queue);
    if (carried && this.#options.drains) await carried;
    return reply;
  }

  pulse(toleratedMs: number): void {
    this.#heartbeat.pulse(toleratedMs);
  }

  /** If the server cannot be reached, the leases expire by themselves. */
  async leave(): Promise<void> {
    if (this.#left) return;
    this.#left = true;
    const { connection, inbox, courier } = this.#parts;
    connection.beforeClose.delete(this.#onClose);
    this.#caretaker.stop();
    const ended = [...this.#leases].map(async ([queue, { id }]) => {
      inbox.unlisten(id);
      await Promise.all([endLease(this.#redis, queue, { lease: id, clean: true }), courier.finished(queue)]);
    });
    const timeout = new AbortController();
    const deadline = sleep(LEAVE_WITHIN_MS, undefined, { signal: timeout.signal }).catch(() => {});
    await Promise.all([this.#heartbeat.stop(), Promise.race([Promise.allSettled(ended), deadline])]);
    timeout.abort();
  }
}
