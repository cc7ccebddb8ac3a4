import type { OutcomeEvent } from '../bus/events.js';
import type { PayloadCodec } from '../codec/payload.js';
import { noHandlerError } from '../command/run.js';
import {
  CorruptCommandError,
  hasCode,
  KeelqError,
  messageOf,
  PermanentError,
  type RetryLaterError,
} from '../errors.js';
import { LIMITS } from '../limits.js';
import { toStoredError } from '../storage/stored-error.js';
import type { Job, Verdict } from './job.js';

const UNHANDLED_FAILS_AFTER_MS = 24 * 3_600_000;
const UNHANDLED_DELAY_MS = { min: 500, max: 15_000 };
const DEFAULT_DELAY_MS = 1000;

export function afterReturn(job: Job, result: unknown, codec: PayloadCodec): Verdict {
  const { id, abortReason } = job;
  // A handler that returns after an abort may have cut its work short, unless it never looked at the signal.
  const inDoubt = abortReason && !job.complete && (job.signalWasRead || abortReason.code === 'KEELQ_TIMEOUT');
  if (inDoubt) return afterThrow(job, abortReason);
  const { reply } = job.claimed;
  if (reply === undefined) return { kind: 'done', id, job };
  try {
    const value = `${reply.ticket ?? ''} ${codec.encode(result, job.name, 'result')}`;
    return { kind: 'result', id, job, reply, value };
  } catch (cause) {
    // The work is done, so another attempt would only do it twice.
    return failed(job, new PermanentError(messageOf(cause), { cause }));
  }
}

export function afterThrow(job: Job, error: unknown): Verdict {
  const { id, attempt, abortReason } = job;
  if (abortReason && abortReason.code !== 'KEELQ_TIMEOUT') return released(job);
  const thrown = abortReason ?? error;
  if (hasCode(thrown, 'KEELQ_RETRY_LATER')) {
    const delayMs = toDelay((thrown as RetryLaterError).delayMs);
    return { kind: 'retry', id, job, delayMs, attempts: attempt - 1, error: job.claimed.error };
  }
  if (attempt >= job.maxAttempts || hasCode(thrown, 'KEELQ_PERMANENT')) return failed(job, thrown);
  return {
    kind: 'retry',
    id,
    job,
    thrown,
    delayMs: backoffOf(job, thrown),
    attempts: attempt,
    error: toStoredError(thrown),
  };
}

export function released(job: Job): Verdict {
  return { kind: 'release', id: job.id, job, crashes: job.claimed.crashes };
}

export function corrupt(job: Job, cause: unknown): Verdict {
  const thrown = new CorruptCommandError(job.id, cause);
  return { kind: 'corrupt', id: job.id, job, thrown, error: toStoredError(thrown) };
}

export function crashed(job: Job): Verdict {
  const message = `The worker crashed or froze each time it ran "${job.name}", the last time with nothing else running`;
  return failed(job, new KeelqError('KEELQ_CRASHED', message), job.attempt - 1);
}

/** A newer worker may know the name. Until one is running, the waits grow with the time it has gone unhandled. */
export function unhandled(job: Job, now: number, knownToPeer: boolean): Verdict {
  const { attempts, error: last } = job.claimed;
  const since = knownToPeer ? now : (last?.since ?? now);
  const thrown = noHandlerError(job.name);
  if (now - since >= UNHANDLED_FAILS_AFTER_MS) return failed(job, thrown, attempts);
  const { min, max } = UNHANDLED_DELAY_MS;
  const delayMs = Math.ceil(Math.min(max, Math.max(min, (now - since) / 4)) * (1 + Math.random() / 4));
  return {
    kind: 'unhandled',
    id: job.id,
    job,
    delayMs,
    attempts,
    error: { ...toStoredError(thrown), stack: undefined, since },
  };
}

function failed(job: Job, thrown: unknown, attempts = job.attempt): Verdict {
  return { kind: 'failed', id: job.id, job, thrown, attempts, error: toStoredError(thrown), reply: job.claimed.reply };
}

/** A user's backoff function that throws must not lose the outcome. */
function backoffOf(job: Job, error: unknown): number {
  try {
    return toDelay(job.handler?.policy.backoff(job.attempt, error));
  } catch {
    return DEFAULT_DELAY_MS;
  }
}

function toDelay(ms: unknown): number {
  return typeof ms === 'number' && !Number.isNaN(ms)
    ? Math.ceil(Math.min(Math.max(ms, 0), LIMITS.delayMs))
    : DEFAULT_DELAY_MS;
}

/** Undefined when the verdict does not end a run. */
export function toEvent(verdict: Verdict, refused: boolean): OutcomeEvent | undefined {
  const { id, name, queue, attempt, durationMs, ended } = verdict.job;
  if (!ended || verdict.kind === 'progress' || verdict.kind === 'alone') return undefined;
  const run = { id, name, queue, attempt, durationMs, inline: false };
  if (refused) return { type: 'discarded', ...run };
  switch (verdict.kind) {
    case 'done':
    case 'result':
      return { type: 'succeeded', id, name, queue, attempt, durationMs, inline: false };
    case 'release':
      return { type: 'released', ...run };
    case 'unhandled':
      return { type: 'unhandled', ...run, delayMs: verdict.delayMs };
    case 'retry':
      if (verdict.attempts < attempt) return { type: 'deferred', ...run, delayMs: verdict.delayMs };
      return { type: 'retrying', ...run, error: verdict.thrown, delayMs: verdict.delayMs };
    default:
      return { type: 'failed', ...run, error: verdict.thrown };
  }
}
