import type { StoredError } from '@keelq/core';
import { LIMITS, messageOf, toStoredError } from '@keelq/core/storage';
import { digest, toBytes, toId } from '../../bytes.js';
import { parseJson } from '../../decoders/json.js';
import { type Arrival, type Converter, type Facts, toUnreadable } from '../../target/convert.js';
import type { Job } from './source.js';

/** A delayed job's score is its due time times this, plus its place within that millisecond. */
const SCORES_PER_MS = 0x1000;

/** An id can be used again once its job is gone, but hardly in the same millisecond. */
export function fingerprintOf(base: string, { id, timestamp }: Job): string {
  return digest(base, id, timestamp ?? '');
}

/** A job that has stalled too often waits with a deferred failure, and the worker that takes it fails it unrun. */
export function hasFailed(job: Job): boolean {
  return job.state === 'failed' || `${job.defa ?? ''}` !== '';
}

export function toArrival(converter: Converter, job: Job, fingerprint: string, queue: string | undefined): Arrival {
  const facts = factsOf(job, fingerprint);
  const name = converter.nameFor(toBytes(job.name ?? Buffer.alloc(0)));
  try {
    // As a BullMQ worker reads it. An exact reading would turn a large number into a BigInt.
    return converter.convert({ name, payload: parseJson(facts.original.toString()), queue }, facts);
  } catch (cause) {
    const reason = `BullMQ job ${JSON.stringify(`${job.name ?? ''}`)}: ${messageOf(cause)}`;
    return toUnreadable(facts, reason, 'KEELQ_UNREADABLE_JOB', queue);
  }
}

function factsOf(job: Job, fingerprint: string): Facts {
  const id = toId(toBytes(job.id));
  const priority = positive(job.priority);
  const failed = hasFailed(job);
  return {
    id,
    spareId: `${id.slice(0, LIMITS.idLength / 2).toWellFormed()}~${fingerprint.slice(0, 16)}`,
    // BullMQ reads a job without data as an empty object.
    original: job.data?.length ? job.data : Buffer.from('{}'),
    // BullMQ runs jobs without a priority first, then 1, 2 and so on. keelq runs the highest first.
    priority: priority && -Math.min(priority, LIMITS.priority),
    dueAt: job.state === 'delayed' && !failed ? dueAtOf(job) : undefined,
    attempts: positive(job.atm ?? job.attemptsMade),
    maxAttempts: positive((parseOrIgnore(job.opts) as { attempts?: unknown } | undefined)?.attempts),
    error: failed ? errorOf(job) : undefined,
    failedAt: job.state === 'failed' ? positive(job.finishedOn) : undefined,
  };
}

function dueAtOf({ score }: Job): number {
  return Math.min(Math.max(Math.floor(score / SCORES_PER_MS), 0), Date.now() + LIMITS.delayMs);
}

function errorOf(job: Job): StoredError {
  // Any other reason or stack trace that it has is from an earlier attempt.
  if (job.state !== 'failed') return toStoredError({ message: `${job.defa}` });
  const stacks = parseOrIgnore(job.stacktrace);
  const stack = Array.isArray(stacks) ? stacks.at(-1) : undefined;
  return toStoredError({ message: `${job.failedReason ?? 'The job had failed in BullMQ'}`, stack });
}

function positive(value: unknown): number | undefined {
  const number = Math.ceil(Number(`${value}`));
  return number > 0 ? Math.min(number, 1e13) : undefined;
}

/** BullMQ also runs a job whose stack trace it cannot read. */
function parseOrIgnore(json: Buffer | null): unknown {
  try {
    return JSON.parse(`${json}`);
  } catch {
    return undefined;
  }
}
