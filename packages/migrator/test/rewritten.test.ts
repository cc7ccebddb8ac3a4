import { migrate } from '@keelq/migrator';
import { startRedis } from '@keelq/testkit';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { drain, drainPayloads, json, open, range, seed, snapshot } from './backlog.js';

const server = await startRedis();
const { url } = server;
afterAll(() => server.close());
beforeEach(() => server.call('FLUSHALL'));

const write = (id, value = json(id)) => server.call('HSET', 'command:pending', `${id}`, value);
const ready = () => server.call('LRANGE', 'command:ready', '0', '-1');
const counts = async () => (await open(url).inspector.status('default')).counts;
const EMPTY = { ready: 0, running: 0, delayed: 0, blocked: 0, waiting: 0, failed: 0, completed: 0 };

/** A list too long for a script to search, in the order of its ids. */
async function fillQueue(count = 2600) {
  const repository = open(url);
  await Promise.all(range(count).map((n) => repository.store(`${n}`, { name: 'work', payload: n })));
  return repository;
}

test('a field that is written again after its take-over runs once', async () => {
  for (const _ of range(3)) {
    await write(1);
    expect(await migrate({ url })).toMatchObject({ moved: 1 });
  }
  expect(await ready()).toEqual(['1']);
  expect(await drainPayloads(url)).toEqual([1]);
});

test('fields written over commands anywhere in a long list keep their turns, and new ones join it', async () => {
  await fillQueue();
  const before = await ready();
  for (const n of [0, 599, 600, 1300, 2599, 2600]) await write(n);
  expect(await migrate({ url })).toMatchObject({ moved: 6 });
  expect(await ready()).toEqual([...before, '2600']);
  expect(await drainPayloads(url)).toEqual(range(2601));
});

test('the entry of a cancelled command is not taken for a turn', async () => {
  const { inspector } = await fillQueue();
  await inspector.apply('cancel', 'default', ['1300', '2599']);
  for (const _ of range(2)) {
    for (const n of [1300, 2599]) await write(n);
    await migrate({ url });
    expect(await counts()).toEqual({ ...EMPTY, ready: 2600 });
  }
  expect(await drainPayloads(url)).toEqual(range(2600));
});

test('a field written over a ranked, delayed or blocked command takes its place', async () => {
  const repository = open(url);
  const routes = [{ priority: 1 }, { orderingKey: 'k' }, { orderingKey: 'k' }, { runAt: Date.now() + 3_600_000 }];
  for (const [n, route] of routes.entries()) {
    await repository.store(`${n}`, { name: 'work', payload: 'x'.repeat(5000), ...route });
    await write(n);
  }
  expect(await migrate({ url })).toMatchObject({ moved: 4 });
  expect(await counts()).toEqual({ ...EMPTY, ready: 2, blocked: 1, delayed: 1 });
  expect(await server.call('EXISTS', 'command:heads')).toBe(0);
  expect(await repository.inspector.find('default', '3')).toMatchObject({ payload: 3, dueAt: routes[3].runAt });
  expect(await drainPayloads(url)).toEqual([0, 1, 2]);
});

test('a field that enters the list during the pass gets no second entry', async () => {
  const repository = await fillQueue(1100);
  const ids = range(1200, 1100);
  for (const n of ids.slice(0, 3))
    await repository.store(`${n}`, { name: 'work', payload: n, runAt: Date.now() + 3_600_000 });
  await server.call('HSET', 'command:pending', ...ids.flatMap((n) => [`${n}`, json(n)]));
  let decoded = 0;
  const decode = async () => {
    if (++decoded !== 600) return;
    await repository.inspector.apply('run-now', 'default', ['1100', '1101', '1102']);
    await Promise.all(range(600, 2300).map((n) => repository.store(`${n}`, { name: 'work', payload: n })));
  };
  await migrate({ url, decode });
  expect(await counts()).toEqual({ ...EMPTY, ready: 2900 });
});

test.each([false, true])('a field that a worker met first runs once (written yet again: %s)', async (again) => {
  await seed(server, [1]);
  await migrate({ url });
  await write(1);
  expect(await drain(url)).toEqual([]);
  if (again) await write(1);
  const preview = await migrate({ url, dryRun: true });
  const report = await migrate({ url });
  expect(report).toMatchObject({ moved: 1, skipped: Number(again), problems: [] });
  expect(preview).toEqual({ ...report, dryRun: true });
  expect(await drainPayloads(url)).toEqual([1]);
  expect(await migrate({ url })).toMatchObject({ moved: 0, skipped: 0 });
  expect(await counts()).toEqual(EMPTY);
  expect(await open(url).inspector.failureGroups('default')).toEqual([]);
});

test('a field that was unreadable at first finds the entry that it left', async () => {
  await fillQueue(1);
  await write(0, 'other encoding');
  expect(await migrate({ url })).toMatchObject({ unreadable: 1 });
  expect(await migrate({ url, decode: () => ({ name: 'work', payload: 7 }) })).toMatchObject({ moved: 1 });
  expect(await drainPayloads(url)).toEqual([7]);
});

test('a damaged record, and a value that nothing reads, stay failed as a worker left them', async () => {
  await fillQueue(2);
  await write(0, 'k1\tcut');
  await write(1, 'junk');
  await drain(url);
  const before = await snapshot(server);
  const decode = (_, { id }) => (id === '0' ? { name: 'work', payload: 0 } : undefined);
  expect(await migrate({ url, decode })).toMatchObject({ moved: 0, skipped: 0, unreadable: 0 });
  expect(await snapshot(server)).toEqual(before);
});
