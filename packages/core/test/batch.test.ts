import { defineCommand, handleBatch, invokeHandler, runPending } from '@keelq/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { aborted, gate, range, setUp, until } from './setup.js';

const Job = defineCommand('job', { schema: z.number(), backoff: 60_000 });

function recording(options, run = () => {}) {
  const batches = [];
  const handler = handleBatch(Job, options, (items) => batches.push(items.map(({ payload }) => payload)) && run(items));
  return { batches, ...setUp([handler]) };
}

test('full batches go at once, past the default concurrency, and the rest after the wait', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const { bus, batches, ofType, counts } = recording({ maxSize: 40, maxWaitMs: 60_000 });
  await bus.dispatchMany(range(85).map(Job));
  const ended = vi.fn();
  void runPending(bus).then(ended);
  await until(async () => ofType('succeeded').length === 80 && (await counts()).running === 5);
  expect(batches).toHaveLength(2);
  vi.advanceTimersByTime(60_000);
  // Waiting in this way keeps the fake timers moving, and the worker has short ones of its own.
  const [outcomes] = await until(() => ended.mock.lastCall);
  expect(outcomes).toHaveLength(85);
  expect(batches.map(({ length }) => length)).toEqual([40, 40, 5]);
  expect(batches.flat()).toEqual(range(85));
});

test('a throw fails only the commands that were not decided', async () => {
  const { bus } = recording({ maxSize: 3, maxWaitMs: 60_000 }, ([first, second]) => {
    first.succeed(1);
    second.fail(new Error('own'));
    throw new Error('shared');
  });
  await bus.dispatchMany(range(3).map(Job));
  expect((await runPending(bus)).map(({ type, error }) => error?.message ?? type)).toEqual([
    'succeeded',
    'own',
    'shared',
  ]);
});

test('each command has its own result, and an invalid one never reaches the batch', async () => {
  const { bus, start, repository, batches, seen } = recording({ maxSize: 2, maxWaitMs: 60_000 }, (items) => {
    for (const { payload, succeed } of items) succeed(payload * 2);
  });
  await repository.store('bad', { name: 'job', payload: 'text' });
  await start();
  expect(await Promise.all([bus.request(Job(1)), bus.request(Job(2))])).toEqual([2, 4]);
  expect(await bus.execute(Job(3))).toBe(6);
  await seen('failed');
  expect(batches).toEqual([[1, 2], [3]]);
});

test.each([false, true])(
  'a command cancelled while it waits leaves its batch at once (invoke: %s)',
  async (invoked) => {
    const { bus, start, repository, batches, seen } = recording({ maxSize: 2, maxWaitMs: 60_000 });
    const worker = await start({ invoke: invoked ? (...run) => invokeHandler(bus, ...run) : undefined });
    const { id } = await bus.dispatch(Job(0));
    await until(() => worker.health().running === 1);
    await repository.inspector.apply('cancel', 'default', [id]);
    await seen('discarded');
    await bus.dispatchMany([Job(1), Job(2)]);
    await seen('succeeded', 2);
    expect(batches).toEqual([[1, 2]]);
  },
);

/** Four commands in one call, which decides the first and then waits on the signal of the second. */
async function interruptedBatch({ invoked, rethrows }) {
  const world = recording({ maxSize: 4, maxWaitMs: 60_000 }, async ([first, second]) => {
    if (!first.context.signal.aborted) first.succeed();
    await aborted(second.context.signal).catch((reason) => rethrows && Promise.reject(reason));
  });
  const { bus, start, batches } = world;
  const worker = await start({ invoke: invoked ? (...run) => invokeHandler(bus, ...run) : undefined });
  const ids = (await bus.dispatchMany(range(4).map(Job))).map(({ id }) => id);
  await until(() => batches.length === 1);
  const outcomes = () => ids.map((id) => world.events.find((event) => event.id === id && 'attempt' in event)?.type);
  return { ...world, worker, ids, outcomes };
}

test.each([false, true])(
  'a stop that ends a call early hands back what it did not decide (throws: %s)',
  async (rethrows) => {
    const { worker, outcomes, counts } = await interruptedBatch({ rethrows });
    await worker.stop({ graceMs: 0 });
    expect(outcomes()).toEqual(['succeeded', 'released', 'released', 'released']);
    expect((await counts()).ready).toBe(3);
  },
);

test.each([{}, { rethrows: true }, { invoked: true }])(
  "one command's cancel that ends a call early costs its neighbours no attempt (%j)",
  async (how) => {
    const { repository, ids, outcomes, seen, find } = await interruptedBatch(how);
    await repository.inspector.apply('cancel', 'default', [ids[1]]);
    await Promise.all([seen('succeeded'), seen('discarded'), seen('deferred', 2)]);
    expect(outcomes()).toEqual(['succeeded', 'discarded', 'deferred', 'deferred']);
    expect(await find(ids[3])).toMatchObject({ attempts: 0 });
  },
);

test('a timeout that ends a call early keeps the work that was declared done', async () => {
  const Brief = defineCommand('brief', { timeoutMs: 200, backoff: 60_000 });
  const handler = handleBatch(Brief, { maxSize: 3, maxWaitMs: 60_000 }, async (items) => {
    items[0].succeed();
    await Promise.allSettled(items.map(({ context }) => aborted(context.signal)));
  });
  const { bus } = setUp([handler]);
  await bus.dispatchMany(range(3).map(Brief));
  expect((await runPending(bus)).map(({ type }) => type)).toEqual(['succeeded', 'retrying', 'retrying']);
});

test('a call that looks at no signal finishes the neighbours of a cancelled command', async () => {
  const { open, opened } = gate();
  const { bus, start, repository, batches, seen } = recording({ maxSize: 3, maxWaitMs: 60_000 }, () => opened);
  await start();
  const [{ id }] = await bus.dispatchMany(range(3).map(Job));
  await until(() => batches.length === 1);
  await repository.inspector.apply('cancel', 'default', [id]);
  await new Promise(setImmediate);
  open();
  await Promise.all([seen('succeeded', 2), seen('discarded')]);
  expect(batches).toHaveLength(1);
});
