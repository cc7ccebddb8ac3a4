// What becomes of a command after a run: the policy on attempts, backoff and results. Nothing here has an effect.
import type { BusConfig } from '../../bus/config.js';
import { warn } from '../../bus/events.js';
import { CorruptCommandError, hasCode, KeelqError, messageOf, type RetryLaterError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { type Keep, resolveKeep } from '../../storage/retention.js';
import { fromStoredError, type StoredError, toStoredError } from '../../storage/stored-error.js';
import type { AttemptRecord } from '../../storage/work.js';
import type { Job, Verdict } from '../job.js';

export interface VerdictContext {
  readonly bus: BusConfig;
  readonly workerId: string;
}

const DEFAULT_DELAY_MS = 1000;

export function afterReturn(job: Job, result: unknown, context: VerdictContext): Verdict {
  const { id, abortReason, state } = job;
  // A handler that returns after an abort may have cut its work short, unless it never looked at the signal.
  const inDoubt = abortReason && !job.complete && (job.signalWasRead || abortReason.code === 'KEELQ_TIMEOUT');
  if (inDoubt) return afterThrow(job, abortReason, context);
  state.result = result;
  if (state.claimed.awaited || keepOf(job, context)?.completed) return succeeded(job, true, context);
  const needsDetails = state.source.followed || state.steps || state.claimed.journaled;
  return needsDetails ? succeeded(job, false, context) : { kind: 'done', id, job };
}

/** The work is done, so a result that cannot be encoded fails whoever waits for it and not the command. */
export function succeeded(job: Job, withResult: boolean, context: VerdictContext): Verdict {
  const { id, name, createdAt, state } = job;
  const [run, keep] = [runOf(job, undefined, context), keepOf(job, context)];
  if (state.result === undefined) return { kind: 'succeeded', id, job, name, createdAt, run, keep };
  if (!withResult) return { kind: 'succeeded', id, job, name, createdAt, run, keep, withheld: true };
  try {
    const result = context.bus.codec.encode(state.result, name, 'result');
    return { kind: 'succeeded', id, job, name, createdAt, run, keep, result };
  } catch (cause) {
    return { kind: 'succeeded', id, job, name, createdAt, run, keep, error: toStoredError(cause) };
  }
}

export function afterThrow(job: Job, caught: unknown, context: VerdictContext): Verdict {
  const { id, attempt, abortReason, state } = job;
  if (abortReason && abortReason.code !== 'KEELQ_TIMEOUT') return released(job);
  const thrown = abortReason ?? caught;
  if (hasCode(thrown, 'KEELQ_RETRY_LATER')) {
    const { delayMs, pause } = thrown as RetryLaterError;
    return {
      kind: 'retry',
      id,
      job,
      delayMs: toDelay(delayMs),
      attempts: attempt - 1,
      error: state.claimed.error,
      pause,
    };
  }
  const error = toStoredError(thrown);
  const run = runOf(job, error, context);
  if (attempt < job.maxAttempts && !hasCode(thrown, 'KEELQ_PERMANENT') && !state.steps?.isFinal(thrown)) {
    return { kind: 'retry', id, job, thrown, delayMs: backoffOf(job, thrown, context), attempts: attempt, error, run };
  }
  const erase = state.steps?.keysToErase(thrown);
  return { kind: 'failed', id, job, thrown, attempts: attempt, error, run, keep: keepOf(job, context), erase };
}

export function released(job: Job): Verdict {
  return { kind: 'release', id: job.id, job };
}

/** The parser's own error is left out, since it quotes the stored bytes. */
export function corrupt(job: Job): Verdict {
  const thrown = new CorruptCommandError(job.id, undefined);
  return { kind: 'corrupt', id: job.id, job, thrown, error: toStoredError(thrown) };
}

export function crashed(job: Job, context: VerdictContext): Verdict {
  const { crashes } = job.state.claimed;
  const message = `The worker crashed or froze each time it ran "${job.name}", ${crashes} times in a row`;
  const thrown = new KeelqError('KEELQ_CRASHED', message);
  return failedWithoutRun(job, thrown, toStoredError(thrown), context);
}

/** Its failure was stored by a worker that did not see `onFailed` to its end. */
export function failedEarlier(job: Job, { final: _final, ...error }: StoredError, context: VerdictContext): Verdict {
  return failedWithoutRun(job, fromStoredError(error), error, context);
}

function failedWithoutRun(job: Job, thrown: unknown, error: StoredError, context: VerdictContext): Verdict {
  return { kind: 'failed', id: job.id, job, thrown, attempts: job.attempt - 1, error, keep: keepOf(job, context) };
}

/** The worker's definition has the last word. Where it and its bus say nothing, the producer's settings hold. */
function keepOf({ state }: Job, { bus }: VerdictContext): Keep | undefined {
  const { keep } = state.claimed;
  const defaults = keep
    ? { keepCompleted: bus.keepCompleted ?? keep.completed, keepFailed: bus.keepFailed ?? keep.failed }
    : bus;
  return resolveKeep(state.handler?.policy ?? {}, defaults);
}

function runOf({ attempt, state }: Job, error: StoredError | undefined, { workerId }: VerdictContext): AttemptRecord {
  const durationMs = state.phase === 'ended' ? state.durationMs : performance.now() - state.startedAt;
  return {
    attempt,
    startedAt: state.source.toStorageTime(state.startedAt),
    durationMs: Math.round(durationMs * 100) / 100,
    worker: workerId,
    error: error && { name: error.name, message: error.message, code: error.code },
  };
}

/** A user's backoff function that throws must not lose the outcome, so it is reported and a default takes its place. */
function backoffOf({ id, name, queue, attempt, state }: Job, thrown: unknown, { bus }: VerdictContext): number {
  try {
    return toDelay(state.handler?.policy.backoff(attempt, thrown));
  } catch (error) {
    bus.emit?.({ type: 'backoff-failed', id, name, queue, error });
    warn(
      'KEELQ_BACKOFF_FAILED',
      `The backoff of "${name}" threw, so it waits ${DEFAULT_DELAY_MS} ms: ${messageOf(error)}`,
    );
    return DEFAULT_DELAY_MS;
  }
}

function toDelay(ms: unknown): number {
  return typeof ms === 'number' && !Number.isNaN(ms)
    ? Math.ceil(Math.min(Math.max(ms, 0), LIMITS.delayMs))
    : DEFAULT_DELAY_MS;
}
