import { setImmediate as nextTurn } from 'node:timers/promises';
import { createCommandBus, defineCodec, defineCommand, handle, PermanentError, StorageError } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { describe, expect, test, vi } from 'vitest';
import { aborted, captureWarnings, gate, overriding, range, setUp, until } from './setup.js';

const Export = defineCommand('export', { keepCompleted: { count: 100_000 }, backoff: 1000 });
const Unkept = defineCommand('unkept');
const GONE = { code: 'KEELQ_COMMAND_GONE' };

/** Reads a watch in the background. */
function follow(watch) {
  const statuses = [];
  const done = (async () => {
    for await (const status of watch) statuses.push(status);
    return statuses;
  })();
  done.catch(() => {});
  return { statuses, done, saw: (matches) => until(() => statuses.find(matches)) };
}

describe('status', () => {
  test('follows a command through its attempts, with logs, errors and times', async () => {
    const handler = handle(Export, (_, { attempt, log, createdAt }) => {
      log('attempt %d of a command from %d', attempt, createdAt);
      if (attempt === 1) throw Object.assign(new Error('busy'), { code: 'EBUSY' });
      return { url: new URL('https://example.com/1') };
    });
    const bus = createTestBus({ now: 5000, handlers: [handler] });
    const other = createCommandBus({ repository: bus.repository });
    const { id } = await bus.dispatch(Export());
    expect(await other.status(Export, id)).toMatchObject({ state: 'ready', attempts: 0, createdAt: 5000, steps: [] });
    await bus.drain();
    expect(await other.status(Export, id)).toMatchObject({ state: 'delayed', dueAt: 6000, error: { code: 'EBUSY' } });
    await bus.advance(1000);
    const status = await other.status(Export, id);
    expect(status).toMatchObject({
      state: 'succeeded',
      attempts: 2,
      finishedAt: 6000,
      error: undefined,
      logs: [1, 2].map((attempt) => ({ attempt, message: `attempt ${attempt} of a command from 5000` })),
      runs: [{ attempt: 1, error: { message: 'busy' }, worker: expect.any(String) }, { attempt: 2 }],
    });
    expect(status.result.url.href).toBe('https://example.com/1');
  });

  test('knows nothing of an id that never was, of another name, or of another queue unless told', async () => {
    const bus = createTestBus();
    await bus.dispatch(Export(), { id: 'a', queue: 'bulk' });
    expect([await bus.status(Export, 'b'), await bus.status(Export, 'a')]).toEqual([undefined, undefined]);
    expect(await bus.status(Unkept, 'a', { queue: 'bulk' })).toBeUndefined();
    expect(await bus.cancel(Unkept, 'a', { queue: 'bulk' })).toBe(false);
    expect(await bus.status(Export, 'a', { queue: 'bulk' })).toMatchObject({ state: 'ready', queue: 'bulk' });
  });

  test('keeps the last 100 log lines, each cut short, and the last 10 attempts', async () => {
    const handler = handle(Export, (_, { log }) => {
      for (const line of range(30)) log(line === 29 ? 'x'.repeat(5000) : `line ${line}`);
      throw new Error('no');
    });
    const bus = createTestBus({ handlers: [handler] });
    const { id } = await bus.dispatch(Export(), { maxAttempts: 12 });
    await bus.advance(60_000);
    const { state, attempts, logs, runs } = await bus.status(Export, id);
    expect([state, attempts, logs.length, logs.at(-1).attempt]).toEqual(['failed', 12, 100, 12]);
    expect(logs.at(-1).message.length).toBeLessThanOrEqual(1000);
    expect(runs.map(({ attempt }) => attempt)).toEqual(range(10).map((n) => n + 3));
  });

  test.each(['status', 'result', 'cancel', 'watch'])('%s refuses bad arguments by name', async (name) => {
    const bus = createTestBus();
    const call = (...given) => (name === 'watch' ? bus.watch(...given).next() : bus[name](...given));
    await expect(call('export', 'a')).rejects.toThrow('what defineCommand returns');
    await expect(call(Export, 7)).rejects.toThrow('id must be');
    await expect(call(Export, 'a', { queu: 'b' })).rejects.toThrow(`${name} has no option "queu"`);
  });
});

describe('result', () => {
  test("comes before and after the ending, with the bus's codecs", async () => {
    class Money {}
    const codecs = [defineCodec('Money', Money, { encode: () => 1, decode: () => new Money() })];
    const bus = createTestBus({ codecs, handlers: [handle(Export, () => new Money())] });
    const { id } = await bus.dispatch(Export());
    const before = bus.result(Export, id);
    await bus.drain();
    for (const result of [await before, await bus.result(Export, id), (await bus.status(Export, id)).result]) {
      expect(result).toBeInstanceOf(Money);
    }
  });

  test('is not missed, at whichever turn of the event loop it is asked for', async () => {
    const { bus, start } = setUp([handle(Export, (n) => nextTurn(n))]);
    await start();
    for (const n of range(20)) {
      const { id } = await bus.dispatch(Export(n));
      for (const _ of range(n)) await nextTurn();
      expect(await bus.result(Export, id)).toBe(n);
    }
  });

  test('serves ten thousand waiters that share a signal', async () => {
    const warnings = captureWarnings();
    const bus = createTestBus({ handlers: [handle(Export, (n) => n)] });
    const { signal } = new AbortController();
    const receipts = await bus.dispatchMany(range(1000).map(Export));
    const results = range(10_000).map((n) => bus.result(Export, receipts[n % 1000].id, { signal }));
    await bus.drain();
    expect(await Promise.all(results)).toEqual(range(10_000).map((n) => n % 1000));
    expect(warnings).toEqual([]);
  });

  test('ends with a definite error in every other case', async () => {
    const failing = handle(Export, () => Promise.reject(new PermanentError('Too large')));
    const bus = createTestBus({ handlers: [failing] });
    await bus.dispatch(Export(), { id: 'failed' });
    await bus.drain();
    for (const id of ['cancelled', 'pending']) await bus.dispatch(Export(), { id });
    const [cancelled, closed] = ['cancelled', 'pending'].map((id) => bus.result(Export, id).catch((error) => error));
    await bus.cancel(Export, 'cancelled');
    expect(await cancelled).toMatchObject({ ...GONE, message: expect.stringContaining('cancelled') });
    await expect(bus.result(Export, 'failed')).rejects.toMatchObject({ name: 'PermanentError', message: 'Too large' });
    await expect(bus.result(Export, 'never')).rejects.toMatchObject(GONE);
    await expect(bus.result(Unkept, 'pending')).rejects.toThrow('"unkept" keeps no result');
    const late = bus.result(Export, 'pending', { timeoutMs: 5 });
    await expect(late).rejects.toMatchObject({ code: 'KEELQ_REQUEST_TIMEOUT' });
    const impatient = bus.result(Export, 'pending', { signal: AbortSignal.timeout(5) });
    await expect(impatient).rejects.toMatchObject({ name: 'TimeoutError' });
    await bus.repository.close();
    expect((await closed).code).toBe('KEELQ_CLOSED');
  });

  test('that cannot be stored fails the caller, while the command has succeeded', async () => {
    const bus = createTestBus({ handlers: [handle(Export, () => ({ close() {} }))] });
    const { id } = await bus.dispatch(Export());
    await bus.drain();
    await expect(bus.result(Export, id)).rejects.toThrow('Invalid result for "export"');
    expect(await bus.status(Export, id)).toMatchObject({ state: 'succeeded', attempts: 1, result: undefined });
  });
});

describe('watch', () => {
  test.each([
    ['kept', Export],
    ['not kept', Unkept],
  ])('gives each change up to the last, of a command that is %s', async (_, Definition) => {
    const { open, opened } = gate();
    const handler = handle(Definition, (_, { progress, log }) => {
      progress(50);
      log('half way');
      return opened;
    });
    const { bus, start } = setUp([handler]);
    const { id } = await bus.dispatch(Definition());
    const { statuses, saw, done } = follow(bus.watch(Definition, id));
    await saw(({ state }) => state === 'ready');
    await start();
    await saw(({ state, progress, logs }) => state === 'running' && progress === 50 && logs.length === 1);
    open('the file');
    await done;
    expect(statuses.at(-1)).toMatchObject({ state: 'succeeded', result: 'the file', logs: [{ message: 'half way' }] });
    expect(statuses.filter(({ finishedAt }) => finishedAt !== undefined)).toHaveLength(1);
  });

  test('gives one status after the ending, and an error for what is not there', async () => {
    const bus = createTestBus({ handlers: [handle(Export, () => 1), handle(Unkept, () => 2)] });
    const [kept, unkept] = await bus.dispatchMany([Export(), Unkept()]);
    await bus.drain();
    expect(await follow(bus.watch(Export, kept.id)).done).toEqual([await bus.status(Export, kept.id)]);
    await expect(follow(bus.watch(Unkept, unkept.id)).done).rejects.toMatchObject(GONE);
    await bus.dispatch(Unkept(), { id: 'other' });
    await expect(follow(bus.watch(Export, 'other')).done).rejects.toMatchObject(GONE);
    await expect(Promise.all([bus.result(Export, 'other'), bus.drain()])).rejects.toMatchObject(GONE);
  });

  test('a reader that is slow still gets its own ending, although the id is in use again', async () => {
    const bus = createTestBus({ handlers: [handle(Unkept, (value) => value)] });
    await bus.dispatch(Unkept('first'), { id: 'a' });
    const watch = bus.watch(Unkept, 'a');
    await watch.next();
    await bus.advance(1);
    await bus.dispatch(Unkept('second'), { id: 'a' });
    expect(await follow(watch).done).toMatchObject([{ state: 'succeeded', result: 'first' }]);
  });

  test('a cancel aborts the handler and is the last status', async () => {
    const { open, opened } = gate();
    const handler = vi.fn((_, { signal }) => aborted(signal).finally(() => opened));
    const { bus, start } = setUp([handle(Export, handler)]);
    await start();
    const { id } = await bus.dispatch(Export());
    const { saw, done } = follow(bus.watch(Export, id));
    await saw(({ state }) => state === 'running');
    await until(() => handler.mock.calls.length > 0);
    expect(await bus.cancel(Export, id)).toBe(true);
    expect(await bus.status(Export, id)).toMatchObject({ state: 'running', cancelRequested: true });
    open();
    expect((await done).at(-1).state).toBe('cancelled');
    expect([(await bus.status(Export, id)).state, await bus.cancel(Export, id)]).toEqual(['cancelled', false]);
  });

  test('ends with an error on a timeout, an abort or a closed repository', async () => {
    const bus = createTestBus();
    const { id } = await bus.dispatch(Export());
    const [late, impatient, closed] = [{ timeoutMs: 5 }, { signal: AbortSignal.timeout(5) }, {}].map(
      (options) => follow(bus.watch(Export, id, options)).done,
    );
    await expect(late).rejects.toMatchObject({ code: 'KEELQ_REQUEST_TIMEOUT' });
    await expect(impatient).rejects.toMatchObject({ name: 'TimeoutError' });
    await bus.repository.close();
    await expect(closed).rejects.toMatchObject({ code: 'KEELQ_CLOSED' });
  });

  test('reads again after a read that an outage failed', async () => {
    const { bus, repository } = setUp();
    let reads = 0;
    const down = new StorageError('KEELQ_UNAVAILABLE', 'down');
    const find = (...given) => (++reads === 1 ? Promise.reject(down) : repository.inspector.find(...given));
    const flaky = setUp([], { repository: { ...repository, inspector: overriding(repository.inspector, { find }) } });
    const { id } = await bus.dispatch(Export());
    const watch = flaky.bus.watch(Export, id);
    expect([(await watch.next()).value.state, reads]).toEqual(['ready', 2]);
    await watch.return();
  });
});
