/*
 * The settling role of a worker, for one queue. It gathers what storage has yet to hear (verdicts, progress, log lines
 * and tallies), says when that is worth an exchange, and announces each outcome once storage has recorded it.
 *
 * A success that holds nothing up waits a few milliseconds for others. Any other verdict is sent at once.
 */
import { format } from 'node:util';
import type { BusConfig } from '../../bus/config.js';
import { encodeProgress } from '../../codec/payload.js';
import { LIMITS } from '../../limits.js';
import { bucketOf, emptyTally, type Tally } from '../../storage/tally.js';
import { DETAILS, type ExchangeReply, type ExchangeRequest, type LogLine } from '../../storage/work.js';
import { Alarm } from '../alarm.js';
import type { Job, Verdict } from '../job.js';
import type { QueueSlots } from '../run/slots.js';
import { succeeded } from '../run/verdict.js';
import { batchSize } from './batch-size.js';
import { toEvent } from './outcome-event.js';

/** A crash repeats the commands that finished within this long before it. */
const SUCCESS_WITHIN_MS = 8;
/** Until storage has heard of a start, a crash does not count against the command. */
const START_WITHIN_MS = 50;
const PROGRESS_WITHIN_MS = 100;

interface Report {
  progress?: string;
  logs?: LogLine[];
}

export class Settler {
  /** Verdicts that storage has yet to confirm, sent or not. */
  unconfirmed = 0;
  readonly bus: BusConfig;
  readonly workerId: string;
  readonly #alarm: Alarm;
  readonly #wake: () => void;
  /** Only the latest progress and the last lines are kept, so an outage does not pile them up. */
  readonly #reports = new Map<Job, Report>();
  #verdicts: Verdict[] = [];
  #tallies = new Map<string, Tally>();
  #dueAt = Number.POSITIVE_INFINITY;
  #reportsDueAt = Number.POSITIVE_INFINITY;
  #reportWanted = false;
  #lastReported = '';

  constructor(bus: BusConfig, workerId: string, wake: () => void) {
    this.bus = bus;
    this.workerId = workerId;
    this.#wake = wake;
    this.#alarm = new Alarm(wake);
  }

  get unsent(): number {
    return this.#verdicts.length;
  }

  /** Whether releases may be left over after the next exchange. A claim before they land would overtake them. */
  get hasLateReleases(): boolean {
    const last = this.#verdicts.findLastIndex(isRelease);
    return last > 0 && last >= batchSize(this.#verdicts);
  }

  /** If not, it makes sure that the worker is woken when it is. */
  isDue(now: number): boolean {
    const dueAt = Math.min(this.#dueAt, this.#reportsDueAt);
    // A timer may ring up to a millisecond early.
    if (dueAt <= now + 1) return true;
    this.#alarm.ringBy(dueAt);
    return false;
  }

  hurry(): void {
    if (this.#verdicts.length > 0) this.#dueAt = 0;
  }

  close(): void {
    this.#alarm.cancel();
  }

  /** `urgent` says that something waits for every ending, as under a queue's limits. */
  add(verdict: Verdict, urgent: boolean): void {
    const { job, kind } = verdict;
    const { state } = job;
    this.unconfirmed += 1;
    if (state.disowned) {
      this.confirm([verdict], undefined);
      return;
    }
    if (this.#reports.size > 0 && kind !== 'journal') this.#queueReport(job, kind === 'done');
    this.#verdicts.push(verdict);
    const plain = !urgent && holdsNothingUp(verdict) && this.#verdicts.length < LIMITS.batchCount;
    this.#dueAt = plain ? Math.min(this.#dueAt, state.startedAt + state.durationMs + SUCCESS_WITHIN_MS) : 0;
    this.#count(verdict);
    if (state.phase !== 'ended') this.#wake();
  }

  #count(verdict: Verdict): void {
    const { kind, job } = verdict;
    let total: 'succeeded' | 'retried' | 'failed' = 'succeeded';
    if (kind === 'failed' || kind === 'corrupt') total = 'failed';
    else if (kind === 'retry' && verdict.run) total = 'retried';
    else if (kind !== 'done' && kind !== 'succeeded') return;
    let tally = this.#tallies.get(job.name);
    if (!tally) {
      tally = emptyTally(job.name);
      this.#tallies.set(job.name, tally);
    }
    const bucket = bucketOf(job.state.durationMs);
    tally[total] += 1;
    tally.durationMs += job.state.durationMs;
    tally.buckets[bucket] = (tally.buckets[bucket] ?? 0) + 1;
  }

  noteStart(now: number): void {
    this.#dueAt = Math.min(this.#dueAt, now + START_WITHIN_MS);
  }

  noteProgress(job: Job, value: unknown): void {
    const progress = encodeProgress(value, job.name, this.bus.codec);
    const report = this.#reportOf(job);
    if (report) report.progress = progress;
  }

  noteLog(job: Job, values: unknown[], at: number): void {
    const report = this.#reportOf(job);
    if (!report) return;
    // The copy lets go of a long text, which a slice of it would keep alive.
    const message = structuredClone(format(...values).slice(0, DETAILS.logLineLength)).toWellFormed();
    report.logs ??= [];
    if (report.logs.push({ at, attempt: job.attempt, message }) > DETAILS.logLines) report.logs.shift();
  }

  #reportOf(job: Job): Report | undefined {
    if (job.state.phase === 'ended' || job.state.disowned) return undefined;
    const report = this.#reports.get(job) ?? {};
    this.#reports.set(job, report);
    this.#reportsDueAt = Math.min(this.#reportsDueAt, performance.now() + PROGRESS_WITHIN_MS);
    this.#alarm.ringBy(this.#reportsDueAt);
    return report;
  }

  /** `needless` says that the command's record is about to go, and its lines with it. */
  #queueReport(job: Job, needless: boolean): void {
    const report = this.#reports.get(job);
    this.#reports.delete(job);
    if (!report || needless || (job.state.phase === 'ended' && !report.logs)) return;
    this.#verdicts.push({ kind: 'report', id: job.id, job, ...report });
    this.unconfirmed += 1;
  }

  /** As many of the oldest verdicts as one exchange may carry. */
  takeBatch(): Verdict[] {
    if (this.#reports.size === 0 || this.#reportsDueAt <= performance.now() + 1) {
      for (const job of this.#reports.keys()) this.#queueReport(job, false);
      this.#reportsDueAt = Number.POSITIVE_INFINITY;
    }
    const batch = this.#verdicts;
    this.#verdicts = batch.splice(batchSize(batch));
    this.#dueAt = this.#verdicts.length > 0 ? 0 : Number.POSITIVE_INFINITY;
    return batch;
  }

  /** Has the next exchange carry a report, and returns whether there is anything new in it. */
  requestReport(slots: QueueSlots): boolean {
    this.#reportWanted = this.#tallies.size > 0 || JSON.stringify(loadOf(slots)) !== this.#lastReported;
    return this.#reportWanted;
  }

  takeReport(slots: QueueSlots): ExchangeRequest['report'] {
    if (!this.#reportWanted) return undefined;
    const report = { tallies: [...this.#tallies.values()], ...loadOf(slots) };
    this.#tallies = new Map();
    this.#reportWanted = false;
    this.#lastReported = JSON.stringify(loadOf(slots));
    return report;
  }

  /** Without a reply, the lease is lost and all are refused. */
  confirm(verdicts: readonly Verdict[], reply: Pick<ExchangeReply, 'refused' | 'wanted'> | undefined): void {
    const { emit } = this.bus;
    const refusedIds = reply?.refused.length ? new Set(reply.refused) : undefined;
    const wantedIds = reply?.wanted.length ? new Set(reply.wanted) : undefined;
    for (const verdict of verdicts) {
      const { id, kind, job } = verdict;
      if (wantedIds?.has(id) && (kind === 'done' || kind === 'succeeded')) {
        this.#verdicts.push(succeeded(job, true, this));
        this.#dueAt = 0;
        continue;
      }
      const refused = !reply || (refusedIds?.has(id) ?? false);
      this.unconfirmed -= 1;
      verdict.onAnswer?.(!refused);
      const event = emit && toEvent(verdict, refused);
      if (event) emit(event);
    }
  }

  refuseAll(): void {
    this.#reports.clear();
    this.confirm(this.#verdicts.splice(0), undefined);
  }
}

/** Whether it is a success that no request, parent or later command under its key waits for. */
function holdsNothingUp({ kind, job }: Verdict): boolean {
  const { keyed, awaited } = job.state.claimed;
  return (kind === 'done' || kind === 'succeeded') && !keyed && !awaited;
}

function isRelease({ kind }: Verdict): boolean {
  return kind === 'release';
}

function loadOf({ running, capacity, worker }: QueueSlots): {
  running: number;
  busySlots: number;
  concurrency: number;
} {
  // Slots that other queues have taken under a shared cap are not free for this one.
  const takenByOthers = worker.cap === undefined ? 0 : capacity - (worker.cap - worker.running);
  return { running, busySlots: Math.max(running, takenByOthers), concurrency: capacity };
}
