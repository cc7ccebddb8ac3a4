// Features in the pairs in which users combine them, and through deploys.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createCommandBus,
  defineCodec,
  defineCommand,
  defineSchedule,
  handle,
  handleBatch,
  startWorker,
} from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';
import { createSqliteRepository } from '@keelq/sql-repo';
import { type RedisServer, startPostgres, startProxy, startRedis, tempDir, until } from '@keelq/testkit';
import pg from 'pg';
import { afterAll, beforeAll, test } from 'vitest';
import { leftovers } from './model/leftovers.js';

const PATIENT = { timeoutMs: 40_000 };
const KEPT = { keepCompleted: { count: 100 }, maxAttempts: 1 };
const Parent = defineCommand('parent', KEPT);
const Child = defineCommand('child', KEPT);
const range = (length) => Array.from({ length }, (_, index) => index);
const debounced = (waitMs) => ({ debounce: { key: 'doc', waitMs } });

let redis: RedisServer;
let postgres: Awaited<ReturnType<typeof startPostgres>>;
let prefixes = 0;
beforeAll(async () => {
  [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
}, 60_000);
afterAll(() => Promise.all([redis.close(), postgres.close()]));

/** A test with a prefix of its own. Once its workers have stopped and its records are deleted, nothing may be left. */
function pair(name, body) {
  test.concurrent(name, async ({ expect, onTestFinished }) => {
    const prefix = `pair${prefixes++}`;
    const closers = [];
    onTestFinished(async () => {
      for (const close of closers.reverse()) await close();
    });
    const closing = (resource) => closers.push(() => resource.close()) && resource;
    const connect = (url = redis.url) => closing(createRedisRepository({ url, prefix }));
    const open = (options) => createCommandBus({ repository: connect(), ...options });
    const workers = [];
    async function work(handlers, options?, busOptions?) {
      workers.push(await startWorker(open({ handlers, ...busOptions }), options));
      return workers.at(-1);
    }
    const bus = open({});
    const { inspector } = connect();
    const reaches = (state, definition, id) =>
      until(async () => (await bus.status(definition, id))?.state === state, PATIENT);

    await body({ expect, bus, inspector, prefix, closing, connect, open, work, reaches });

    const isWorkersOwn = (key) => /:(workers|presence|leases|holdings|offers|declarations)$/.test(key);
    for (const state of ['failed', 'completed'] as const) {
      for await (const ids of inspector.select('default', state)) await inspector.apply('delete', 'default', ids);
    }
    const left = async () => Object.keys(await leftovers(redis, prefix));
    await expect.poll(async () => (await left()).filter((key) => !isWorkersOwn(key)), { timeout: 20_000 }).toEqual([]);
    await Promise.all(workers.map((worker) => worker.stop()));
    expect(await left()).toEqual([]);
  });
}

pair('trees keep to their tenants and limits through a rolling deploy', async ({ expect, bus, work }) => {
  const busyTenants = new Set();
  const runs = [];
  async function occupy({ tenant, id }) {
    runs.push(busyTenants.has(tenant) ? 'overlap' : id);
    busyTenants.add(tenant);
    await sleep(3);
    busyTenants.delete(tenant);
    return tenant;
  }
  const parent = handle(Parent, async (_, context) => {
    await context.step.run('first', () => occupy(context));
    await context.step.sleep('rest', 20);
    return context.step.callMany('all', range(3).map(Child));
  });
  const start = () =>
    work([parent, handle(Child, (_, context) => occupy(context))], {
      limits: { default: { perTenant: { concurrency: 1 } } },
    });
  const tenants = range(12).map((n) => `tenant ${n % 3}`);
  const results = Promise.all(tenants.map((tenant) => bus.request(Parent(), { tenant, ...PATIENT })));
  let worker = await start();
  for (const count of [5, 15, 30]) {
    await until(() => runs.length >= count, PATIENT);
    [worker] = await Promise.all([start(), worker.stop()]);
  }
  expect(await results).toEqual(tenants.map((tenant) => [tenant, tenant, tenant]));
  expect([runs.length, new Set(runs).size, runs.includes('overlap')]).toEqual([48, 48, false]);
});

pair('edits during a wait give one more run, after it', async ({ expect, bus, work, reaches }) => {
  const log = [];
  await work([
    handle(Parent, async (version, { step }) => {
      await step.run('start', () => log.push(`start ${version}`));
      if (version === 1) await step.waitFor('go');
      log.push(`end ${version}`);
    }),
  ]);
  const first = await bus.dispatch(Parent(1), debounced(0));
  await reaches('waiting', Parent, first.id);
  const [second] = await bus.dispatchMany([Parent(2), Parent(3)], debounced(0));
  await bus.notify(Parent, first.id, 'go');
  await bus.result(Parent, second.id, PATIENT);
  expect(log).toEqual(['start 1', 'end 1', 'start 3', 'end 3']);
});

pair('retrying all that failed runs no step of a child again', async ({ expect, bus, inspector, work, reaches }) => {
  let charges = 0;
  let broken = true;
  const child = handle(Child, async (_, { step }) => {
    await step.run('charge', () => ++charges);
    if (broken) throw new Error('broken');
    return charges;
  });
  await work([handle(Parent, (_, { step }) => step.call('pay', Child())), child]);
  await bus.dispatch(Parent(), { id: 'order' });
  await reaches('failed', Parent, 'order');
  broken = false;
  for await (const ids of inspector.select('default', 'failed')) await inspector.apply('retry', 'default', ids);
  expect([await bus.result(Parent, 'order', PATIENT), charges]).toEqual([1, 1]);
});

pair('an edit during a deploy does not take the place of an unfinished onFailed', async ({ expect, bus, work }) => {
  const hooks = [];
  const onFailed = (version, _, { signal }) => hooks.push(version) === 1 && sleep(60_000, 0, { signal });
  const handlers = [handle(Child, (version) => (version === 1 ? Promise.reject(new Error('no')) : 2), { onFailed })];
  const old = await work(handlers);
  await bus.dispatch(Child(1), debounced(0));
  await until(() => hooks.length === 1, PATIENT);
  await old.stop({ graceMs: 0 });
  const { id } = await bus.dispatch(Child(2), debounced(0));
  await work(handlers);
  expect([await bus.result(Child, id, PATIENT), hooks]).toEqual([2, [1, 1]]);
});

pair('one tick waits behind a tick that is suspended in a step', async ({ expect, bus, work, reaches }) => {
  await work([handle(Parent, (_, { step }) => step.waitFor('go'))]);
  await bus.schedules.upsert(defineSchedule('sync', Parent(), { cron: '0 0 29 2 *' }));
  const first = await bus.schedules.trigger('sync');
  await reaches('waiting', Parent, first.id);
  const second = await bus.schedules.trigger('sync');
  expect([second.duplicate, (await bus.schedules.trigger('sync')).duplicate]).toEqual([false, true]);
  for (const { id } of [first, second]) await bus.notify(Parent, id, 'go', id);
  expect(await bus.result(Parent, second.id, PATIENT)).toBe(second.id);
  await bus.schedules.remove('sync');
});

pair('a batch keeps tenants, logs and failure hooks apart', async ({ expect, bus, work }) => {
  const hooks = [];
  const sizes = [];
  function decide(items) {
    sizes.push(items.filter(({ context }) => context.tenant === 'a').length);
    for (const { payload, context, succeed, fail } of items) {
      context.log('item %d', payload);
      if (payload % 3 === 0) fail(new Error(`no ${payload}`));
      else succeed(payload);
    }
  }
  const onFailed = (_, error, { tenant }) => hooks.push(`${tenant}: ${error.message}`);
  await work([handleBatch(Child, { maxSize: 8, maxWaitMs: 20 }, decide, { onFailed })], {
    limits: { default: { perTenant: { concurrency: 2 } } },
  });
  await Promise.allSettled(range(8).map((n) => bus.request(Child(n), { id: `${n}`, tenant: 'ab'[n % 2], ...PATIENT })));
  expect(hooks.sort()).toEqual(['a: no 0', 'a: no 6', 'b: no 3']);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(2);
  expect(await bus.status(Child, '4')).toMatchObject({ result: 4, logs: [{ message: 'item 4' }] });
});

class Money {
  cents;
  constructor(cents) {
    this.cents = cents;
  }
}
const codecs = [defineCodec('Money', Money, { encode: ({ cents }) => cents, decode: (cents) => new Money(cents) })];

pair('a codec carries a value through a tick, steps, a notification and a watch', async ({ expect, open, work }) => {
  const bus = open({ codecs });
  const parent = handle(Parent, async (given, { step, tenant }) => [
    given,
    await step.run('run', () => new Money(2)),
    await step.waitFor('note'),
    await step.call('call', Child(new Money(4))),
    tenant,
  ]);
  await work([parent, handle(Child, (given) => given)], {}, { codecs });
  await bus.schedules.upsert(defineSchedule('pay', Parent(new Money(1)), { cron: '0 0 29 2 *', tenant: 'a' }));
  const { id } = await bus.schedules.trigger('pay');
  await bus.notify(Parent, id, 'note', new Money(3));
  let result: unknown;
  for await (const status of bus.watch(Parent, id, PATIENT)) result = status.result;
  expect(result).toStrictEqual([...[1, 2, 3, 4].map((cents) => new Money(cents)), 'a']);
  await bus.schedules.remove('pay');
});

for (const relay of [true, false]) {
  pair(
    `a committed command is known at once, with relay: ${relay}`,
    async ({ expect, prefix, closing, open, work }) => {
      const pool = new pg.Pool({ connectionString: postgres.url });
      closing({ close: () => pool.end() });
      const outbox = closing(createPostgresRepository({ pool, table: prefix, relay }));
      await outbox.setUp();
      const bus = open({ outbox });
      async function commit(commands, options) {
        const transaction = await pool.connect();
        await transaction.query('BEGIN');
        const receipts = await Promise.all(
          commands.map((command) => bus.dispatch(command, { ...options, transaction })),
        );
        await transaction.query('COMMIT').finally(() => transaction.release());
        return receipts[0].id;
      }
      const relayOptions = relay ? {} : { outbox: closing(createPostgresRepository({ pool, table: prefix })) };
      await work([handle(Child, (version) => version)], {}, relayOptions);

      expect(await bus.result(Child, await commit(range(3).map(Child), debounced(0)), PATIENT)).toBe(2);
      for (const n of range(2)) expect(await bus.result(Child, await commit([Child(n)], { id: 'x' }), PATIENT)).toBe(n);
      const later = await commit([Child()], { delayMs: 3_600_000 });
      for await (const { state } of bus.watch(Child, later, PATIENT)) {
        if (state === 'delayed') expect(await bus.cancel(Child, later)).toBe(true);
        else expect(state).toBe('cancelled');
      }
      await expect(bus.result(Child, 'never', PATIENT)).rejects.toMatchObject({ code: 'KEELQ_COMMAND_GONE' });
    },
  );
}

pair(
  'a burst that was parked gives its last result to a caller who waits',
  async ({ expect, closing, connect, work }) => {
    const proxy = closing(await startProxy(redis));
    const fallback = closing(createSqliteRepository({ path: join(tempDir(), 'parked.db') }));
    const bus = createCommandBus({ repository: connect(proxy.url), fallback });
    const ran = [];
    await work([handle(Child, (version) => ran.push(version) && version)]);
    await proxy.refuse();
    const receipts = await bus.dispatchMany(range(3).map(Child), debounced(0));
    expect(receipts[0].route).toBe('database');
    const result = bus.result(Child, receipts[0].id, PATIENT);
    await proxy.heal();
    expect([await result, ran]).toEqual([2, [2]]);
    await until(async () => (await fallback.parked.backlog()).count === 0, PATIENT);
  },
);
