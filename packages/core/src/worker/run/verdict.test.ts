import { expect, test } from 'vitest';
import { createCommandBus } from '../../bus/bus.js';
import { internalsOf } from '../../bus/internals.js';
import { defineCommand } from '../../command/definition.js';
import { handle } from '../../command/handler.js';
import { KeelqError, PermanentError, RetryLaterError } from '../../errors.js';
import { createMemoryRepository } from '../../memory/repository.js';
import { Job } from '../job.js';
import { afterReturn, afterThrow, corrupt, crashed, failedEarlier } from './verdict.js';

const context = { bus: internalsOf(createCommandBus({ repository: createMemoryRepository() })).config, workerId: 'w' };
const BOOM = new Error('boom');

/** A running job with three attempts, in the given situation. */
function jobWith({
  policy = {},
  followed = false,
  abort = undefined,
  looked = false,
  complete = false,
  ...claimed
} = {}) {
  const source = { queue: 'default', followed, toStorageTime: () => 7 };
  const job = new Job(source, { id: 'a', name: 'job', payload: '1', attempts: 0, crashes: 0, ...claimed });
  job.state.handler = handle(defineCommand('job', { backoff: (attempt) => attempt * 100, ...policy }), () => {});
  if (looked) void job.signal;
  if (abort) job.abort(new KeelqError(abort, 'Aborted'));
  return Object.assign(job, { maxAttempts: 3, complete });
}

test.each([
  ['that nobody follows', {}, { kind: 'done' }],
  ['whose result is awaited', { awaited: true }, { kind: 'succeeded', result: '42', run: { attempt: 1, worker: 'w' } }],
  ['that is kept', { policy: { keepCompleted: { count: 5 } } }, { result: '42', keep: { completed: { count: 5 } } }],
  [
    'that its producer keeps',
    { keep: { completed: { count: 2 } } },
    { result: '42', keep: { completed: { count: 2 } } },
  ],
  ['on a queue whose events are read', { followed: true }, { kind: 'succeeded', withheld: true }],
  ['with a journal', { journaled: true }, { kind: 'succeeded', withheld: true }],
  ['after a stop that it never saw', { abort: 'KEELQ_STOPPED' }, { kind: 'done' }],
  ['after a stop that it may have seen', { abort: 'KEELQ_STOPPED', looked: true }, { kind: 'release' }],
  ['that a batch declared done', { abort: 'KEELQ_STOPPED', looked: true, complete: true }, { kind: 'done' }],
  ['after its timeout', { abort: 'KEELQ_TIMEOUT' }, { kind: 'retry', error: { code: 'KEELQ_TIMEOUT' } }],
])('the return of a command %s', (_, situation, verdict) => {
  expect(afterReturn(jobWith(situation), 42, context)).toMatchObject(verdict);
});

test('a result that cannot be encoded is an error for its caller, on a command that succeeded', () => {
  const verdict = afterReturn(jobWith({ awaited: true }), new WeakMap(), context);
  expect(verdict).toMatchObject({ kind: 'succeeded', error: { message: expect.stringContaining('WeakMap') } });
  expect(verdict).not.toHaveProperty('result');
});

test.each([
  ['on the first attempt', {}, BOOM, { kind: 'retry', attempts: 1, delayMs: 100, run: { error: { message: 'boom' } } }],
  ['on the second', { attempts: 1 }, BOOM, { kind: 'retry', attempts: 2, delayMs: 200 }],
  ['on the last', { attempts: 2 }, BOOM, { kind: 'failed', attempts: 3, error: { message: 'boom' } }],
  ['of a permanent error', {}, new PermanentError('no'), { kind: 'failed', attempts: 1 }],
  ['with a negative backoff', { policy: { backoff: () => -5 } }, BOOM, { delayMs: 0 }],
  ['with a fractional backoff', { policy: { backoff: () => 0.2 } }, BOOM, { delayMs: 1 }],
  ['with an endless backoff', { policy: { backoff: () => 1 / 0 } }, BOOM, { delayMs: 100 * 365 * 86_400_000 }],
  [
    'that asks for later, on the last attempt',
    { attempts: 2, error: { message: 'earlier' } },
    new RetryLaterError(429, { pause: 'tenant' }),
    { kind: 'retry', attempts: 2, delayMs: 429, pause: 'tenant', error: { message: 'earlier' } },
  ],
  ['after a cancel', { abort: 'KEELQ_CANCELLED', attempts: 2 }, BOOM, { kind: 'release' }],
  ['after a lost lease', { abort: 'KEELQ_LEASE_LOST' }, new PermanentError('no'), { kind: 'release' }],
  [
    'after a timeout',
    { abort: 'KEELQ_TIMEOUT' },
    new RetryLaterError(1),
    { attempts: 1, error: { code: 'KEELQ_TIMEOUT' } },
  ],
])('a throw %s', (_, situation, thrown, verdict) => {
  expect(afterThrow(jobWith(situation), thrown, context)).toMatchObject(verdict);
});

test('a command that is failed without running uses no attempt', () => {
  const job = jobWith({ attempts: 1, crashes: 5, payload: '{secret' });
  const error = { name: 'Error', message: 'earlier', group: 'Error: earlier' };
  expect(crashed(job, context)).toMatchObject({ kind: 'failed', attempts: 1, error: { code: 'KEELQ_CRASHED' } });
  const resumed = failedEarlier(job, { ...error, final: true }, context);
  expect([resumed.attempts, resumed.error, resumed.thrown.message]).toEqual([1, error, 'earlier']);
  expect(corrupt(job).error.code).toBe('KEELQ_CORRUPT_COMMAND');
  expect(JSON.stringify(corrupt(job).error)).not.toContain('secret');
});
