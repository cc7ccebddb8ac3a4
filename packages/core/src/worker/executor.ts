import type { BusConfig } from '../bus/config.js';
import { warn } from '../bus/events.js';
import type { Handler } from '../command/handler.js';
import { ABANDON_AFTER_MS, timeoutError, validateAndCall } from '../command/run.js';
import { isPromise } from '../command/validation.js';
import type { KeelqError } from '../errors.js';
import { hasCode } from '../errors.js';
import { type Metadata, requireQueueRepository } from '../storage/repository.js';
import { CRASHES } from '../storage/work.js';
import { Alarm } from './alarm.js';
import type { Job, Verdict } from './job.js';
import type { Invoke } from './options.js';
import { Peers } from './peers.js';
import { Roster } from './roster.js';
import { afterReturn, afterThrow, corrupt, crashed, unhandled } from './verdict.js';

export interface ExecutorHost {
  /** Storage's clock, as of the last exchange. */
  readonly storageNow: number;
  /** Called before a handler that may take this long, when that is longer than any said before. */
  tolerateSilence(ms: number): void;
  onVerdict(verdict: Verdict, now: number): void;
}

/** Runs jobs and turns each into exactly one verdict. It writes nothing. */
export class Executor {
  readonly #bus: BusConfig;
  readonly #invoke: Invoke | undefined;
  readonly #host: ExecutorHost;
  readonly #peers: Peers;
  readonly #running = new Roster<Job>();
  readonly #alarm = new Alarm(() => this.#checkDeadlines());
  #toleratedMs = 0;

  constructor(bus: BusConfig, invoke: Invoke | undefined, host: ExecutorHost) {
    this.#bus = bus;
    this.#invoke = invoke;
    this.#host = host;
    this.#peers = new Peers(requireQueueRepository(bus.repository, 'a worker').inspector);
  }

  start(job: Job, now: number): void {
    job.startedAt = now;
    const verdict = this.#admit(job);
    if (verdict) this.#end(verdict);
    else if (job.handler) this.#call(job, job.handler);
    else void this.#passOn(job);
  }

  /** Readies the job, or returns the verdict on one that must not run. */
  #admit(job: Job): Verdict | undefined {
    const { name, payload, metadata, crashes, maxAttempts } = job.claimed;
    if (job.abortReason) return afterThrow(job, job.abortReason);
    if (name === '') return corrupt(job, undefined);
    job.codec = this.#bus.codec;
    try {
      job.payload = this.#bus.codec.decode(payload);
      if (metadata !== undefined) job.metadata = this.#bus.codec.decode(metadata) as Metadata;
    } catch (cause) {
      return hasCode(cause, 'KEELQ_NO_CODEC') ? afterThrow(job, cause) : corrupt(job, cause);
    }
    if (crashes >= CRASHES.fatal) return crashed(job);
    job.handler = this.#bus.handlers.get(name);
    if (job.handler) job.maxAttempts = maxAttempts ?? job.handler.policy.maxAttempts;
    return undefined;
  }

  async #passOn(job: Job): Promise<void> {
    job.deadline = Number.POSITIVE_INFINITY;
    job.seats.running = this.#running.add(job);
    const knownToPeer = await this.#peers.mayHandle(job.queue, job.name);
    if (!job.ended) this.#end(unhandled(job, this.#host.storageNow, knownToPeer));
  }

  #call(job: Job, handler: Handler): void {
    const { timeoutMs } = handler.policy;
    job.deadline = job.startedAt + timeoutMs;
    if (timeoutMs > this.#toleratedMs) this.#tolerate(timeoutMs);
    let result: unknown;
    try {
      result = this.#invoke ? this.#invoke(job.payload, job) : validateAndCall(handler, this.#bus.executeHooks, job);
      if (isPromise(result)) {
        this.#await(job, result);
        return;
      }
    } catch (error) {
      this.#threw(job, error);
      return;
    }
    this.#returned(job, result);
  }

  #await(job: Job, result: Promise<unknown>): void {
    job.seats.running = this.#running.add(job);
    this.#alarm.ringBy(job.deadline);
    Promise.resolve(result).then(
      (value) => this.#returned(job, value),
      (error) => this.#threw(job, error),
    );
  }

  #returned(job: Job, result: unknown): void {
    if (!job.ended) this.#end(afterReturn(job, result, this.#bus.codec));
  }

  #threw(job: Job, error: unknown): void {
    if (!job.ended) this.#end(afterThrow(job, error));
  }

  #end(verdict: Verdict): void {
    const { job } = verdict;
    const now = performance.now();
    job.ended = true;
    job.durationMs = now - job.startedAt;
    this.#running.remove(job.seats.running);
    this.#host.onVerdict(verdict, now);
  }

  /** A job that has not started yet ends as soon as it is started. */
  abort(job: Job, reason: KeelqError): void {
    if (job.abortReason || job.ended) return;
    job.deadline = performance.now() + ABANDON_AFTER_MS;
    this.#alarm.ringBy(job.deadline);
    job.abort(reason);
  }

  /** Newest first, here and in `close`: each release goes to the head of its queue, so the oldest ends up first. */
  abortAll(reason: KeelqError): void {
    for (const job of this.#running.newestFirst()) this.abort(job, reason);
  }

  /** Gives every job that is still running its verdict. */
  close(): void {
    for (const job of this.#running.newestFirst()) this.#threw(job, job.abortReason);
    this.#alarm.cancel();
  }

  /** Lowers the tolerated silence to what the jobs now running need. */
  reviewSilence(): void {
    let longest = 0;
    for (const job of this.#running.newestFirst()) longest = Math.max(longest, job.handler?.policy.timeoutMs ?? 0);
    if (longest !== this.#toleratedMs) this.#tolerate(longest);
  }

  #tolerate(ms: number): void {
    this.#toleratedMs = ms;
    this.#host.tolerateSilence(ms);
  }

  #checkDeadlines(): void {
    const now = performance.now();
    let next = Number.POSITIVE_INFINITY;
    for (const job of this.#running.newestFirst().reverse()) {
      if (job.deadline > now) next = Math.min(next, job.deadline);
      else if (job.abortReason) this.#abandon(job);
      else this.abort(job, timeoutError(job.name, (job.handler as Handler).policy.timeoutMs));
    }
    this.#alarm.ringBy(next);
  }

  #abandon(job: Job): void {
    const { id, name, queue } = job;
    this.#bus.emit?.({ type: 'abandoned', id, name, queue });
    warn(
      'KEELQ_ABANDONED',
      `The handler of "${name}" ignored its signal for ${ABANDON_AFTER_MS} ms and is left running`,
    );
    this.#threw(job, job.abortReason);
  }
}
