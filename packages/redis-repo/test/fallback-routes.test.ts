import { join } from 'node:path';
import { createCommandBus, defineCommand, handle } from '@keelq/core';
import { freePort, tempDir, until } from '@keelq/testkit';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { idsParkedIn, Note, range, startRig, TRANSPORTS, watchWrites } from './fallback/rig.js';

const NOT_STORED = { code: 'KEELQ_DISPATCH_FAILED', outcome: 'not-stored' };

describe.concurrent.each(TRANSPORTS)('$over', ({ tls }) => {
  test('the receipt follows an outage: queue, database, queue', async (context) => {
    const rig = await startRig(context, { tls });
    const { bus, seen, recovered } = rig.producer();
    expect(await bus.dispatch(Note(0), { id: 'a' })).toEqual({ id: 'a', duplicate: false, route: 'queue' });
    expect(await rig.parked()).toEqual([]);
    rig.proxy.refuse();
    expect(await bus.dispatch(Note(1), { id: 'b' })).toEqual({ id: 'b', duplicate: false, route: 'database' });
    expect(await bus.dispatch(Note(9), { id: 'b' })).toEqual({ id: 'b', duplicate: false, route: 'database' });
    expect(await rig.parked()).toEqual(['b', 'b']);
    await rig.proxy.heal();
    await recovered();
    expect((await bus.dispatch(Note(2))).route).toBe('queue');
    await rig.work();
    expect(rig.payloads()).toEqual([0, 1, 2]);
    expect(await rig.parked()).toEqual([]);
    expect(seen('storage-down')).toMatchObject([{ error: { code: 'KEELQ_UNAVAILABLE' } }]);
    expect([...seen('replayed'), ...seen('storage-up')]).toEqual([
      { type: 'replayed', count: 2 },
      { type: 'storage-up' },
    ]);
    expect(seen('dispatched').map(({ route }) => route)).toEqual(['queue', 'database', 'database', 'queue']);
  });

  test('inline runs the handler with the same id and metadata, until the queue is back', async (context) => {
    const rig = await startRig(context, { tls });
    const middleware = [{ dispatch: ({ metadata }, next) => Object.assign(metadata, { tenant: 7n }) && next() }];
    rig.proxy.refuse();
    const { bus, recovered } = rig.producer({ fallback: 'inline', handlers: rig.handlers, middleware });
    const receipt = await bus.dispatch(Note(new Date(5)));
    expect(receipt).toEqual({ id: receipt.id, duplicate: false, route: 'inline' });
    expect(rig.runs).toEqual([{ id: receipt.id, payload: new Date(5), inline: true, metadata: { tenant: 7n } }]);
    await rig.proxy.heal();
    await recovered();
    expect((await bus.dispatch(Note('queued'))).route).toBe('queue');
    await rig.work();
    expect(rig.payloads()).toEqual([new Date(5), 'queued']);
  });

  test('an inline run after a lost reply is uncertain, and the stored copy alone is withdrawn', async (context) => {
    const rig = await startRig(context, { tls });
    const { bus, recovered } = rig.producer({ fallback: 'inline', handlers: rig.handlers });
    await bus.dispatch(Note('earlier'), { id: 'taken' });
    void rig.loseReply('in doubt');
    const receipts = await Promise.all([bus.dispatch(Note('in doubt')), bus.dispatch(Note('again'), { id: 'taken' })]);
    expect(receipts).toMatchObject(Array(2).fill({ route: 'inline', uncertain: true }));
    expect((await rig.queue.getPendingCommands()).size).toBe(2);
    await rig.proxy.heal();
    await recovered();
    await rig.work();
    expect(rig.payloads()).toEqual(['in doubt', 'again', 'earlier']);
  });

  test('a later command with the id of one that ran inline is not withdrawn', async (context) => {
    const rig = await startRig(context, { tls });
    const { bus, recovered } = rig.producer({ fallback: 'inline', handlers: rig.handlers });
    void rig.loseReply('in doubt');
    expect(await bus.dispatch(Note('in doubt'), { id: 'reused' })).toMatchObject({ uncertain: true });
    await rig.queue.markAsDone('reused');
    await rig.workerBus.dispatch(Note('later'), { id: 'reused' });
    await rig.proxy.heal();
    await recovered();
    await rig.work();
    expect(rig.payloads()).toEqual(['in doubt', 'later']);
  });

  test('a first write that landed and ran is not replayed', async (context) => {
    const rig = await startRig(context, { tls });
    const { bus, recovered } = rig.producer();
    void rig.loseReply('landed', rig.work);
    expect((await bus.dispatch(Note('landed'))).route).toBe('database');
    expect(rig.payloads()).toEqual(['landed']);
    await bus.dispatch(Note('parked'));
    await rig.proxy.heal();
    await recovered();
    await bus.dispatch(Note('queued'));
    await rig.work();
    expect(rig.payloads()).toEqual(['landed', 'parked', 'queued']);
  });

  test.for(['before', 'after'])(
    'a first copy that arrives %s the replay makes no second run',
    async (when, context) => {
      const rig = await startRig(context, { tls });
      const { bus, recovered } = rig.producer();
      await bus.dispatch(Note('first'));
      const held = rig.proxy.holdRequest('slow');
      // Open connections stay with the server, the held one too, and new ones fail.
      rig.proxy.retarget({ url: rig.server.url.replace(/\d+$/, String(await freePort())) });
      expect((await bus.dispatch(Note('slow'))).route).toBe('database');
      if (when === 'before') await (await held).release();
      await rig.work();
      expect(rig.payloads()).toEqual(when === 'before' ? ['first', 'slow'] : ['first']);
      rig.proxy.retarget(rig.server);
      await recovered();
      await rig.work();
      await (await held).release();
      await rig.work();
      expect(rig.payloads()).toEqual(['first', 'slow']);
    },
  );

  test('once an outage is known, a dispatch does not wait for the queue', async (context) => {
    const rig = await startRig(context, { tls });
    rig.proxy.refuse();
    const { bus, repository } = rig.producer({ handlers: rig.handlers });
    const writes = watchWrites(repository);
    for (const index of range(20)) await bus.dispatch(Note(index), index % 2 ? { fallback: 'inline' } : {});
    expect([writes.length, rig.runs.length, (await rig.parked()).length]).toEqual([1, 10, 10]);
  });
});

describe.concurrent('choosing a fallback', () => {
  test('there is none unless asked for; a dispatch overrides a definition, and that the bus', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const other = rig.openDatabase(join(tempDir(), 'other.db'));
    const Own = defineCommand('note', { fallback: other });
    const Never = defineCommand('note', { fallback: false });
    const { bus } = rig.producer({ handlers: rig.handlers });
    const { bus: bare } = rig.producer({ handlers: rig.handlers, fallback: undefined });
    const results = await Promise.all([
      bus.tryDispatch(Note(0), { id: 'bus' }),
      bus.tryDispatch(Own(1), { id: 'definition' }),
      bare.tryDispatch(Own(2), { id: 'bare' }),
      bus.tryDispatch(Own(3), { fallback: 'inline' }),
      bus.tryDispatch(Never(4)),
      bus.tryDispatch(Own(5), { fallback: false }),
      bare.tryDispatch(Note(6)),
    ]);
    expect(results.slice(0, 4).map(({ receipt }) => receipt.route)).toEqual([...Array(3).fill('database'), 'inline']);
    expect(results.slice(4)).toMatchObject(Array(3).fill({ ok: false, error: NOT_STORED }));
    expect(await rig.parked()).toEqual(['bus']);
    expect((await idsParkedIn(other)).sort()).toEqual(['bare', 'definition']);
    await rig.proxy.heal();
    await until(async () => (await rig.queue.getPendingCommands()).size === 3);
  });

  test('an invalid payload or option takes none', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const Strict = defineCommand('note', { schema: z.number() });
    const { bus } = rig.producer({ fallback: [rig.database, 'inline'], handlers: rig.handlers });
    await bus.dispatch(Strict(1), { id: 'valid' });
    const results = await Promise.all([
      bus.tryDispatch(Strict('one')),
      bus.tryDispatch(Note({ run() {} })),
      bus.tryDispatch(Note(1), { delayMs: -1 }),
      bus.tryDispatch(undefined),
    ]);
    expect(results.map(({ error }) => error.code.slice(6))).toEqual([
      'INVALID_PAYLOAD',
      'INVALID_PAYLOAD',
      'INVALID_OPTION',
      'INVALID_OPTION',
    ]);
    expect([await rig.parked(), rig.runs]).toEqual([['valid'], []]);
  });

  test('a delayed, ordered or debounced command, or one without a handler, is never run inline', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const { bus } = rig.producer({ fallback: 'inline', handlers: rig.handlers });
    const cases = [
      [Note(0), { delayMs: 1 }],
      [Note(1), { runAt: new Date(0) }],
      [Note(2), { orderingKey: 'k' }],
      [Note(4), { debounce: { key: 'k', waitMs: 1 } }],
      [{ name: 'unknown', payload: 3 }, {}],
    ];
    const sendAll = (extra) =>
      Promise.all(cases.map(([one, options]) => bus.tryDispatch(one, { ...options, ...extra })));
    expect(await sendAll({})).toMatchObject(Array(5).fill({ error: NOT_STORED }));
    expect(await sendAll({ fallback: ['inline', rig.database] })).toMatchObject(
      Array(5).fill({ receipt: { route: 'database' } }),
    );
    expect(rig.runs).toEqual([]);
  });

  test('a list is tried in order, and the error names every failure', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const broken = rig.openDatabase(tempDir());
    const handlers = [handle(Note, (payload) => (payload === 'fail' ? Promise.reject(new Error('boom')) : undefined))];
    const { bus } = rig.producer({ handlers });
    const routeOf = async (payload, fallback) => (await bus.dispatch(Note(payload), { fallback })).route;
    expect(await routeOf('ok', [rig.database, 'inline'])).toBe('database');
    expect(await routeOf('ok', [broken, rig.database, 'inline'])).toBe('database');
    expect(await routeOf('ok', [broken, 'inline'])).toBe('inline');
    expect(await routeOf('ok', ['inline', rig.database])).toBe('inline');
    expect(await routeOf('fail', ['inline', rig.database])).toBe('database');
    const error = await routeOf('fail', [broken, 'inline']).catch((thrown) => thrown);
    expect(error).toMatchObject({ ...NOT_STORED, message: expect.stringMatching(/cannot be used.*failed: boom$/) });
    await rig.proxy.heal();
    await until(async () => (await routeOf('ok', [broken, 'inline'])) === 'queue');
    await rig.replayed();
  });

  test('a stored copy stays when the inline run fails', async (context) => {
    const rig = await startRig(context);
    const handlers = [handle(Note, () => Promise.reject(new Error('boom')))];
    const { bus, recovered } = rig.producer({ fallback: 'inline', handlers });
    void rig.loseReply('in doubt');
    await expect(bus.dispatch(Note('in doubt'))).rejects.toMatchObject({ outcome: 'unknown' });
    await rig.proxy.heal();
    await recovered();
    await rig.work();
    expect(rig.payloads()).toEqual(['in doubt']);
  });

  test("the bus's own repository is refused, and a closed one takes no fallback", async (context) => {
    const rig = await startRig(context);
    expect(() => createCommandBus({ repository: rig.queue, fallback: rig.queue })).toThrow(/own repository/);
    rig.proxy.refuse();
    const { bus, repository } = rig.producer();
    await bus.dispatch(Note(0), { id: 'open' });
    await repository.close();
    await expect(bus.dispatch(Note(1))).rejects.toMatchObject({ cause: { code: 'KEELQ_CLOSED' } });
    expect(await rig.parked()).toEqual(['open']);
  });

  test('no more than maxWaiting dispatches wait for the database', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const { bus } = rig.producer({ maxWaiting: 10 });
    await bus.dispatch(Note(0));
    const results = await Promise.all(range(15).map((index) => bus.tryDispatch(Note(index))));
    expect(results.map(({ ok }) => ok)).toEqual(range(15).map((index) => index < 10));
    expect(results[10].error).toMatchObject({ ...NOT_STORED, message: expect.stringContaining('wait to be parked') });
  });

  test('a full server is one outage, which lasts until a write succeeds', async (context) => {
    const rig = await startRig(context);
    const { bus, repository, seen, recovered } = rig.producer({ handlers: rig.handlers });
    await bus.dispatch(Note(0));
    const warnings = [];
    const onWarning = ({ code, message }) => code === 'KEELQ_USING_FALLBACK' && warnings.push(message);
    process.on('warning', onWarning);
    context.onTestFinished(() => void process.off('warning', onWarning));
    await rig.server.call('CONFIG', 'SET', 'maxmemory', '1');
    expect((await bus.dispatch(Note('inline'), { fallback: 'inline' })).route).toBe('inline');
    for (const index of [1, 2]) expect((await bus.dispatch(Note(index))).route).toBe('database');
    const writes = watchWrites(repository);
    await until(() => writes.length >= 3);
    expect([seen('storage-down'), seen('storage-up')]).toMatchObject([[{ error: { code: 'KEELQ_STORAGE_FULL' } }], []]);
    expect(warnings.filter((message) => message.includes('maxmemory'))).toHaveLength(1);
    await rig.server.call('CONFIG', 'SET', 'maxmemory', '0');
    await recovered();
    await rig.work();
    expect(rig.payloads()).toEqual(['inline', 0, 1, 2]);
  });
});
