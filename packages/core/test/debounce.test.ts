import { defineCommand, handle } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, test } from 'vitest';
import { gate, range, setUp, until } from './setup.js';

const Reindex = defineCommand('reindex', { backoff: 500, keepCompleted: { count: 100 } });

function indexer(work = () => {}) {
  const runs = [];
  const handler = handle(Reindex, (text) => runs.push([text, bus.now()]) && work(text));
  const bus = createTestBus({ now: 0, handlers: [handler] });
  const edit = (text, debounce = {}, options = {}) =>
    bus.dispatch(Reindex(text), { debounce: { key: 'doc', waitMs: 100, ...debounce }, ...options });
  return { bus, runs, edit };
}

test('the last payload wins, under the id of the first, and keys do not meet', async () => {
  const { bus, runs, edit } = indexer((text) => text);
  const { id } = await edit('a');
  const result = bus.result(Reindex, id);
  await edit('other', { key: 'other' });
  await bus.advance(99);
  expect(await edit('ab')).toMatchObject({ id, debounced: true, duplicate: false });
  await bus.advance(1000);
  expect(runs).toEqual([
    ['other', 100],
    ['ab', 199],
  ]);
  expect([await result, bus.dispatched(Reindex).at(-1).id]).toEqual(['ab', id]);
});

test('maxWaitMs bounds the postponement', async () => {
  const { bus, runs, edit } = indexer();
  for (const n of range(10)) await edit(n, { maxWaitMs: 250 }).then(() => bus.advance(60));
  expect(runs).toEqual([
    [4, 250],
    [9, 550],
  ]);
});

test('dispatches during a run give exactly one more run, after it', async () => {
  const { open, opened } = gate();
  const runs = [];
  const { bus, start, seen, counts } = setUp([handle(Reindex, (text) => runs.push(text) && opened)]);
  await Promise.all([start(), start()]);
  const edit = (text) => bus.dispatch(Reindex(text), { debounce: { key: 'doc', waitMs: 0 } });
  await edit('a');
  await until(() => runs.length === 1);
  for (const text of ['ab', 'abc']) await edit(text);
  expect([runs, await counts()]).toMatchObject([['a'], { running: 1, blocked: 1 }]);
  open();
  await seen('succeeded', 2);
  expect(runs).toEqual(['a', 'abc']);
});

test('an edit that comes while a retry waits takes its place', async () => {
  const { bus, runs, edit } = indexer((text) => text === 'a' && Promise.reject(new Error('no')));
  await edit('a').then(() => bus.advance(200));
  await edit('ab').then(() => bus.advance(10_000));
  expect(runs.map(([text]) => text)).toEqual(['a', 'ab']);
});

test("a key is its tenant's own", async () => {
  const { bus, runs, edit } = indexer();
  for (const tenant of ['acme', 'acme', 'zeta', undefined]) await edit(tenant, {}, { tenant });
  await bus.advance(100);
  expect(runs.map(([text]) => text).sort()).toEqual(['acme', 'zeta', undefined]);
});

test('after a cancel, the next edit starts afresh', async () => {
  const { bus, runs, edit } = indexer();
  const { id } = await edit('a');
  await bus.cancel(Reindex, id);
  expect((await edit('ab')).id).not.toBe(id);
  await bus.advance(100);
  expect(runs).toEqual([['ab', 100]]);
});

test.each([
  [{ key: '' }, {}, 'debounce.key'],
  [{ waitMs: -1 }, {}, 'debounce.waitMs'],
  [{ maxWaitMs: 99 }, {}, 'debounce.maxWaitMs'],
  [{ delay: 1 }, {}, 'no option "delay"'],
  [{}, { id: 'a' }, 'does not go with id'],
])('%j with %j is refused by name', async (debounce, options, message) => {
  await expect(indexer().edit('a', debounce, options)).rejects.toThrow(message);
});
