/*
 * The claiming role of a worker, for one queue. It holds the lease and makes its exchanges, one at a time: each carries
 * what the settler has gathered, and asks for what `planClaim` says. What it claims goes into the queue's slots, for
 * the runner to start.
 *
 * The invariant: a job is in `#held` from its claim until its verdict, and storage counts exactly those, and the ones
 * whose verdicts it has yet to get, as this lease's.
 */
import { KeelqError } from '../../errors.js';
import type { JournalPage } from '../../storage/journal.js';
import { requireQueueRepository } from '../../storage/repository.js';
import type { ClaimedCommand, ExchangeReply, ExchangeRequest, Handoff } from '../../storage/work.js';
import { Alarm } from '../alarm.js';
import { Job, type JobSource, type Verdict } from '../job.js';
import { Roster } from '../roster.js';
import type { QueueSlots } from '../run/slots.js';
import { Settler } from '../settle/settler.js';
import type { ConsumerHost, Grant } from './consumer-host.js';
import { Lease } from './lease.js';
import { type ClaimPlan, planClaim } from './plan-claim.js';
import { PrefetchEstimator } from './prefetch-estimator.js';
import { StorageCalls } from './storage-calls.js';

export class QueueConsumer implements JobSource {
  readonly queue: string;
  readonly slots: QueueSlots;
  readonly settler: Settler;
  readonly estimator = new PrefetchEstimator();
  followed = false;
  /** Whether a claim may find work. */
  more = true;
  /** Commands asked for by the exchange under way. */
  reserved = 0;
  /** Whether storage may hand commands over without being asked. */
  promisesSlots = false;
  readonly #host: ConsumerHost;
  readonly #calls: StorageCalls;
  readonly #held = new Roster<Job>();
  readonly #dueAlarm = new Alarm(() => this.requestExchange());
  #lease: Lease | undefined;
  #lastLease: Lease | undefined;
  #limited = false;
  #exchangeWanted = true;
  #suspectsRefused = false;
  #suspects: (NonNullable<ExchangeReply['suspects']> & { readonly toldAt: number }) | undefined;

  constructor(slots: QueueSlots, host: ConsumerHost) {
    this.queue = slots.queue;
    this.slots = slots;
    this.#host = host;
    this.#calls = new StorageCalls(host);
    this.settler = new Settler(host.bus, host.workerId, () => host.wake());
  }

  async open(): Promise<void> {
    const { session } = this.#host;
    this.#lease = new Lease(await session.lease(this.queue, this.slots.capacity), session.leaseMs);
    this.more = true;
    this.#exchangeWanted = true;
  }

  close(): void {
    this.#dueAlarm.cancel();
    this.settler.close();
  }

  get stalled(): boolean {
    return this.#calls.stalled;
  }

  get leaseId(): string | undefined {
    return this.#lease?.id;
  }

  get exchanging(): boolean {
    return this.#lease?.exchanging ?? true;
  }

  /** Whether it has nothing under way and nothing to say. */
  get quiet(): boolean {
    return !this.exchanging && !this.#exchangeWanted && this.settler.unconfirmed === 0;
  }

  /** Whether it would use a free slot, now or as soon as an exchange that asks for nothing is over. */
  get eager(): boolean {
    if (!this.#lease || this.stalled || this.slots.free <= 0) return false;
    if (this.#lease.exchanging) return this.more && this.reserved === 0;
    return this.more || this.#suspects !== undefined || !this.#willBeTold;
  }

  /** Whether it needs a slot to come free, since it has no command waiting for one and cannot prefetch any. */
  get needsFreeSlot(): boolean {
    const { slots } = this;
    if (!this.#lease || this.stalled || this.reserved + slots.waiting.length > 0 || slots.running >= slots.capacity)
      return false;
    // An exchange that is under way has asked for nothing, so it will leave no offer.
    return this.more ? this.#prefetchTarget === 0 : this.#lease.exchanging || !this.#willBeTold;
  }

  get #prefetchTarget(): number {
    return this.#host.prefetch && !this.#limited ? this.estimator.target : 0;
  }

  get #willBeTold(): boolean {
    return this.#host.drain !== undefined || (this.#lease as Lease).offerIsOpen;
  }

  requestExchange(): void {
    this.#exchangeWanted = true;
    this.#host.wake();
  }

  /** Storage has closed the offer and says why, or cannot be sure that the worker has heard everything. */
  onWake(): void {
    this.more = true;
    this.requestExchange();
  }

  /** Renews the lease and reports what has happened, unless there is nothing to renew or report. */
  onTick(): void {
    if (this.settler.requestReport(this.slots) || this.#lease?.holding) this.#exchangeWanted = true;
  }

  /** Whether the next job may start. If not, an exchange is under way after which it may. */
  mayStart(job: Job, now: number): boolean {
    const { state } = job;
    if (state.claimed.heldInCrash && state.phase === 'waiting') state.phase = 'to-announce';
    const cleared = state.phase === 'waiting' || state.phase === 'announced';
    if (cleared && this.#lease?.isCertain(now)) return true;
    if (state.phase === 'to-announce' || !this.exchanging) this.requestExchange();
    return false;
  }

  /** Makes an exchange if there is a reason to. Returns how many commands it asks for. */
  step(grant: Grant, now: number): number {
    const lease = this.#lease;
    if (!lease || lease.exchanging) return 0;
    if (this.slots.returning) this.#returnUnstarted();
    const plan = planClaim({
      claiming: grant.claiming && !this.settler.hasLateReleases,
      freeSlots: grant.freeSlots,
      unstarted: this.slots.waiting.length,
      prefetchTarget: grant.mayPrefetch ? this.#prefetchTarget : 0,
      more: this.more,
      willBeTold: this.#willBeTold,
      suspectRoom: this.#suspectRoom(now),
      suspectsRefused: this.#suspectsRefused,
      allowance: grant.allowance,
    });
    if (!plan.worthwhile && !this.#exchangeWanted && !this.settler.isDue(now)) return 0;
    void this.#exchange(lease, plan, grant);
    return this.reserved;
  }

  #suspectRoom(now: number): number {
    if (!this.#suspects) return 0;
    const waitedMs = this.#suspects.waitedMs + now - this.#suspects.toldAt;
    return this.#host.suspects.room({ ...this.#suspects, waitedMs }, this.more, now);
  }

  /** The last goes first, since each is put at the head of its line. */
  #returnUnstarted(): void {
    for (const job of this.slots.takeWaiting().reverse()) this.settle({ kind: 'release', id: job.id, job });
    this.estimator.reset();
  }

  async #exchange(lease: Lease, plan: ClaimPlan, grant: Grant): Promise<void> {
    const settlements = this.settler.takeBatch();
    const request = this.#compose(lease, plan, grant, settlements);
    lease.beginExchange();
    this.promisesSlots ||= request.offer === 'handoff';
    this.#exchangeWanted = false;
    this.reserved = plan.count + plan.ahead;
    this.#host.suspects.noteAsked(this.queue, request.suspects);
    let sentAt = 0;
    const reply = await this.#calls.persist((isRepeat) => {
      // A repeat may be answered from the first copy, so only that one's time says how fresh the lease is.
      if (!isRepeat) sentAt = performance.now();
      return this.#host.session.exchange(request);
    });
    this.reserved = 0;
    this.#host.suspects.noteAsked(this.queue, undefined);
    if (this.#host.closed.aborted) return;
    this.settler.confirm(settlements, reply);
    if (reply) this.#accept(lease, request, reply, sentAt);
    else this.#loseLease(lease);
    this.#host.wake();
  }

  #compose(lease: Lease, { count, ahead, suspects }: ClaimPlan, grant: Grant, settlements: Verdict[]): ExchangeRequest {
    const { drain } = this.#host;
    const unstarted: string[] = [];
    for (const { id, state } of this.slots.waiting) {
      if (state.phase === 'waiting') unstarted.push(id);
      else if (state.phase === 'to-announce') state.phase = 'announcing';
    }
    return {
      queue: this.queue,
      lease: lease.id,
      sequence: lease.sequence + 1,
      handed: lease.handed,
      lastHanded: lease.lastHanded,
      settlements,
      holding: this.#held.size > 0 || this.settler.unsent > 0,
      unstarted,
      prefetched: Math.min(unstarted.length, Math.max(0, -grant.freeSlots)),
      count,
      ahead,
      suspects: suspects > 0 && this.#suspects ? { count: suspects, crashes: this.#suspects.crashes } : undefined,
      offer: drain || !grant.claiming ? undefined : grant.takesHandoffs ? 'handoff' : 'wake',
      only: drain?.only,
      report: this.settler.takeReport(this.slots),
    };
  }

  #accept(lease: Lease, request: ExchangeRequest, reply: ExchangeReply, sentAt: number): void {
    const now = performance.now();
    const early = lease.endExchange(reply, sentAt, now);
    lease.holding = request.holding || reply.claimed.length + reply.wanted.length > 0;
    this.#lastLease = lease;
    this.promisesSlots = (reply.offered ?? 0) > 0;
    this.estimator.exchanged(now - sentAt);
    // A wake that came meanwhile may be for work that this claim did not see.
    this.more = reply.more || (this.more && this.#exchangeWanted);
    this.followed = reply.followed;
    this.#limited = reply.limited;
    this.#suspects = reply.suspects && { ...reply.suspects, toldAt: now };
    this.#suspectsRefused = request.suspects !== undefined && reply.claimed.length === 0;
    if (!reply.suspects) this.#host.suspects.noteNoneWaiting();
    if (reply.wakeInMs === 0) this.#exchangeWanted = true;
    // Counted from the sending, since the next exchange will take as long to reach storage as this one did.
    else if (reply.wakeInMs !== undefined) this.#dueAlarm.ringBy(sentAt + reply.wakeInMs - (reply.nowFraction ?? 0));
    const { first } = this.slots.waiting;
    if (first?.state.phase === 'announcing') first.state.phase = 'announced';
    const bytes = this.#hold(reply.claimed, now);
    if (reply.aborted.length > 0) this.#abort(new Set(reply.aborted));
    if (reply.schedulesDue) this.#host.onSchedulesDue(this.queue);
    this.#host.onJobs(reply.claimed.length, bytes);
    for (const handoff of early) this.onHandoff(handoff);
  }

  onHandoff(handoff: Handoff): void {
    const now = performance.now();
    const outcome = this.#lease?.receive(handoff, now);
    if (outcome === 'missed') this.onWake();
    if (outcome !== 'taken') return;
    this.#host.onJobs(handoff.commands.length, this.#hold(handoff.commands, now));
  }

  /** Returns their size in bytes. */
  #hold(commands: readonly ClaimedCommand[], now: number): number {
    let bytes = 0;
    for (const command of commands) {
      const job = new Job(this, command);
      job.state.heldSeat = this.#held.add(job);
      this.#host.suspects.noteHeld(job);
      this.slots.add(job, now);
      bytes += job.state.bytes;
    }
    return bytes;
  }

  #abort(ids: ReadonlySet<string>): void {
    const reason = new KeelqError('KEELQ_CANCELLED', 'The command was cancelled');
    for (const job of this.slots.takeWaiting(({ id }) => ids.has(id)))
      this.settle({ kind: 'release', id: job.id, job });
    for (const job of this.#held.newestFirst()) if (ids.has(job.id)) this.#host.abort(job, reason);
  }

  /** Its commands now belong to others. The worker starts none of them, and goes on under a new lease. */
  #loseLease(lease: Lease): void {
    this.#lease = undefined;
    this.#host.onLeaseLost(this.queue, lease.holding);
    const reason = new KeelqError('KEELQ_LEASE_LOST', 'The worker lost its lease, and the command goes to another');
    const held = this.#held.newestFirst();
    this.slots.takeWaiting();
    for (const job of held) {
      this.#letGo(job);
      job.state.disowned = true;
    }
    for (const job of held) this.#host.abort(job, reason);
    this.settler.refuseAll();
    void this.#calls.persist(() => this.open()).then(() => this.#host.onLeaseRenewed());
  }

  #letGo(job: Job): void {
    this.#held.remove(job.state.heldSeat);
    this.#host.suspects.noteGone(job);
  }

  settle(verdict: Verdict): void {
    const { job, kind } = verdict;
    if (kind !== 'journal' && kind !== 'failing') this.#letGo(job);
    // A prefetched command would start although its tenant or queue is to pause.
    if (kind === 'retry' && verdict.pause) this.slots.returning = true;
    this.settler.add(verdict, this.#limited || this.#host.drain !== undefined);
  }

  toStorageTime(at: number): number {
    return this.#host.session.now?.() ?? this.#lastLease?.toStorageTime(at) ?? Date.now();
  }

  noteProgress(job: Job, value: unknown): void {
    this.settler.noteProgress(job, value);
  }

  noteLog(job: Job, values: unknown[]): void {
    this.settler.noteLog(job, values, this.toStorageTime(performance.now()));
  }

  async readJournal(id: string, prefix: string, after: string | undefined): Promise<JournalPage> {
    const { journals } = requireQueueRepository(this.#host.bus.repository, 'a worker');
    return (await this.#calls.persist(() => journals.read(this.queue, id, prefix, after))) ?? new Promise(() => {});
  }
}
