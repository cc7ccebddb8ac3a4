import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand } from '@keelq/core';
import { startNode, startPostgres, startProxy, startRedis, until } from '@keelq/testkit';
import pg from 'pg';
import { afterAll, describe, expect, test } from 'vitest';
import { QueueRelay } from '../../../core/src/relay/queue-relay.js';
import { sweepMarks } from '../../../core/src/relay/stale-marks.js';
import { Mail, Note, PATIENTLY, range, startRig } from './rig.js';

const HOUR_MS = 3_600_000;
const NO_RELAY = { database: { relay: false } };

const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
const servers = { postgres, redis };
afterAll(() => Promise.all([postgres.close(), redis.close()]));

/** Returns a list that gets the text of each statement from now on. */
function watchStatements(queryable) {
  const statements = [];
  const query = queryable.query.bind(queryable);
  queryable.query = (statement, ...rest) => statements.push(statement.text ?? statement) && query(statement, ...rest);
  return statements;
}

describe.concurrent('a dispatch in a transaction', () => {
  test('runs if that commits, and not if it is rolled back, also to a savepoint', async (context) => {
    const rig = await startRig(context, servers);
    const { bus, seen } = rig.producer();
    const lost = await rig.begin();
    await bus.dispatch(Note('rolled back'), { transaction: lost.client });
    await lost.rollBack();
    const receipt = await rig.committed(async (transaction) => {
      await transaction.query('SAVEPOINT s');
      await bus.dispatch(Note('undone'), { transaction });
      await transaction.query('ROLLBACK TO s');
      return bus.dispatch(Note('kept'), { transaction });
    });
    expect(await rig.relayAndRun()).toEqual(['kept']);
    expect(receipt).toEqual({ id: rig.runs[0].id, duplicate: false, route: 'database' });
    await until(async () => (await rig.marks()).length === 0);
    expect(seen('relayed')).toEqual([{ type: 'relayed', queue: 'default', count: 1 }]);
  });

  test('keeps its metadata, its payload and every option', async (context) => {
    const rig = await startRig(context, servers);
    const middleware = [{ dispatch: ({ metadata }, next) => Object.assign(metadata, { at: new Date(1) }) && next() }];
    const { bus } = rig.producer({ middleware, keepCompleted: { count: 10 } });
    const rich = [new Date(0), 2n ** 70n, "nul \0, half \ud800, '\\ $1 ? 😀", Buffer.from('hi')];
    const runAt = Date.now() + HOUR_MS;
    await rig.committed(async (transaction) => {
      const send = (command, options) => bus.dispatch(command, { transaction, ...options });
      await send(Note('urgent'), { priority: 5 });
      await send(Note(rich), { id: 'a\0', dedupeMs: HOUR_MS, tenant: 'acme', maxAttempts: 7 });
      await send(Note('duplicate'), { id: 'a\0' });
      await send(Note('elsewhere'), { id: 'a\0', queue: 'mail', runAt, orderingKey: 'k', priority: -1 });
      await send(Note('delayed'), { id: 'delayed', delayMs: HOUR_MS });
      for (const index of range(3)) await send(Note(`draft ${index}`), { debounce: { key: 'd', waitMs: HOUR_MS } });
    });
    expect(await rig.relayAndRun()).toStrictEqual(['urgent', rich]);
    expect(rig.runs[1]).toMatchObject({ id: 'a\0', tenant: 'acme', maxAttempts: 7, metadata: { at: new Date(1) } });
    expect(await bus.status(Note, 'a\0')).toMatchObject({ state: 'succeeded' });
    expect((await bus.dispatch(Note(0), { id: 'a\0' })).duplicate).toBe(true);
    expect(await rig.queue.inspector.find('mail', 'a\0')).toMatchObject({
      dueAt: runAt,
      orderingKey: 'k',
      priority: -1,
    });
    const { dueAt, createdAt } = await rig.queue.inspector.find('default', 'delayed');
    expect(dueAt).toBeGreaterThanOrEqual(runAt - 5);
    expect(dueAt - createdAt).toBeLessThanOrEqual(HOUR_MS);
    const waiting = [...(await rig.queue.getPendingCommands()).values()].map(({ payload }) => payload);
    expect(waiting.sort()).toEqual(['delayed', 'draft 2', 'elsewhere']);
  });

  test.for([
    ['without hooks', []],
    ['with a hook that waits', [{ dispatch: async (_, next) => (await null) ?? next() }]],
  ])('of a list is one statement, and keeps its order (%s)', async ([, middleware], context) => {
    const rig = await startRig(context, servers);
    const { bus } = rig.producer({ middleware });
    const statements = await rig.committed(async (transaction) => {
      const sent = watchStatements(transaction);
      await bus.dispatchMany(
        range(2500).map((index) => Note(index)),
        { transaction },
      );
      delete transaction.query;
      return sent;
    });
    expect(statements).toHaveLength(1);
    expect(await rig.relayAndRun({ concurrency: 100 })).toEqual(range(2500));
  });

  test('that commits late holds up no other, and is not skipped', async (context) => {
    const rig = await startRig(context, servers);
    const { bus } = rig.producer();
    const slow = await rig.begin();
    await bus.dispatch(Note('late'), { transaction: slow.client, id: 'same' });
    await rig.committed((transaction) => bus.dispatch(Note('early'), { transaction, id: 'same' }));
    expect(await rig.relayAndRun()).toEqual(['early']);
    await slow.commit();
    expect(await rig.relayAndRun()).toEqual(['early', 'late']);
  });

  test('is refused where it would not be part of one', async (context) => {
    const rig = await startRig(context, servers);
    const { bus } = rig.producer();
    const plain = createCommandBus({ repository: rig.queue });
    const { client, rollBack } = await rig.begin();
    await expect(bus.dispatch(Note(0), { transaction: rig.pool })).rejects.toThrow(/is a pool.*pool\.connect/);
    await expect(bus.dispatchMany([Note(0)], { transaction: rig.pool })).rejects.toThrow(/is a pool/);
    await expect(bus.dispatch(Note(0), { transaction: null })).rejects.toThrow(/must be a pg client/);
    await expect(bus.dispatch(Note(0), { transaction: { query() {} } })).rejects.toThrow(/fromDrizzle/);
    await expect(plain.dispatch(Note(0), { transaction: client })).rejects.toThrow(/needs a bus with an outbox/);
    await expect(bus.request(Note(0), { transaction: client })).rejects.toThrow(/transaction/);
    await expect(bus.dispatch(Note({ run() {} }), { transaction: client })).rejects.toThrow(/Invalid payload/);
    const overtaken = bus.tryDispatch(Note(0), { transaction: client });
    await client.query('ROLLBACK');
    expect((await overtaken).error).toMatchObject({
      outcome: 'not-stored',
      message: expect.stringMatching(/not in one/),
    });
    await rollBack();
    expect(await rig.relayAndRun()).toEqual([]);
    expect(() => createCommandBus({ repository: rig.queue, outbox: rig.pool })).toThrow(/outbox must be/);
  });

  test.for(['schema', 'hook'])(
    'that a slow %s holds up past its rollback does not join the next transaction on that connection',
    async (slow, context) => {
      const rig = await startRig(context, servers);
      let resume: (value?: unknown) => void;
      const held = new Promise((resolve) => (resume = resolve));
      const validate = (value) => (slow === 'schema' ? held.then(() => ({ value })) : { value });
      const Late = defineCommand('late', { schema: { '~standard': { version: 1, vendor: 'test', validate } } });
      const middleware = [{ dispatch: (_, next) => held.then(next) }];
      const { bus } = rig.producer({ database: { url: postgres.url, relay: false }, middleware });
      const first = await rig.begin();
      const late = Promise.allSettled([
        bus.dispatch(Late(0), { transaction: first.client }),
        bus.dispatchMany([Late(1), Late(2)], { transaction: first.client }),
      ]);
      await first.rollBack();
      const second = await rig.begin();
      resume();
      const outcomes = await late;
      await second.commit();
      expect(second.client).toBe(first.client);
      expect(outcomes.map(({ reason }) => reason?.message)).toEqual(Array(2).fill(expect.stringMatching(/has ended/)));
      expect(await rig.rowCount()).toBe(0);
    },
  );

  test('says how to make a missing table, and takes no fallback', async (context) => {
    const rig = await startRig(context, servers);
    const outbox = rig.open({ table: 'missing', relay: false });
    const bus = createCommandBus({ repository: rig.queue, outbox, fallback: rig.database });
    const sent = rig.committed((transaction) => bus.dispatch(Note(0), { transaction }));
    await expect(sent).rejects.toMatchObject({ outcome: 'not-stored', message: expect.stringContaining('setUp()') });
    expect(await rig.relayAndRun()).toEqual([]);
  });
});

describe.concurrent('the relay', () => {
  test('of four processes moves each row once, and keeps the order of each key', async (context) => {
    const rig = await startRig(context, servers);
    const producers = range(4).map(() => rig.producer({ database: { url: postgres.url } }));
    const produce = async (key) => {
      for (const index of range(60)) {
        const { bus } = producers[(index + key) % 4];
        await rig.committed((transaction) => bus.dispatch(Note([key, index]), { transaction, orderingKey: `k${key}` }));
      }
    };
    // A row that is sent twice shows only if its first copy has run by then.
    let producing = true;
    const working = (async () => {
      while (producing) await rig.relayAndRun();
    })();
    await Promise.all(range(4).map(produce));
    producing = false;
    await working;
    const ran = await rig.relayAndRun();
    for (const key of range(4)) expect(ran.filter(([one]) => one === key).map(([, index]) => index)).toEqual(range(60));
    await until(async () => (await rig.marks()).length === 0);
  });

  test('sends a row once however often its delete fails', async (context) => {
    const rig = await startRig(context, servers);
    await rig.pool.query(`
      CREATE SEQUENCE ${rig.table}_tries;
      CREATE FUNCTION ${rig.table}_refuse() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN PERFORM nextval('${rig.table}_tries'); RAISE 'no deleting'; END $$;
      CREATE TRIGGER refuse BEFORE DELETE ON ${rig.table} EXECUTE FUNCTION ${rig.table}_refuse()`);
    const { bus, seen } = rig.producer();
    const { id } = await rig.committed((transaction) => bus.dispatch(Note(0), { transaction }));
    await until(() => rig.queue.findPendingCommand(id));
    await rig.queue.markAsDone(id);
    const tries = async () =>
      Number((await rig.pool.query(`SELECT last_value FROM ${rig.table}_tries`)).rows[0].last_value);
    const before = await tries();
    await until(async () => (await tries()) >= before + 2, PATIENTLY);
    expect(await rig.marks()).toHaveLength(1);
    await rig.pool.query(`DROP TRIGGER refuse ON ${rig.table}`);
    expect(await rig.relayAndRun()).toEqual([]);
    await until(async () => (await rig.marks()).length === 0);
    expect(seen('relay-failed')).toMatchObject([{ queue: 'default', error: { code: 'KEELQ_STORAGE_REFUSED' } }]);
  });

  test('that wakes up with a row which another has since moved does not send it again', async (context) => {
    const rig = await startRig(context, servers);
    const proxy = await startProxy(redis);
    context.onTestFinished(() => proxy.close());
    const held = proxy.holdRequest('contested');
    const slow = rig.producer({ redisUrl: proxy.url });
    await rig.committed((transaction) => slow.bus.dispatch(Note('contested'), { transaction }));
    await held;
    rig.producer();
    expect(await rig.relayAndRun()).toEqual(['contested']);
    await until(async () => (await rig.marks()).length === 0);
    await (await held).release();
    await slow.bus.dispatch(Note('after'));
    expect(await rig.relayAndRun()).toEqual(['contested', 'after']);
  });

  test('has the marks forgotten that a dead one left', async (context) => {
    const rig = await startRig(context, servers);
    const doomed = rig.producer();
    doomed.repository.relay.forget = () => doomed.repository.close().then(() => Promise.reject(new Error('dead')));
    await rig.committed((transaction) => doomed.bus.dispatch(Note(0), { transaction }));
    expect([await rig.relayAndRun(), (await rig.marks()).length]).toEqual([[0], 1]);
    rig.producer();
    await until(async () => (await rig.marks()).length === 0 || sleep(200, false), PATIENTLY);
  });

  test("leaves alone the mark of a parked row in the same table, which a fallback's relay has yet to delete", async (context) => {
    const rig = await startRig(context, servers);
    const { parked } = rig.database;
    await rig.database.store('parked', Note(0));
    const undeletable = { name: () => parked.name(), read: (...request) => parked.read(...request) };
    const relay = new QueueRelay(rig.queue, 'default', { onMoved() {}, onSourceError() {} });
    await relay.pass([{ ...undeletable, remove: () => Promise.reject(new Error('no deleting')) }]);
    expect(await rig.queue.findPendingCommand('parked')).toMatchObject({ payload: 0 });
    await rig.queue.markAsDone('parked');
    await sweepMarks(rig.queue, rig.database.outbox);
    await relay.pass([parked]);
    expect(await rig.relayAndRun()).toEqual([]);
  });

  test('sets a damaged row aside, and tells how many rows wait and for how long', async (context) => {
    const rig = await startRig(context, servers);
    const { bus, outbox } = rig.producer(NO_RELAY);
    const [damaged] = await rig.committed((transaction) =>
      bus.dispatchMany([Note(0), Note(1), Mail(2)], { transaction }),
    );
    const update = `UPDATE ${rig.table} SET command = '{"name', created_at = now() - interval '1 hour' WHERE key = $1`;
    await rig.pool.query(update, [damaged.id]);
    const backlog = await outbox.outbox.backlog();
    expect([backlog.count, Math.floor(backlog.oldestMs / HOUR_MS), backlog.setAside]).toEqual([3, 1, 0]);
    expect(await outbox.parked.backlog()).toEqual({ count: 0, oldestMs: undefined, setAside: 0 });
    rig.producer();
    expect((await rig.relayAndRun()).sort()).toEqual([1, 2]);
    expect(await outbox.outbox.backlog()).toEqual({ count: 0, oldestMs: undefined, setAside: 1 });
  });

  test('is not held up by a queue that Redis refuses, or by a row that it cannot take', async (context) => {
    const small = await startRedis({ args: ['--proto-max-bulk-len', '1mb'] });
    context.onTestFinished(() => small.close());
    const rig = await startRig(context, { postgres, redis: small });
    await small.call('ACL', 'SETUSER', 'app', 'on', '>pw', '+@all', '&*', `~${rig.table}:[^{]*`);
    const { bus } = rig.producer({ redisUrl: small.url.replace('//', '//app:pw@') });
    const list = [
      { command: Mail('refused') },
      { command: Note('x'.repeat(1_100_000)), options: { orderingKey: 'k' } },
      { command: Note('behind it'), options: { orderingKey: 'k' } },
      { command: Note('free'), options: { id: 'free' } },
    ];
    await rig.committed((transaction) => bus.dispatchMany(list, { transaction }));
    await until(async () => (await rig.rowCount()) === 3, PATIENTLY);
    expect([...(await rig.queue.getPendingCommands()).keys()]).toEqual(['free']);
    await small.call('CONFIG', 'SET', 'proto-max-bulk-len', '10mb');
    await small.call('ACL', 'SETUSER', 'app', '~*');
    const ran = (await rig.relayAndRun()).map((payload) => payload.slice(0, 9));
    expect(ran.filter((payload) => payload !== 'refused')).toEqual(['free', 'xxxxxxxxx', 'behind it']);
    expect(ran).toHaveLength(4);
  });

  test('makes at most two queries a second when it is idle', async (context) => {
    const rig = await startRig(context, servers);
    const pool = new pg.Pool({ connectionString: postgres.url });
    const { bus, outbox } = rig.producer({ database: { pool }, fallback: true });
    context.onTestFinished(() => outbox.close().then(() => pool.end()));
    await rig.committed((transaction) => bus.dispatch(Note(0), { transaction }));
    await rig.relayAndRun();
    await sleep(2500);
    const startedAt = performance.now();
    const statements = watchStatements(pool);
    await sleep(5000);
    expect(statements.length).toBeGreaterThan(0);
    expect(statements.length).toBeLessThanOrEqual((2 * (performance.now() - startedAt)) / 1000);
  });

  test('hears of the rows of a process that does not relay', async (context) => {
    const rig = await startRig(context, servers);
    let hints = 0;
    rig.database.outbox.onHint(() => hints++);
    const { bus } = rig.producer(NO_RELAY);
    await until(() => rig.committed((transaction) => bus.dispatch(Note(0), { transaction })).then(() => hints > 0));
    expect((await rig.queue.getPendingCommands()).size).toBe(0);
  });

  test('rides out a crash of either server', async (context) => {
    const own = { postgres: await startPostgres(), redis: await startRedis({ appendOnly: 'always' }) };
    context.onTestFinished(() => Promise.all([own.postgres.close(), own.redis.close()]));
    const rig = await startRig(context, own);
    const { bus, seen } = rig.producer({ database: { url: own.postgres.url } });
    await own.redis.kill();
    await rig.committed((transaction) => bus.dispatch(Note('committed'), { transaction }));
    const open = await rig.begin();
    await bus.dispatch(Note('cut off'), { transaction: open.client });
    await own.postgres.kill();
    await expect(open.commit()).rejects.toThrow();
    await until(() => seen('relay-failed').some(({ queue }) => queue === undefined), PATIENTLY);
    await Promise.all([own.postgres.start(), own.redis.start()]);
    expect(await rig.relayAndRun()).toEqual(['committed']);
  });

  test('of a script moves its row, and then lets it end', async (context) => {
    const rig = await startRig(context, servers);
    const script = startNode(new URL('script.js', import.meta.url), { args: [postgres.url, redis.url, rig.table] });
    expect([(await script.exited).code, script.stderr]).toEqual([0, '']);
    expect(await rig.relayAndRun()).toEqual(['from a script']);
  });
});

test.concurrent('as a fallback it parks one id for two queues, and replays in order', async (context) => {
  const rig = await startRig(context, servers);
  const proxy = await startProxy(redis);
  context.onTestFinished(() => proxy.close());
  proxy.refuse();
  const { bus, outbox, seen } = rig.producer({ redisUrl: proxy.url, fallback: true });
  const Ship = defineCommand('mail', { queue: 'mail' });
  const receipts = await bus.dispatchMany(
    range(700).map((index) => ({ command: Note(index), options: { id: `${index}` } })),
  );
  receipts.push(await bus.dispatch(Ship('shipped'), { id: '0' }));
  expect(new Set(receipts.map(({ route }) => route))).toEqual(new Set(['database']));
  expect(await outbox.parked.backlog()).toMatchObject({ count: 701, oldestMs: expect.any(Number) });
  await proxy.heal();
  await until(() => seen('storage-up').length > 0, PATIENTLY);
  expect(await rig.relayAndRun({ queues: ['default'], concurrency: 100 })).toEqual(range(700));
  expect((await rig.relayAndRun()).slice(700)).toEqual(['shipped']);
  expect(await rig.marks()).toEqual([]);
});
