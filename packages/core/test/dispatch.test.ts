import { createCommandBus, createMemoryRepository, defineCommand, handle, StorageError } from '@keelq/core';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { aborted, aroundWrites, captureWarnings, gate, range, setUp, until } from './setup.js';

const Job = defineCommand('job');
const Order = defineCommand('order', { schema: z.object({ items: z.array(z.object({ sku: z.string() })) }) });
const Slow = defineCommand('slow', { schema: z.number().refine(async (number) => number >= 0, 'is negative') });
const pending = async (repository) =>
  [...(await repository.getPendingCommands()).values()].map(({ payload }) => payload);
const down = (outcome) => new StorageError('KEELQ_UNAVAILABLE', 'down', { outcome });

describe('dispatch', () => {
  test('stores a command without needing a handler, and reports it without its payload', async () => {
    const { bus, repository, events } = setUp();
    const { id, ...receipt } = await bus.dispatch(Job({ to: 'ada' }));
    expect(receipt).toEqual({ duplicate: false, route: 'queue' });
    expect(await repository.findPendingCommand(id)).toStrictEqual({ name: 'job', payload: { to: 'ada' } });
    expect(events).toEqual([
      { type: 'dispatched', id, name: 'job', queue: 'default', route: 'queue', duplicate: false },
    ]);
  });

  test('stores its options, and the payload as it was at the call', async () => {
    const { bus, repository } = setUp();
    const payload = { n: 1 };
    const runAt = new Date(Date.now() + 60_000);
    const options = { priority: -2, orderingKey: 'k', dedupeMs: 5 };
    const sent = bus.dispatch(defineCommand('mail', { queue: 'mail' })(payload), { id: 'a', runAt, ...options });
    payload.n = 2;
    await sent;
    const expected = { name: 'mail', queue: 'mail', payload: { n: 1 }, runAt: runAt.getTime(), ...options };
    expect(await repository.findPendingCommand('a')).toEqual(expected);
  });

  test("refuses an invalid payload with the field's path, and stores nothing", async () => {
    const { bus, repository } = setUp();
    await expect(bus.dispatch(Order({ items: [{ sku: 'a' }, { sku: 1 }] }))).rejects.toMatchObject({
      code: 'KEELQ_INVALID_PAYLOAD',
      outcome: 'not-stored',
      message: expect.stringContaining('payload for "order": items[1].sku: '),
      issues: [{ path: 'items[1].sku' }],
    });
    await expect(bus.dispatch(Slow(-1))).rejects.toThrow('is negative');
    expect(await bus.tryDispatch(Job(() => {}))).toMatchObject({ ok: false, error: { code: 'KEELQ_INVALID_PAYLOAD' } });
    expect(await pending(repository)).toEqual([]);
  });

  test('takes any Standard Schema', async () => {
    const validate = () => ({ issues: [{ message: 'is odd', path: [{ key: 'a' }, 0] }] });
    const Custom = defineCommand('custom', { schema: { '~standard': { version: 1, vendor: 'test', validate } } });
    await expect(setUp().bus.dispatch(Custom(1))).rejects.toThrow('a[0]: is odd');
  });

  test("holds a command written by hand to its handler's definition", async () => {
    const { bus } = setUp([handle(Order, () => {})]);
    await expect(bus.dispatch({ name: 'order', payload: 1 })).rejects.toMatchObject({ code: 'KEELQ_INVALID_PAYLOAD' });
    expect(await bus.tryDispatch({ name: 'other', payload: 1 })).toMatchObject({ ok: true });
  });

  test('gathers the calls of one tick into bounded writes, and tells each its own outcome', async () => {
    const sizes = [];
    const repository = aroundWrites((commands, write) => sizes.push(commands.length) && write());
    const { bus } = setUp([], { repository });
    const receipts = await Promise.all(range(1100).map((n) => bus.dispatch(Job(n), { id: `${n % 1000}` })));
    expect(receipts.map(({ duplicate }) => duplicate)).toEqual(range(1100).map((n) => n >= 1000));
    await Promise.all(range(3).map(() => bus.dispatch(Job('x'.repeat(400_000)))));
    // A command with a chosen id weighs one and a half.
    expect(sizes).toEqual([334, 334, 334, 98, 2, 1]);
  });

  test.each(['not-stored', 'unknown'])('rejects with the id, the cause and the outcome %s', async (outcome) => {
    const { bus } = setUp([], { repository: aroundWrites(() => Promise.reject(down(outcome))) });
    const error = { code: 'KEELQ_DISPATCH_FAILED', id: 'a', outcome, cause: { code: 'KEELQ_UNAVAILABLE' } };
    await expect(bus.dispatch(Job(1), { id: 'a' })).rejects.toMatchObject(error);
  });

  test('writes for many waiting callers in two halves, in order, unless their commands are ordered or a list', async () => {
    const writes = [];
    const repository = aroundWrites(
      (commands, write) => writes.push(commands.map(({ payload }) => +payload)) && write(),
    );
    const { bus } = setUp([], { repository });
    await Promise.all(range(100).map((n) => bus.dispatch(Job(n))));
    expect(writes.splice(0)).toEqual([range(50), range(100).slice(50)]);
    await Promise.all(range(100).map((n) => bus.dispatch(Job(n), { orderingKey: 'k' })));
    await bus.dispatchMany(range(100).map(Job));
    expect(writes).toEqual([range(100), range(100)]);
  });

  test('keeps a list in one write when another dispatch passes it in a hook', async () => {
    const sizes = [];
    const { open, opened } = gate();
    const repository = aroundWrites((commands, write) => sizes.push(commands.length) && write());
    const middleware = [{ dispatch: ({ payload }, next) => (payload === 'other' ? next() : opened.then(next)) }];
    const { bus } = setUp([], { repository, middleware });
    const list = bus.dispatchMany(range(100).map(Job));
    await bus.dispatch(Job('other'));
    open();
    await list;
    expect(sizes).toEqual([1, 100]);
  });

  test('never stores an ordered command past one that failed', async () => {
    let writes = 0;
    const repository = aroundWrites((_, write) => (writes++ === 0 ? Promise.reject(down('not-stored')) : write()));
    const { bus } = setUp([], { repository });
    await Promise.all(range(1200).map((n) => bus.tryDispatch(Job(n), { orderingKey: 'k' })));
    expect(await pending(repository)).toEqual([]);
  });

  test('refuses at once past maxWaiting, and recovers', async () => {
    const { open, opened } = gate();
    const { bus } = setUp([], { repository: aroundWrites((_, write) => opened.then(write)), maxWaiting: 2 });
    const waiting = [bus.dispatch(Job(1)), bus.dispatch(Job(2))];
    await expect(bus.dispatch(Job(3))).rejects.toMatchObject({
      outcome: 'not-stored',
      cause: { code: 'KEELQ_OVERLOADED' },
    });
    open();
    await Promise.all(waiting);
    expect(await bus.dispatchMany(range(5).map(Job))).toHaveLength(5);
  });

  test('limits a payload to 16 MiB unless told otherwise', async () => {
    await expect(setUp().bus.dispatch(Job('x'.repeat(2 ** 24)))).rejects.toThrow('the limit is 16777216');
    await expect(setUp([], { maxPayloadBytes: 4 }).bus.dispatch(Job('abc'))).rejects.toThrow('the limit is 4');
  });

  test('works over the five methods alone', async () => {
    const { writer, work, ...repository } = createMemoryRepository();
    const bus = createCommandBus({ repository });
    const before = Date.now();
    expect(await bus.dispatch(Job(1), { id: 'a', delayMs: 5000 })).toMatchObject({ duplicate: false });
    expect(await bus.dispatch(Job(2), { id: 'a' })).toMatchObject({ duplicate: true });
    expect((await repository.findPendingCommand('a')).runAt).toBeGreaterThanOrEqual(before + 5000);
    await expect(bus.request(Job(1))).rejects.toThrow('must be a queue');
  });

  test('is not broken by a listener that throws, and warns once', async () => {
    const warnings = captureWarnings();
    const throwing = setUp([], { onEvent: () => JSON.parse('') });
    const rejecting = setUp([], { onEvent: async () => JSON.parse('') });
    for (const { bus } of [throwing, rejecting]) await bus.dispatchMany([Job(1), Job(2)]);
    await until(() => warnings.length >= 2);
    expect(warnings).toEqual(['KEELQ_LISTENER_FAILED', 'KEELQ_LISTENER_FAILED']);
  });
});

describe('dispatchMany', () => {
  test('stores any iterable in order, with shared and own options', async () => {
    const { bus, repository, find } = setUp();
    const own = { command: Job('own'), options: { id: 'own', priority: 2 } };
    const receipts = await bus.dispatchMany(new Set([own, Slow(1), ...range(5000).map(Job)]), { priority: 1 });
    expect(await pending(repository)).toEqual(['own', 1, ...range(5000)]);
    expect(receipts.map(({ id }) => id)).toEqual([...(await repository.getPendingCommands()).keys()]);
    expect([(await find('own')).priority, (await find(receipts[1].id)).priority]).toEqual([2, 1]);
    expect(await bus.dispatchMany([])).toEqual([]);
  });

  test.each([Order({}), Slow(-1), Job(Symbol('s')), null, { command: Job(1), options: { delayMs: -1 } }])(
    'checks everything before it stores anything (%#)',
    async (bad) => {
      const { bus, repository } = setUp();
      await expect(bus.dispatchMany([...range(4500).map(Job), bad])).rejects.toThrow('at index 4500');
      expect(await pending(repository)).toEqual([]);
    },
  );

  /** Resolves with the error of a long list, having checked that what it calls stored is what the repository holds. */
  async function failMidway(repository) {
    const error = await setUp([], { repository })
      .bus.dispatchMany(range(9000).map(Job))
      .catch((thrown) => thrown);
    const stored = error.commands.filter(({ outcome }) => outcome === 'stored').map(({ id }) => id);
    expect(stored).toEqual([...(await repository.getPendingCommands()).keys()]);
    return error;
  }

  test('says which commands were stored when it fails midway', async () => {
    const faults = { 4500: down('unknown') };
    const repository = aroundWrites(async ([{ payload }], write) =>
      faults[payload] ? Promise.reject(faults[payload]) : write(),
    );
    const error = await failMidway(repository);
    expect(error.message).toMatch(/^dispatchMany failed \(4500 stored, 4000 not stored, 500 unknown\): .*down$/);
    expect(error.commands[4500].outcome).toBe('unknown');
  });

  test('counts the batches that were stored behind one that failed', async () => {
    const faults = { 4500: down('unknown'), 5000: down('not-stored') };
    let lastWasSent: () => void;
    const allSent = new Promise<void>((resolve) => {
      lastWasSent = resolve;
    });
    const repository = aroundWrites(async ([{ payload }], write) => {
      if (payload === '7500') lastWasSent();
      return faults[payload] ? allSent.then(() => Promise.reject(faults[payload])) : write();
    });
    const error = await failMidway(repository);
    expect(error.message).toMatch(/^dispatchMany failed \(7000 stored, 1500 not stored, 500 unknown\): .*down$/);
  });
});

describe('execute', () => {
  test("runs the handler once on the schema's output, and stores nothing", async () => {
    const Parse = defineCommand('parse', { schema: z.string().transform(Number) });
    const { bus, repository, events } = setUp([handle(Parse, (n, { inline, attempt }) => [n, inline, attempt])]);
    expect(await bus.execute(Parse('7'))).toEqual([7, true, 1]);
    await expect(bus.execute(Parse(7))).rejects.toMatchObject({ code: 'KEELQ_INVALID_PAYLOAD' });
    await expect(bus.execute(Job(1))).rejects.toMatchObject({ code: 'KEELQ_NO_HANDLER' });
    expect(events).toMatchObject([{ type: 'succeeded', inline: true }]);
    expect(await pending(repository)).toEqual([]);
  });

  test("rejects with the handler's error, or on a timeout", async () => {
    const error = new Error('boom');
    const Short = defineCommand('short', { timeoutMs: 5 });
    const { bus, ofType } = setUp([
      handle(Job, () => Promise.reject(error)),
      handle(Short, (_, { signal }) => aborted(signal)),
    ]);
    await expect(bus.execute(Job(1))).rejects.toBe(error);
    await expect(bus.execute(Short(1))).rejects.toMatchObject({ code: 'KEELQ_TIMEOUT' });
    expect(ofType('failed')).toHaveLength(2);
  });
});
