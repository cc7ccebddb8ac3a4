import { once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, defineSchedule, handle, PermanentError, RetryLaterError } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe } from 'vitest';
import { loseReplies, range, sorted, test } from '../fleet.js';

const Job = defineCommand('job', { backoff: 1 });
const YEARLY = { cron: '@yearly' };
const Kept = defineCommand('kept', { backoff: 1, keepCompleted: { count: 100_000 } });

describe.concurrent('results', () => {
  test('a result and a last status arrive although they came while the caller was cut off', async ({
    fleet,
    expect,
  }) => {
    const [kept, unkept] = await fleet.bus.dispatchMany([Kept(1), Job(2)]);
    const result = fleet.bus.result(Kept, kept.id);
    const requested = fleet.bus.request(Job(3));
    const watch = fleet.bus.watch(Job, unkept.id);
    await watch.next();
    await until(async () => (await fleet.status()).counts.ready === 3);
    fleet.proxy.refuse();
    await fleet.start(
      [Kept, Job].map((definition) => handle(definition, (n) => n * 10)),
      {},
      'direct',
    );
    await fleet.seen('succeeded', 3);
    await fleet.proxy.heal();
    expect([await result, await requested]).toEqual([10, 30]);
    expect((await watch.next()).value).toMatchObject({ state: 'succeeded', result: 20 });
    await watch.return();
  });

  test('ten thousand waiters share a connection', async ({ fleet, expect }) => {
    const receipts = await fleet.bus.dispatchMany(range(10_000).map(Kept));
    const before = fleet.proxy.connections;
    const results = Promise.all(receipts.map(({ id }) => fleet.bus.result(Kept, id, { timeoutMs: 120_000 })));
    await fleet.start([handle(Kept, (n) => n)], {}, 'direct');
    expect(await results).toEqual(range(10_000));
    expect(fleet.proxy.connections - before).toBeLessThanOrEqual(1);
  });

  test('requests each get their own result while replies are lost', async ({ fleet, expect }) => {
    const runs = [];
    await fleet.start([handle(Job, (n) => runs.push(n) && n)]);
    fleet.proxy.cutEvery(9);
    for (const n of range(25)) expect(await fleet.bus.request(Job(n), { id: 'same' })).toBe(n);
    expect([runs, fleet.proxy.cuts > 2]).toEqual([range(25), true]);
  });

  test('log lines, attempts and onFailed count once while replies are lost', async ({ fleet, expect }) => {
    let hooks = 0;
    const run = (_, { log, attempt }) => log(`line ${attempt}`) ?? Promise.reject(new Error(`error ${attempt}`));
    await fleet.start([handle(Kept, run, { onFailed: () => hooks++ })]);
    const lost = loseReplies(fleet, 'line 1', 'error 2', 'error 3');
    await fleet.bus.dispatch(Kept(), { id: 'a' });
    await Promise.all([lost, fleet.seen('failed')]);
    const { logs, runs } = await fleet.bus.status(Kept, 'a');
    expect(logs.map(({ message }) => message)).toEqual(['line 1', 'line 2', 'line 3']);
    expect([runs.map(({ error }) => error.message), hooks]).toEqual([['error 1', 'error 2', 'error 3'], 1]);
  });

  test('events resume after a cut, with none lost or repeated', async ({ fleet, expect }) => {
    const events = fleet.bus.events();
    await events.open();
    await fleet.start([handle(Job, () => {})], { concurrency: 1 }, 'direct');
    const send = (from) =>
      fleet.direct.dispatchMany(range(50).map((n) => ({ command: Job(), options: { id: `${from + n}` } })));
    await send(0);
    const ids = [];
    for await (const { id } of events) {
      if (ids.push(Number(id)) === 100) break;
      if (ids.length !== 50) continue;
      fleet.proxy.refuse();
      await send(50);
      await fleet.seen('succeeded', 100);
      await fleet.proxy.heal();
    }
    expect(ids).toEqual(range(100));
  });

  test('events are stored only for a reader, and one that is slow is told what it missed', async ({
    fleet,
    expect,
  }) => {
    await fleet.start([handle(Job, () => {})], { concurrency: 100 }, 'direct');
    await fleet.direct.dispatch(Job(), { id: 'needle' });
    await fleet.seen('succeeded');
    expect(await fleet.keysHolding('needle', { expiring: true })).toEqual([]);
    const events = fleet.direct.events();
    await events.open();
    await fleet.direct.dispatchMany(range(13_000).map(Job));
    await fleet.seen('succeeded', 13_001);
    let [read, missed] = [0, 0];
    await fleet.direct.dispatch(Job(), { id: 'last' });
    for await (const event of events) {
      if (event.id === 'last') break;
      if (event.type === 'missed') missed += event.count;
      else read += 1;
    }
    expect([read + missed, missed > 0]).toEqual([13_000, true]);
  });

  test('expired records leave the server although nothing else finishes', async ({ fleet, expect }) => {
    const Brief = defineCommand('brief', { keepCompleted: { ageMs: 300 }, keepFailed: { ageMs: 300 } });
    await fleet.start([handle(Brief, (n, { log }) => log(n) ?? (n % 2 ? Promise.reject(new PermanentError()) : n))]);
    await fleet.bus.dispatchMany(range(1200).map((n) => ({ command: Brief(n), options: { id: `needle-${n}` } })));
    await Promise.all([fleet.seen('succeeded', 600), fleet.seen('failed', 600)]);
    await until(async () => (await fleet.keysHolding('needle-')).length === 0);
    expect((await fleet.status()).counts).toMatchObject({ completed: 0, failed: 0 });
  });

  test('a dispatch whose reply is lost still says that it replaced a failed command', async ({ fleet, expect }) => {
    await fleet.start([handle(Kept, (text) => text ?? Promise.reject(new PermanentError()))]);
    await fleet.bus.dispatch(Kept(), { id: 'sync' });
    await fleet.seen('failed');
    const [, receipt] = await Promise.all([
      loseReplies(fleet, 'again'),
      fleet.bus.dispatch(Kept('again'), { id: 'sync' }),
    ]);
    expect([receipt, await fleet.bus.result(Kept, 'sync')]).toMatchObject([{ replacedFailed: true }, 'again']);
  });
});

describe.concurrent('debounce', () => {
  test('a write that is repeated after a lost reply does not undo a later edit', async ({ fleet, expect }) => {
    const debounce = { key: 'doc', waitMs: 60_000 };
    const { id } = await fleet.bus.dispatch(Job('first'), { debounce });
    const lost = fleet.proxy.cutReply('second', { beforeCut: () => fleet.direct.dispatch(Job('third'), { debounce }) });
    expect(await fleet.bus.dispatch(Job('second'), { debounce })).toMatchObject({ id, debounced: true });
    await lost;
    expect([(await fleet.inspector.find('default', id)).payload, (await fleet.status()).counts.delayed]).toEqual([
      'third',
      1,
    ]);
  });

  test('debounced requests get the result of the last payload, although they were cut off', async ({
    fleet,
    expect,
  }) => {
    const results = range(3).map((n) => fleet.bus.request(Job(n), { debounce: { key: 'doc', waitMs: 1 } }));
    // The answer to a later write shows that theirs has been answered.
    await fleet.bus.dispatch(Job(), { debounce: { key: 'other', waitMs: 60_000 } });
    fleet.proxy.refuse();
    await fleet.start([handle(Job, (n) => n)], {}, 'direct');
    await fleet.seen('succeeded').then(() => fleet.proxy.heal());
    expect(await Promise.all(results)).toEqual([2, 2, 2]);
  });

  test('runs of a key never overlap, and the last edit is the last run', async ({ fleet, expect }) => {
    const runs = [];
    let [running, most] = [0, 0];
    const handler = handle(Job, async (n, { attempt }) => {
      most = Math.max(most, ++running);
      await sleep(10);
      running -= 1;
      if (n % 5 === 0 && attempt === 1) throw new Error('Once more');
      runs.push(n);
    });
    await Promise.all(range(2).map(() => fleet.start([handler])));
    fleet.proxy.cutEvery(25);
    for (const n of range(61)) {
      await fleet.bus.dispatch(Job(n), { debounce: { key: 'doc', waitMs: 4, maxWaitMs: 10 } });
      await sleep(n % 7);
    }
    await fleet.drained();
    expect([most, runs.at(-1), runs]).toEqual([1, 60, sorted([...new Set(runs)])]);
  });
});

describe.concurrent('tenants', () => {
  test('each keeps its order and its cap across workers, and leaves nothing behind', async ({ fleet, expect }) => {
    const tenants = range(4).map((n) => ({ name: `needle-${n}`, running: 0, most: 0, runs: [] }));
    const handler = handle(Job, async (n, { tenant }) => {
      const own = tenants.find(({ name }) => name === tenant);
      own.most = Math.max(own.most, ++own.running);
      own.runs.push(n);
      await nextTurn();
      own.running -= 1;
    });
    const limits = { default: { perTenant: { concurrency: 1 } } };
    await Promise.all(range(3).map(() => fleet.start([handler], { limits })));
    fleet.proxy.cutEvery(20);
    for (const { name } of tenants) await fleet.direct.dispatchMany(range(30).map(Job), { tenant: name });
    await fleet.seen('succeeded', 120);
    expect(tenants.map(({ most, runs }) => [most, runs])).toEqual(tenants.map(() => [1, range(30)]));
    expect(await fleet.keysHolding('needle-')).toEqual([]);
  });

  test('one that is held back costs no calls, and its pause ends by itself', async ({ fleet, expect }) => {
    const starts = [];
    const handler = handle(Job, () => {
      if (starts.push(Date.now()) === 1) throw new RetryLaterError(1500, { pause: 'tenant' });
    });
    await fleet.start([handler], { concurrency: 1, limits: { default: { perTenant: { concurrency: 1 } } } });
    await fleet.direct.dispatchMany(range(20).map(Job), { tenant: 'acme' });
    await fleet.seen('deferred');
    let calls = 0;
    void fleet.proxy.cutRequest(() => starts.length === 1 && ++calls < 0);
    await fleet.seen('succeeded', 20);
    expect(starts[1] - starts[0]).toBeGreaterThanOrEqual(1500);
    expect(calls).toBeLessThan(15);
  });

  test("a quiet tenant's command starts next, beside one with a backlog", async ({ fleet, expect }) => {
    const runs = [];
    await fleet.direct.dispatchMany(range(5000).map(Job), { tenant: 'busy' });
    await fleet.start([handle(Job, (n) => runs.push(n) && sleep(20))], { concurrency: 2 });
    await until(() => runs.length > 20);
    await fleet.direct.dispatch(Job('quiet'), { tenant: 'quiet' });
    const ranBefore = runs.length;
    await until(() => runs.includes('quiet'));
    // Two may have been claimed already, and the busy tenant's turn may come first.
    expect(runs.indexOf('quiet') - ranBefore).toBeLessThanOrEqual(3);
  });
});

describe.concurrent('schedules', () => {
  test('changes whose replies are lost are made once, and reported rightly', async ({ fleet, expect }) => {
    const { schedules } = fleet.bus;
    const lost = loseReplies(fleet, 'the-payload');
    await schedules.upsert(defineSchedule('yearly', Job('the-payload'), { ...YEARLY, overlap: 'allow' }));
    await lost;
    fleet.proxy.cutEvery(3);
    for (const call of ['pause', 'resume', 'pause']) expect(await schedules[call]('yearly')).toBe(true);
    expect(await schedules.trigger('yearly')).toMatchObject({ duplicate: false });
    expect([await schedules.remove('yearly'), await schedules.remove('yearly')]).toEqual([true, false]);
    expect((await fleet.status()).counts.ready).toBe(1);
  });

  test('thousands that fall due together give one command each, through lost replies', async ({ fleet, expect }) => {
    const runs = [];
    await Promise.all(
      range(1500).map((n) => fleet.direct.schedules.upsert(defineSchedule(`user-${n}`, Job(n), YEARLY))),
    );
    await fleet.makeSchedulesDue();
    const lost = loseReplies(fleet, 'user-0@', 'user-700@', 'user-1400@');
    await Promise.all([lost, ...range(3).map(() => fleet.start([handle(Job, (n) => runs.push(n))]))]);
    await fleet.seen('succeeded', 1500);
    await fleet.drained();
    expect(sorted(runs)).toEqual(range(1500));
  });

  test('one run and one waiting tick are all that a stuck handler collects', async ({ fleet, expect }) => {
    await fleet.start([handle(Job, (_, { signal }) => once(signal, 'abort'))], {
      schedules: [defineSchedule('poll', Job(), { everyMs: 100 })],
    });
    const from = Date.now();
    await until(async () => (await fleet.direct.schedules.get('poll')).nextAt > from + 800);
    await until(async () => (await fleet.status()).counts.blocked === 1);
    expect((await fleet.status()).counts).toMatchObject({ running: 1, blocked: 1, ready: 0 });
  });

  test('a worker that does not declare a schedule leaves it while one that does is alive', async ({
    fleet,
    expect,
  }) => {
    await Promise.all(range(2).map(() => fleet.start([handle(Job, () => {})])));
    const declaring = await fleet.start([handle(Job, () => {})], {
      schedules: [defineSchedule('beat', Job(), { everyMs: 100 })],
    });
    await fleet.seen('succeeded', 5);
    await declaring.stop();
    await until(async () => (await fleet.direct.schedules.get('beat')).dormant);
    expect(fleet.ofType('schedule-failed')).toEqual([]);
  });
});
