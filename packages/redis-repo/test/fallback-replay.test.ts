import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, createMemoryRepository } from '@keelq/core';
import { tempDir, until } from '@keelq/testkit';
import { describe, expect, test } from 'vitest';
import { Mail, Note, PATIENTLY, range, startRig, TRANSPORTS } from './fallback/rig.js';

const HOUR_MS = 3_600_000;

/** What a user would write over another database: no paging, and no order. */
function fiveMethods() {
  const commands = new Map();
  return {
    store: async (id, command) => void (commands.has(id) || commands.set(id, command)),
    getPendingCommands: async () => new Map([...commands].reverse()),
    findPendingCommand: async (id) => commands.get(id),
    markAsDone: async (id) => void commands.delete(id),
    markAsFailed: async (id) => void commands.delete(id),
  };
}

describe.concurrent.each(TRANSPORTS)('$over', ({ tls }) => {
  test('options, metadata and rich payloads come through a replay', async (context) => {
    const rig = await startRig(context, { tls });
    rig.proxy.refuse();
    const middleware = [{ dispatch: ({ metadata }, next) => Object.assign(metadata, { at: new Date(1) }) && next() }];
    const { bus, recovered } = rig.producer({ middleware });
    const rich = [new Date(0), 2n ** 70n, new Map([[1, new Set(['\0'])]]), Buffer.from('hi'), Number.NaN, [], {}];
    const runAt = Date.now() + 2 * HOUR_MS;
    await bus.dispatch(Note(rich), { id: 'rich', dedupeMs: HOUR_MS });
    await bus.dispatch(Note('urgent'), { priority: 5 });
    await bus.dispatch(Mail('later'), { id: 'later', runAt, orderingKey: 'k', priority: -1 });
    const before = Date.now();
    await bus.dispatch(Note('delayed'), { id: 'delayed', delayMs: HOUR_MS });
    await rig.proxy.heal();
    await recovered();
    await rig.work();
    expect(rig.runs).toMatchObject([
      { payload: 'urgent' },
      { id: 'rich', inline: false, metadata: { at: new Date(1) } },
    ]);
    expect(rig.runs[1].payload).toStrictEqual(rich);
    expect((await bus.dispatch(Note(0), { id: 'rich' })).duplicate).toBe(true);
    const { inspector } = rig.queue;
    expect(await inspector.find('mail', 'later')).toMatchObject({ dueAt: runAt, orderingKey: 'k', priority: -1 });
    const { dueAt, createdAt } = await inspector.find('default', 'delayed');
    expect(dueAt).toBeGreaterThanOrEqual(before + HOUR_MS - 1);
    // The time spent parked has been taken off.
    expect(dueAt - createdAt).toBeLessThan(HOUR_MS);
  });

  test('a restarted producer replays before it dispatches, and both exit by themselves', async (context) => {
    const rig = await startRig(context, { tls });
    rig.proxy.refuse();
    const options = { orderingKey: 'k' };
    const first = rig.spawn({ count: 5, options });
    expect([(await first.exited).code, first.stdout, first.stderr]).toEqual([0, '{"database":5}\n', '']);
    await rig.proxy.heal();
    const second = rig.spawn({ first: 5, count: 5, options });
    expect([(await second.exited).code, second.stderr]).toEqual([0, '']);
    // On a slow machine the second gives up waiting, and parks its commands too.
    if (second.stdout !== '{"queue":5}\n') rig.producer();
    await rig.replayed();
    await rig.work();
    expect(rig.payloads()).toEqual(range(10));
  });

  test('a producer killed in the middle of a replay, then two that share the file, move each once', async (context) => {
    const rig = await startRig(context, { tls });
    rig.proxy.refuse();
    const doomed = rig.spawn({ count: 1600, stay: true });
    await doomed.waitForOutput('{"database":1600}');
    const ids = await rig.parked();
    await rig.proxy.heal();
    // Its batch is stored by then, and still parked.
    await rig.proxy.cutReply(ids[999], { beforeCut: () => doomed.kill('SIGKILL') });
    await rig.work({ concurrency: 100 });
    expect(rig.payloads()).toContain(999);
    expect(await rig.parked()).toContain(ids[999]);
    rig.proxy.refuse();
    const heirs = [
      rig.spawn({ first: 1600, count: 100, stay: true }),
      rig.spawn({ first: 1700, count: 100, stay: true }),
    ];
    await Promise.all(heirs.map((heir) => heir.waitForOutput('{"database":100}')));
    await rig.proxy.heal();
    await rig.replayed();
    await rig.work({ concurrency: 100 });
    expect(rig.payloads().sort((a, b) => a - b)).toEqual(range(1800));
  });
});

describe.concurrent('a replay', () => {
  test.for([
    ['SQLite', (rig) => rig.openDatabase(join(tempDir(), 'parked.db'))],
    ['five-method', fiveMethods],
  ])('keeps the later of two debounced commands, though its %s database is first', async ([, open], context) => {
    const rig = await startRig(context);
    const debounce = { key: 'k', waitMs: HOUR_MS };
    const [older, newer] = [open(rig), open(rig)];
    rig.proxy.refuse();
    const stopped = rig.producer({ fallback: older });
    await stopped.bus.dispatch(Note('older'), { debounce });
    await stopped.repository.close();
    const running = rig.producer({ fallback: newer });
    await running.bus.dispatch(Note('newer'), { debounce });
    await rig.proxy.heal();
    await until(async () => (await newer.getPendingCommands()).size === 0, PATIENTLY);
    rig.producer({ fallback: older });
    await until(async () => (await older.getPendingCommands()).size === 0, PATIENTLY);
    expect([...(await rig.queue.getPendingCommands()).values()]).toMatchObject([{ payload: 'newer' }]);
  });

  test('leaves it to the queue to decide what is a duplicate, and which debounced command runs', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const { bus, recovered } = rig.producer();
    for (const command of [Note('first'), Mail('other queue'), Note('duplicate')])
      await bus.dispatch(command, { id: 'a' });
    for (const draft of range(3)) await bus.dispatch(Note(draft), { debounce: { key: 'k', waitMs: HOUR_MS } });
    await rig.proxy.heal();
    await recovered();
    await rig.work();
    expect(rig.payloads().sort()).toEqual(['first', 'other queue']);
    expect([...(await rig.queue.getPendingCommands()).values()]).toMatchObject([{ payload: 2 }]);
    expect(await rig.marks()).toEqual([]);
  });

  test('for a queue that Redis refuses holds up no other queue, also after a restart', async (context) => {
    const rig = await startRig(context);
    const allow = (...keys) => rig.server.call('ACL', 'SETUSER', 'default', 'resetkeys', ...keys);
    await allow('~command:[^{]*');
    const first = rig.producer();
    expect((await first.bus.dispatch(Mail('refused'))).route).toBe('database');
    expect((await first.bus.dispatch(Note(0))).route).toBe('queue');
    await first.repository.close();
    expect((await rig.producer().bus.dispatch(Note(1))).route).toBe('queue');
    await allow('~*');
    await rig.replayed();
    await rig.work();
    expect(rig.payloads().sort()).toEqual([0, 1, 'refused']);
  });

  test('by a later producer skips a write that landed and ran before the first one closed', async (context) => {
    const rig = await startRig(context);
    const first = rig.producer({ fallback: { ...fiveMethods(), store: rig.database.store } });
    void rig.loseReply('landed', rig.work);
    expect((await first.bus.dispatch(Note('landed'))).route).toBe('database');
    await rig.proxy.heal();
    await first.recovered();
    await first.bus.dispatch(Note('queued'));
    await first.repository.close();
    expect(await rig.parked()).toHaveLength(1);
    rig.producer();
    await rig.replayed();
    await rig.work();
    expect(rig.payloads()).toEqual(['landed', 'queued']);
  });

  test('keeps dispatch order across repositories of every kind, with given and generated ids', async (context) => {
    const rig = await startRig(context);
    rig.proxy.refuse();
    const fallbacks = [
      rig.database,
      fiveMethods(),
      createMemoryRepository(),
      rig.openDatabase(join(tempDir(), 'b.db')),
    ];
    const { bus, recovered } = rig.producer({ fallback: fallbacks });
    const optionsOf = (index) => ({ fallback: fallbacks[index % 4], id: index % 3 ? undefined : `id-${index}` });
    await Promise.all(range(600).map((index) => bus.dispatch(Note(index), optionsOf(index))));
    await rig.proxy.heal();
    await recovered();
    await rig.work({ concurrency: 100 });
    expect(rig.payloads()).toEqual(range(600));
    for (const fallback of fallbacks) expect((await fallback.getPendingCommands()).size).toBe(0);
  });

  test.for([
    ['SQLite', (rig) => rig.database],
    ['five methods', fiveMethods],
  ])('that is slow does not remove a newer command with the same id from %s', async ([, create], context) => {
    const rig = await startRig(context);
    const fallback = create(rig);
    rig.proxy.refuse();
    const { bus, repository } = rig.producer({ fallback });
    const { id } = await bus.dispatch(Note('old'));
    const old = await fallback.findPendingCommand(id);
    await repository.close();
    rig.producer({ fallback });
    await rig.proxy.heal();
    // Meanwhile another producer finishes the same replay, the command runs, and its id is parked again.
    await rig.proxy.cutReply('old', {
      async beforeCut() {
        await fallback.markAsDone(id);
        await rig.work();
        await fallback.store(id, { ...old, payload: 'new', parking: old.parking.replace('"token":"', '"token":"2') });
      },
    });
    await until(async () => !(await fallback.findPendingCommand(id)));
    await rig.work();
    expect(rig.payloads()).toEqual(['old', 'new']);
  });

  test('takes what was stored by hand each time, and sets a damaged command aside', async (context) => {
    const rig = await startRig(context);
    await rig.database.store('damaged', { name: 'note', payload: 0, parking: '{' });
    for (const payload of [1, 2]) {
      await rig.database.store('same', Note(payload));
      const { repository } = rig.producer();
      await rig.replayed();
      await repository.close();
      await rig.work();
    }
    expect(rig.payloads()).toEqual([1, 2]);
  });

  test('leaves alone the commands of a queue that serves as the fallback', async (context) => {
    const rig = await startRig(context);
    const fallback = createMemoryRepository();
    const { id } = await createCommandBus({ repository: fallback }).dispatch(Note('its own'));
    rig.proxy.refuse();
    const { bus, recovered } = rig.producer({ fallback });
    await bus.dispatch(Note('parked'));
    await rig.proxy.heal();
    await recovered();
    await rig.work();
    expect([rig.payloads(), [...(await fallback.getPendingCommands()).keys()]]).toEqual([['parked'], [id]]);
  });
});

// Apart from the rest, whose work on the same event loop would slow every step of these replays.
describe('under a steady producer, a replay', () => {
  test.concurrent('is not overtaken, while replies are lost', async (context) => {
    const rig = await startRig(context);
    const { bus, seen } = rig.producer();
    const receipts = [];
    const send = () => receipts.push(bus.dispatch(Note(receipts.length), { orderingKey: 'k' }));
    const timer = setInterval(send, 5);
    context.onTestFinished(() => clearInterval(timer));
    for (const outage of [1, 2]) {
      await rig.loseReply('note');
      await until(() => seen('storage-down').length === outage);
      await rig.proxy.heal();
      rig.proxy.cutEvery(3, 'note');
      await until(() => seen('storage-up').length === outage, PATIENTLY);
      await rig.proxy.heal();
    }
    clearInterval(timer);
    expect((await bus.dispatch(Mail('last'))).route).toBe('queue');
    await Promise.all(receipts);
    await rig.work({ queues: ['default'] });
    expect(rig.payloads()).toEqual(range(receipts.length));
  });

  test.concurrent('from a database too slow for the first wait still catches up', async (context) => {
    const rig = await startRig(context);
    const fallback = fiveMethods();
    rig.proxy.refuse();
    const { bus, recovered } = rig.producer({ fallback });
    const receipts = [await bus.dispatch(Note(0))];
    const { getPendingCommands } = fallback;
    fallback.getPendingCommands = () => sleep(1100).then(getPendingCommands);
    const timer = setInterval(() => receipts.push(bus.dispatch(Note(receipts.length))), 20);
    await rig.proxy.heal();
    await recovered().finally(() => clearInterval(timer));
    await Promise.all(receipts);
    await rig.work({ concurrency: 100 });
    expect(rig.payloads()).toEqual(range(receipts.length));
  });
});
