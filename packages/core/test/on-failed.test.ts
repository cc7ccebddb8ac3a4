import { defineCommand, handle, PermanentError } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { aborted, captureWarnings, gate, setUp, until } from './setup.js';

const Job = defineCommand('job', { maxAttempts: 2, backoff: 1 });
const fail = () => Promise.reject(new PermanentError('no'));

test("runs once, after the last attempt, with the schema's output and the error itself", async () => {
  const Parse = defineCommand('parse', { schema: z.string().transform(Number), maxAttempts: 2, backoff: 1 });
  const error = new Error('no');
  const onFailed = vi.fn();
  const bus = createTestBus({ handlers: [handle(Parse, (n) => n === 7 && Promise.reject(error), { onFailed })] });
  const [{ id }] = await bus.dispatchMany([Parse('7'), Parse('8')]);
  await bus.drain();
  expect(onFailed).not.toHaveBeenCalled();
  await bus.advance(1);
  expect(onFailed.mock.calls).toEqual([[7, error, expect.objectContaining({ id, attempt: 2 })]]);
  expect(await bus.status(Parse, id)).toMatchObject({ state: 'failed', attempts: 2, runs: [{}, {}] });
});

test('runs after a timeout, with a signal that is not aborted', async () => {
  const Slow = defineCommand('slow', { timeoutMs: 10, maxAttempts: 1 });
  const calls = [];
  const onFailed = (payload, error, { signal }) => calls.push([payload, error.code, signal.aborted]);
  const bus = createTestBus({ handlers: [handle(Slow, (_, { signal }) => aborted(signal), { onFailed })] });
  await bus.dispatch(Slow(1)).then(bus.drain);
  expect(calls).toEqual([[1, 'KEELQ_TIMEOUT', false]]);
});

test("its error and its log lines are stored beside the command's own error", async () => {
  function onFailed(_payload, _error, { log }) {
    log('marking the row');
    throw new Error('The database is down');
  }
  const bus = createTestBus({ handlers: [handle(Job, fail, { onFailed })] });
  await bus.dispatch(Job(), { id: 'a' }).then(bus.drain);
  expect(await bus.status(Job, 'a')).toMatchObject({
    state: 'failed',
    error: { message: 'no', onFailedError: { message: 'The database is down' } },
    logs: [{ message: 'marking the row' }],
  });
});

test('does not run for a cancel', async () => {
  const onFailed = vi.fn();
  const handler = vi.fn((_, { signal }) => aborted(signal));
  const { bus, start, seen } = setUp([handle(Job, handler, { onFailed })]);
  await start();
  await bus.dispatch(Job(), { id: 'a', maxAttempts: 1 });
  // Its state is `running` from the claim on, and a cancel before the start would abort no handler.
  await until(() => handler.mock.calls.length > 0);
  await bus.cancel(Job, 'a');
  await seen('discarded');
  expect(onFailed).not.toHaveBeenCalled();
});

test('stop waits for it', async () => {
  const { open, opened } = gate();
  const onFailed = vi.fn(() => opened);
  const { bus, start } = setUp([handle(Job, fail, { onFailed })]);
  const worker = await start();
  await bus.dispatch(Job(), { id: 'a' });
  await until(() => onFailed.mock.calls.length === 1);
  setTimeout(open, 30);
  await worker.stop();
  expect([(await bus.status(Job, 'a')).state, onFailed.mock.calls.length]).toEqual(['failed', 1]);
});

test.each(['is stopped without grace', 'loses its lease'])(
  'runs again, and the handler does not, when its worker %s',
  async (fate) => {
    captureWarnings();
    const run = vi.fn(fail);
    const errors = [];
    const onFailed = (_, error, { signal }) => errors.push(error.message) === 1 && aborted(signal);
    const { bus, start, repository } = setUp([handle(Job, run, { onFailed })]);
    const worker = await start();
    await bus.dispatch(Job(), { id: 'a' });
    await until(() => errors.length === 1);
    await (fate === 'loses its lease' ? repository.inspector.releaseWorker(worker.id) : worker.stop({ graceMs: 0 }));
    await start();
    await until(async () => (await bus.status(Job, 'a')).state === 'failed');
    const { attempts, error } = await bus.status(Job, 'a');
    expect([errors, run.mock.calls.length, attempts]).toEqual([['no', 'no'], 1, 1]);
    expect([error.message, error.onFailedError, error.final]).toEqual(['no', undefined, undefined]);
  },
);

test('is given up on after 30 seconds', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const called = gate();
  const onFailed = (_payload, _error, { signal }) => called.open() ?? aborted(signal);
  const bus = createTestBus({ handlers: [handle(Job, fail, { onFailed })] });
  const drained = bus.dispatch(Job(), { id: 'a' }).then(bus.drain);
  await called.opened;
  await vi.advanceTimersByTimeAsync(29_000);
  expect((await bus.status(Job, 'a')).state).toBe('running');
  await vi.advanceTimersByTimeAsync(2000);
  await drained;
  expect((await bus.status(Job, 'a')).error.onFailedError.code).toBe('KEELQ_TIMEOUT');
});
