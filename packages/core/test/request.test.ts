import { defineCommand, handle, runPending, StorageError } from '@keelq/core';
import { expect, test } from 'vitest';
import { aroundWrites, gate, range, setUp, until } from './setup.js';

const Echo = defineCommand('echo');
const echo = handle(Echo, (value) => value);

test('many callers each get their own result, of any storable kind', async () => {
  const { bus, start } = setUp([echo]);
  await start();
  const values = [undefined, null, new Date(1), ...range(1200)];
  expect(await Promise.all(values.map((value) => bus.request(Echo(value))))).toEqual(values);
});

test.each([undefined, 'chosen'])(
  'a result that comes before the dispatch resolves is not missed (id: %s)',
  async (id) => {
    const repository = aroundWrites(async (_, write) => {
      const written = await write();
      await runPending(bus);
      return written;
    });
    const { bus } = setUp([echo], { repository });
    expect(await bus.request(Echo(1), { id })).toBe(1);
  },
);

test('callers that share an id share one run, and a later use of the id gets its own result', async () => {
  const { open, opened } = gate();
  const { bus, start, repository, ofType } = setUp([handle(Echo, (value) => opened.then(() => value))]);
  await start();
  const other = setUp([], { repository });
  const results = [bus, bus, other.bus].map((caller, index) => caller.request(Echo(index), { id: 'same' }));
  await other.seen('dispatched');
  open();
  expect(await Promise.all(results)).toEqual([0, 0, 0]);
  expect(ofType('succeeded')).toHaveLength(1);
  expect(await bus.request(Echo('new'), { id: 'same' })).toBe('new');
});

test('a request that joins a plain dispatch gets its result, whether that is waiting or running', async () => {
  const { open, opened } = gate();
  const { bus, start, seen, counts } = setUp([handle(Echo, (value) => opened.then(() => value))]);
  await start({ concurrency: 1 });
  for (const id of ['running', 'waiting']) await bus.dispatch(Echo(id), { id });
  await until(async () => (await counts()).running === 1);
  const results = ['running', 'waiting'].map((id) => bus.request(Echo('late'), { id }));
  await seen('dispatched', 4);
  open();
  expect(await Promise.all(results)).toEqual(['running', 'waiting']);
});

test('debounced requests all get the result of the last payload', async () => {
  const { bus, start, seen } = setUp([echo]);
  const results = range(3).map((n) => bus.request(Echo(n), { debounce: { key: 'a', waitMs: 1 } }));
  await seen('dispatched', 3).then(() => start());
  expect(await Promise.all(results)).toEqual([2, 2, 2]);
});

test('a request never gets the kept result of an earlier command with its id', async () => {
  const { bus, start } = setUp([echo], { keepCompleted: { count: 10 } });
  await start();
  for (const value of range(3)) expect(await bus.request(Echo(value), { id: 'a' })).toBe(value);
});

test('within a dedupe window, a request gets the kept result or is told that there is none', async () => {
  const options = { id: 'a', dedupeMs: 60_000 };
  const [keeping, forgetting] = [setUp([echo], { keepCompleted: { count: 10 } }), setUp([echo])];
  for (const { bus, start } of [keeping, forgetting]) await start().then(() => bus.request(Echo(1), options));
  expect(await keeping.bus.request(Echo(2), options)).toBe(1);
  await expect(forgetting.bus.request(Echo(2), options)).rejects.toMatchObject({ code: 'KEELQ_COMMAND_GONE' });
});

test('a timeout or an abort leaves the command to run', async () => {
  const { bus } = setUp([echo]);
  await expect(bus.request(Echo(1), { timeoutMs: 5 })).rejects.toMatchObject({ code: 'KEELQ_REQUEST_TIMEOUT' });
  await expect(bus.request(Echo(2), { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  await expect(bus.request(Echo(3), { signal: AbortSignal.abort('never sent') })).rejects.toBe('never sent');
  expect(await runPending(bus)).toMatchObject([{ type: 'succeeded' }, { type: 'succeeded' }]);
});

test('a result that cannot be stored fails the caller, and not the command', async () => {
  let runs = 0;
  const { bus, start, counts, seen } = setUp([handle(Echo, () => ({ runs: ++runs, close() {} }))]);
  await start();
  await expect(bus.request(Echo())).rejects.toThrow('Invalid result for "echo": close');
  await seen('succeeded');
  expect([runs, (await counts()).failed]).toEqual([1, 0]);
});

test.each([
  [{ timeoutMs: 0 }, 'timeoutMs'],
  [{ timeout: 5 }, '"timeout"'],
  [{ signal: {} }, 'signal'],
])('%j is refused by name', async (options, name) => {
  await expect(setUp().bus.request(Echo(), options)).rejects.toThrow(name);
});

test('rejects when the dispatch fails, and takes no fallback', async () => {
  const repository = aroundWrites(() => Promise.reject(new StorageError('KEELQ_UNAVAILABLE', 'down')));
  const { bus } = setUp([echo], { repository, fallback: 'inline' });
  await expect(bus.request(Echo(1))).rejects.toMatchObject({ code: 'KEELQ_DISPATCH_FAILED', outcome: 'not-stored' });
});

test('rejects when an operator fails the command, or the repository is closed', async () => {
  const { bus, repository, find } = setUp();
  const [marked, closed] = ['a', 'b'].map((id) => bus.request(Echo(1), { id }).catch((error) => error));
  await until(() => find('b'));
  await repository.markAsFailed('a', 'by hand');
  expect((await marked).message).toBe('by hand');
  await repository.close();
  expect((await closed).code).toBe('KEELQ_CLOSED');
});
