import type { StoredError } from '@keelq/core';
import { LIMITS, messageOf, toStoredError } from '@keelq/core/storage';
import { digest, toBytes, toId } from '../../bytes.js';
import { parseJson } from '../../decoders/json.js';
import { type Arrival, type Converter, type Facts, toUnreadable } from '../../target/convert.js';
import type { Job, System } from './source.js';

/** A delayed job's score is its due time times this, plus its place within that millisecond. */
const SCORES_PER_MS = 0x1000;

/** What Bull stores as the name of a job that was given none. */
const UNNAMED = '__default__';

/** Where a job comes from and where it goes. */
export interface Route {
  readonly system: System;
  /** The name of the BullMQ or Bull queue. */
  readonly source: string;
  /** The keelq queue, unless the handlers choose it. */
  readonly queue: string | undefined;
}

/** An id can be used again once its job is gone, but hardly in the same millisecond. */
export function fingerprintOf(base: string, { id, timestamp }: Job): string {
  return digest(base, id, timestamp ?? '');
}

/** A job that has stalled too often waits with a deferred failure, and the worker that takes it fails it unrun. */
export function hasFailed(job: Job): boolean {
  return job.state === 'failed' || `${job.defa ?? ''}` !== '';
}

/** Whether a worker would add a schedule's next job on taking this one. Bull marks such a job only in its options. */
export function continuesSchedule(job: Job): boolean {
  return !hasFailed(job) && Boolean(job.rjk || optionsOf(job)?.repeat);
}

export function toArrival(converter: Converter, job: Job, fingerprint: string, route: Route): Arrival {
  const { system, source, queue } = route;
  const facts = factsOf(job, fingerprint, system);
  const stored = toBytes(job.name ?? Buffer.alloc(0));
  // The unnamed jobs of two Bull queues are different work, so each is named after its queue.
  const name = converter.nameFor(stored, stored === UNNAMED ? source : stored);
  try {
    // As a BullMQ worker reads it. An exact reading would turn a large number into a BigInt.
    return converter.convert({ name, payload: parseJson(facts.original.toString()), queue }, facts);
  } catch (cause) {
    const reason = `BullMQ job ${JSON.stringify(`${job.name ?? ''}`)}: ${messageOf(cause)}`;
    return toUnreadable(facts, reason, 'KEELQ_UNREADABLE_JOB', queue);
  }
}

function factsOf(job: Job, fingerprint: string, system: System): Facts {
  const id = toId(toBytes(job.id));
  const failed = hasFailed(job);
  return {
    id,
    spareId: `${id.slice(0, LIMITS.idLength / 2).toWellFormed()}~${fingerprint.slice(0, 16)}`,
    // BullMQ reads a job without data as an empty object.
    original: job.data?.length ? job.data : Buffer.from('{}'),
    priority: priorityOf(job, system),
    dueAt: job.state === 'delayed' && !failed ? dueAtOf(job) : undefined,
    attempts: positive(job.atm ?? job.attemptsMade),
    maxAttempts: positive(optionsOf(job)?.attempts),
    error: failed ? errorOf(job) : undefined,
    failedAt: job.state === 'failed' ? positive(job.finishedOn) : undefined,
  };
}

/**
 * Both systems run priority 1 before 2, and keelq runs the highest first. Jobs without a priority, which have 0 in
 * keelq, run before all others in BullMQ and after all others in Bull.
 */
function priorityOf(job: Job, system: System): number | undefined {
  const priority = positive(job.priority);
  if (priority === undefined) return undefined;
  const rank = Math.min(priority, LIMITS.priority);
  return system === 'bull' ? LIMITS.priority + 1 - rank : -rank;
}

function optionsOf(job: Job): { attempts?: unknown; repeat?: unknown } | null | undefined {
  return parseOrIgnore(job.opts) as ReturnType<typeof optionsOf>;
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
