/*
 * A worker's routine for its queues: it ends the leases of dead workers, makes up for lost messages, and says that the
 * worker is still there.
 *
 * An idle worker should cost next to nothing on a server that bills by the command. So every few seconds it asks, with
 * two plain commands for all its queues, whether any lease holds commands, any work is ready or any time has come. Only
 * then, and once a minute, does it visit a queue with a script.
 */
import type { SessionOptions } from '@keelq/core/storage';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { type Inbox, POLL_EVERY_MS } from '../transport/inbox.js';
import type { ScriptClient } from '../transport/script-client.js';
import { endLease } from './end-lease.js';
import { graceMsFor, LeaseWatch, type Sighting } from './lease-watch.js';

const TEND = new Script('tend');

/** With the seven seconds for which a lease is watched, a dead worker is found within twelve. */
const CHECK_EVERY_MS = 5000;
const VISIT_EVERY_MS = 60_000;
/** A visit that waited this long for its reply may have waited for the server to come back. */
const SLOW_REPLY_MS = 1000;

interface TendedQueue {
  readonly queue: string;
  readonly lease: string;
  readonly watch: LeaseWatch;
  visitedAt: number;
  /** Whether the next check visits it even if it is idle. */
  owedVisit: boolean;
  /** Whether the worker knows of ready commands that it cannot take, such as another service's. */
  leftWork: boolean;
  visiting: boolean;
  followUp: NodeJS.Timeout | undefined;
}

interface Visit {
  readonly now: number;
  readonly others?: readonly Sighting[];
  readonly again: boolean;
  /** Ready commands kept it from looking for stranded ones. */
  readonly unfinished: boolean;
  readonly wake: boolean;
}

export class Caretaker {
  readonly #redis: ScriptClient;
  readonly #connection: Connection;
  readonly #inbox: Inbox;
  readonly #leaseMs: number;
  readonly #checkEveryMs: number;
  readonly #listener: Pick<SessionOptions, 'onWake' | 'onHealth'>;
  readonly #queues = new Map<string, TendedQueue>();
  /** Storage's clock minus ours, as of the last visit. */
  #clockOffset = 0;
  #timer: NodeJS.Timeout | undefined;
  #checking = false;
  #failing = false;
  #stopped = false;

  constructor(
    redis: ScriptClient,
    { connection, inbox }: { connection: Connection; inbox: Inbox },
    leaseMs: number,
    listener: Pick<SessionOptions, 'onWake' | 'onHealth'>,
  ) {
    this.#redis = redis;
    this.#connection = connection;
    this.#inbox = inbox;
    this.#leaseMs = leaseMs;
    this.#checkEveryMs = Math.min(CHECK_EVERY_MS, leaseMs / 2);
    this.#listener = listener;
    inbox.onChange.add(this.#onInterruption);
    connection.onReconnected.add(this.#onReconnected);
    this.#schedule();
  }

  /** Looks after a queue from now on, starting with a visit. */
  async keep(queue: string, lease: string): Promise<void> {
    const earlier = this.#queues.get(queue);
    clearTimeout(earlier?.followUp);
    const watch = earlier?.watch ?? new LeaseWatch(this.#leaseMs);
    const tended = {
      queue,
      lease,
      watch,
      visitedAt: 0,
      owedVisit: true,
      leftWork: false,
      visiting: false,
      followUp: undefined,
    };
    this.#queues.set(queue, tended);
    // The lease has been taken, so a failure here is left to the next check.
    await this.#visit(tended).catch(() => {});
  }

  noteLeftWork(queue: string, leftWork: boolean): void {
    const tended = this.#queues.get(queue);
    if (tended) tended.leftWork = leftWork;
  }

  /** Commands that wait for someone else would otherwise make an idle worker look at them every few seconds. */
  #heedsReady({ leftWork, visitedAt }: TendedQueue): boolean {
    return !leftWork || !this.#inbox.subscribed || performance.now() - visitedAt >= VISIT_EVERY_MS;
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    for (const { followUp } of this.#queues.values()) clearTimeout(followUp);
    this.#inbox.onChange.delete(this.#onInterruption);
    this.#connection.onReconnected.delete(this.#onReconnected);
  }

  /** Messages may have been lost, and an exchange also finds out at once whether the server is down. */
  readonly #onInterruption = (): void => {
    for (const { lease } of this.#queues.values()) this.#listener.onWake(lease);
    this.#schedule();
  };

  readonly #onReconnected = (): void => {
    for (const tended of this.#queues.values()) {
      tended.watch.reset();
      tended.owedVisit = true;
    }
    this.#onInterruption();
  };

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#stopped || this.#checking) return;
    const soon = this.#failing || !this.#inbox.subscribed;
    const delayMs = soon ? Math.min(POLL_EVERY_MS, this.#checkEveryMs) : this.#checkEveryMs;
    this.#timer = setTimeout(() => void this.#checkAll(), delayMs).unref();
  }

  async #checkAll(): Promise<void> {
    this.#checking = true;
    const all = [...this.#queues.values()];
    const groups = this.#redis.sharded ? all.map((tended) => [tended]) : [all];
    const checks = await Promise.allSettled(groups.map((group) => this.#check(group)));
    const failure = checks.find((check) => check.status === 'rejected');
    this.#checking = false;
    this.#failing = failure !== undefined;
    if (!this.#stopped) this.#listener.onHealth(failure?.reason);
    this.#schedule();
  }

  /** The queues of a group lie on one server. */
  async #check(group: readonly TendedQueue[]): Promise<void> {
    if (group.length === 0) return;
    const redis = this.#redis;
    const isActive = async (queues: readonly TendedQueue[]): Promise<boolean> => {
      const keys = queues.flatMap((tended) => {
        const { leases, mail, ready, ring } = redis.keys(tended.queue);
        return this.#heedsReady(tended) ? [leases, mail, ready, ring] : [leases, mail];
      });
      return (await redis.read(['EXISTS', ...keys])) !== 0;
    };
    try {
      const [anyActive, alarms] = await Promise.all([
        isActive(group),
        redis.read(['MGET', ...group.map(({ queue }) => redis.keys(queue).alarm)]) as Promise<(string | null)[]>,
      ]);
      const now = performance.now();
      const attend = async (tended: TendedQueue, index: number): Promise<void> => {
        if (Number.parseInt(alarms[index] ?? '', 10) <= now + this.#clockOffset) this.#listener.onWake(tended.lease);
        const active = anyActive && (group.length === 1 || (await isActive([tended])));
        const sinceVisitMs = now - tended.visitedAt;
        if (sinceVisitMs >= (active || tended.owedVisit ? 0.9 * this.#checkEveryMs : VISIT_EVERY_MS))
          await this.#visit(tended);
        else if (active) this.#listener.onWake(tended.lease);
      };
      await Promise.all(group.map(attend));
    } catch (error) {
      for (const { watch } of group) watch.reset();
      throw error;
    }
  }

  async #visit(tended: TendedQueue): Promise<void> {
    if (tended.visiting || this.#stopped) return;
    tended.visiting = true;
    try {
      while (await this.#visitOnce(tended));
    } finally {
      tended.visiting = false;
    }
  }

  /** Resolves with whether there is more to do at once. */
  async #visitOnce(tended: TendedQueue): Promise<boolean> {
    const { queue, lease, watch } = tended;
    const request = JSON.stringify({ lease, graceMs: graceMsFor(this.#leaseMs), heedsReady: this.#heedsReady(tended) });
    // Time in which handlers kept the event loop is no sign of trouble on the server.
    const idleBefore = performance.eventLoopUtilization().idle;
    const visit: Visit = JSON.parse((await this.#redis.run(TEND, queue, [request])) as string);
    if (performance.eventLoopUtilization().idle - idleBefore > SLOW_REPLY_MS) watch.reset();
    if (this.#stopped) return false;
    tended.visitedAt = performance.now();
    tended.owedVisit = visit.unfinished && !tended.leftWork;
    this.#clockOffset = visit.now - tended.visitedAt;
    if (visit.wake) this.#listener.onWake(lease);
    const { silent, lookAgainInMs } = watch.observe(visit.others ?? [], visit.now, tended.visitedAt);
    clearTimeout(tended.followUp);
    if (lookAgainInMs !== undefined) {
      const followUp = (): void => void this.#visit(tended).catch(() => watch.reset());
      tended.followUp = setTimeout(followUp, Math.min(lookAgainInMs + 5, VISIT_EVERY_MS)).unref();
    }
    for (const { lease: other, expiresAt, silentMs } of silent) {
      await endLease(this.#redis, queue, { lease: other, evidence: { expiresAt, silentMs } });
    }
    return visit.again;
  }
}
