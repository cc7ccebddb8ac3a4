/*
 * Takes a job from its start to its verdict: decodes it, calls the handler, and watches its deadline. One timer serves all
 * running jobs. A job that passes its deadline is aborted, and one that ignores that is abandoned, so every job gives its
 * slot back. What the verdict is, is decided in `verdict.ts`.
 */
import type { BusConfig } from '../../bus/config.js';
import { warn } from '../../bus/events.js';
import { runInCleanContext } from '../../command/clean-context.js';
import type { Handler } from '../../command/handler.js';
import { ABANDON_AFTER_MS, timeoutError, validateAndCall } from '../../command/run.js';
import { isPromise } from '../../command/validation.js';
import { hasCode, type KeelqError } from '../../errors.js';
import type { Metadata } from '../../storage/five-methods.js';
import { Alarm } from '../alarm.js';
import { FATAL_CRASHES } from '../claim/suspects.js';
import type { Job, JobSteps, Verdict } from '../job.js';
import type { Invoke } from '../options.js';
import { Roster } from '../roster.js';
import { BlockingClock } from './blocking-clock.js';
import { runFailureHook } from './failure-hook.js';
import { openSteps, type StepEndings } from './job-steps.js';
import { LoopWatch } from './loop-watch.js';
import { afterReturn, afterThrow, corrupt, crashed, failedEarlier, released, type VerdictContext } from './verdict.js';

export interface ExecutorHost extends VerdictContext {
  /** Handlers are making progress, and the longest that one may block is this. */
  pulse(toleratedMs: number): void;
  onVerdict(verdict: Verdict, now: number): void;
}

/** Runs jobs and turns each into exactly one verdict. It writes nothing. */
export class Executor {
  readonly loop = new LoopWatch();
  readonly #bus: BusConfig;
  readonly #invoke: Invoke | undefined;
  readonly #host: ExecutorHost;
  readonly #running = new Roster<Job>();
  readonly #clock = new BlockingClock(() => this.#running.size);
  readonly #alarm = new Alarm(() => this.#checkDeadlines());
  #toleratedMs = 0;

  constructor(invoke: Invoke | undefined, host: ExecutorHost) {
    this.#bus = host.bus;
    this.#invoke = invoke;
    this.#host = host;
  }

  start(job: Job, now: number): void {
    const { state } = job;
    state.phase = 'running';
    state.startedAt = now;
    state.deadline = Number.POSITIVE_INFINITY;
    this.loop.observe(now, this.#running.size > 0);
    state.runningSeat = this.#running.add(job);
    this.#clock.beforeStart(now);
    const verdict = this.#admit(job);
    if (verdict) this.#conclude(verdict);
    else this.#call(job, state.handler as Handler);
  }

  /** Readies the job, or returns the verdict on one that must not run. */
  #admit(job: Job): Verdict | undefined {
    const { state } = job;
    const { name, payload, metadata, crashes, maxAttempts, error } = state.claimed;
    if (name === '') return corrupt(job);
    const handler = this.#bus.handlers.get(name);
    if (!handler) return released(job);
    state.handler = handler;
    state.claimed.payload = '';
    job.maxAttempts = maxAttempts ?? handler.policy.maxAttempts;
    try {
      job.payload = this.#bus.codec.decode(payload);
      if (metadata !== undefined) job.metadata = this.#bus.codec.decode(metadata) as Metadata;
    } catch (cause) {
      // The next deploy may bring the codec, so that is an ordinary failed attempt.
      return hasCode(cause, 'KEELQ_NO_CODEC') ? afterThrow(job, cause, this.#host) : corrupt(job);
    }
    if (handler.onFailed) state.input = job.payload;
    if (error?.final) return failedEarlier(job, error, this.#host);
    return crashes >= FATAL_CRASHES ? crashed(job, this.#host) : undefined;
  }

  #call(job: Job, handler: Handler): void {
    const { state } = job;
    const { timeoutMs } = handler.policy;
    state.deadline = state.startedAt + timeoutMs;
    state.blockedMs = this.#clock.blockedMs;
    state.openSteps = this.#openSteps;
    this.#toleratedMs = Math.max(this.#toleratedMs, timeoutMs);
    this.#host.pulse(this.#toleratedMs);
    let result: unknown;
    try {
      result = runInCleanContext(() =>
        this.#invoke ? this.#invoke(job.payload, job) : validateAndCall(handler, this.#bus.executeHooks, job),
      );
      if (isPromise(result)) {
        this.#alarm.ringBy(state.deadline);
        Promise.resolve(result).then(
          (value) => {
            job.noteSettled();
            this.#returned(job, value);
          },
          (error) => {
            job.noteSettled();
            this.#threw(job, error);
          },
        );
        return;
      }
    } catch (error) {
      this.#threw(job, error);
      return;
    }
    this.#returned(job, result);
  }

  readonly #stepEndings: StepEndings = {
    suspend: (verdict) => verdict.job.state.inHandler && this.#conclude(verdict),
    fail: (job, error) => this.#threw(job, error),
  };

  readonly #openSteps = (job: Job): JobSteps => openSteps(job, this.#bus, this.#stepEndings);

  #returned(job: Job, result: unknown): void {
    if (job.state.inHandler) this.#conclude(afterReturn(job, result, this.#host));
  }

  #threw(job: Job, error: unknown): void {
    if (job.state.inHandler) this.#conclude(afterThrow(job, error, this.#host));
  }

  /** The handler is done with. A final failure keeps its slot and its claim until `onFailed` has run. */
  #conclude(verdict: Verdict): void {
    const { state } = verdict.job;
    // A command that has failed for good and still crashes its workers does so in `onFailed`.
    const hookCrashes = state.claimed.error?.final && state.claimed.crashes >= FATAL_CRASHES;
    if (verdict.kind !== 'failed' || !state.handler?.onFailed || hookCrashes) {
      this.#end(verdict);
      return;
    }
    state.deadline = Number.POSITIVE_INFINITY;
    void runFailureHook(verdict).then((last) => this.#end(last));
  }

  #end(verdict: Verdict): void {
    const { state } = verdict.job;
    if (state.phase === 'ended') return;
    const now = performance.now();
    this.#clock.observe(now);
    this.loop.observe(now, true);
    state.phase = 'ended';
    state.durationMs = now - state.startedAt;
    this.#running.remove(state.runningSeat);
    this.#host.pulse(this.#toleratedMs);
    this.#host.onVerdict(verdict, now);
  }

  /** The job has just kept the event loop for this long, which counts against its own timeout and no other. */
  noteBlocking(job: Job, tookMs: number, now: number): void {
    job.state.blockedMs += this.#clock.afterStart(tookMs, now);
    this.loop.observe(now, true);
  }

  abort(job: Job, reason: KeelqError): void {
    const { state } = job;
    const run = state.hook ?? job;
    if (run.abortReason || state.phase !== 'running') return;
    state.deadline = performance.now() + ABANDON_AFTER_MS;
    this.#alarm.ringBy(state.deadline);
    run.abort(reason);
  }

  /** Newest first, here and in `close`: each release goes to the head of its line, so the oldest ends up first. */
  abortAll(reason: KeelqError): void {
    for (const job of this.#running.newestFirst()) this.abort(job, reason);
  }

  /** Gives every job that is still running its verdict. */
  close(): void {
    for (const job of this.#running.newestFirst()) {
      this.#threw(job, job.abortReason);
      this.#end(released(job));
    }
    this.#alarm.cancel();
    this.#clock.close();
  }

  /** Lowers the tolerated silence to what the jobs now running need. */
  reviewSilence(): void {
    this.#toleratedMs = 0;
    for (const { state } of this.#running.newestFirst()) {
      this.#toleratedMs = Math.max(this.#toleratedMs, state.handler?.policy.timeoutMs ?? 0);
    }
    this.#host.pulse(this.#toleratedMs);
  }

  #checkDeadlines(): void {
    const now = performance.now();
    this.#clock.observe(now);
    for (const job of this.#running.newestFirst().reverse()) {
      const { state } = job;
      const aborted = (state.hook ?? job).abortReason !== undefined;
      if (!aborted) state.deadline += this.#clock.blockedMs - state.blockedMs;
      state.blockedMs = this.#clock.blockedMs;
      if (state.deadline > now) this.#alarm.ringBy(state.deadline);
      else if (aborted) this.#abandon(job);
      else this.abort(job, timeoutError(job.name, (state.handler as Handler).policy.timeoutMs));
    }
  }

  #abandon(job: Job): void {
    const { id, name, queue } = job;
    this.#bus.emit?.({ type: 'abandoned', id, name, queue });
    warn(
      'KEELQ_ABANDONED',
      `The handler of "${name}" ignored its signal for ${ABANDON_AFTER_MS} ms and is left running`,
    );
    if (job.state.hook) this.#end(released(job));
    else this.#threw(job, job.abortReason);
  }
}
