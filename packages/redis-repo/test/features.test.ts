import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { defineCommand, defineSchedule, handle, handleBatch, PermanentError, RetryLaterError } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe } from 'vitest';
import { loseReplies, range, sorted, test } from './fleet.js';

const Job = defineCommand('job', { backoff: 1 });
/** Every exchange has this text, and no other request. */
const EXCHANGE = '"handed":';

describe('through crashes and lost replies', () => {
  test('priorities and dispatch order hold', async ({ fleet, expect }) => {
    const runs = [];
    const handler = handle(Job, async (n, { id }) => {
      if (runs.push(n) === 12) await fleet.crashHolderOf(id);
    });
    const options = (n) => ({ id: `id-${`${n}`.padStart(2, '0')}`, priority: (n % 3) - 1 });
    await fleet.bus.dispatchMany(range(30).map((n) => ({ command: Job(n), options: options(n) })));
    const lost = loseReplies(fleet, 'id-00', 'id-05', 'id-12', 'id-27');
    await Promise.all(range(2).map(() => fleet.start([handler], { limits: { default: { concurrency: 1 } } })));
    await Promise.all([lost, fleet.drained()]);
    const order = range(30).sort((a, b) => (b % 3) - (a % 3));
    expect(runs).toEqual(order.toSpliced(12, 0, order[11]));
  });

  test('a dispatch whose reply is lost is no duplicate of itself, and its window outlives it', async ({
    fleet,
    expect,
  }) => {
    let runs = 0;
    await fleet.start([handle(Job, () => ++runs)]);
    const lost = fleet.proxy.cutReply('order-1', { beforeCut: () => until(() => runs === 1).then(fleet.drained) });
    const dispatch = async () => (await fleet.bus.dispatch(Job(), { id: 'order-1', dedupeMs: 60_000 })).duplicate;
    expect(await dispatch()).toBe(false);
    await lost;
    const [duplicate] = await Promise.all([dispatch(), loseReplies(fleet, 'order-1')]);
    await fleet.drained();
    expect([duplicate, runs]).toEqual([true, 1]);
  });

  test('each ordering key runs in order and one at a time, and keys run side by side', async ({ fleet, expect }) => {
    const runs = range(3).map(() => []);
    const busy = new Set();
    const crashAt = new Set([11, 62, 133]);
    let overlaps = 0;
    const handler = handle(Job, async (n, { id, attempt }) => {
      if (busy.size === busy.add(n % 3).size) overlaps += 1;
      runs[n % 3].push(n);
      if (n < 3) await until(() => runs.every(({ length }) => length > 0));
      await nextTurn();
      busy.delete(n % 3);
      if (crashAt.delete(n)) await fleet.crashHolderOf(id);
      if (n === 40) throw new PermanentError();
      if (n % 13 === 0 && attempt === 1) throw new Error('Once more');
    });
    const receipts = await fleet.bus.dispatchMany(
      range(150).map((n) => ({ command: Job(n), options: { orderingKey: `key-${n % 3}` } })),
    );
    const lost = loseReplies(fleet, ...[20, 101, 112, 149].map((n) => receipts[n].id));
    // With one slot each, a worker that is taken for dead has no other handler still running.
    await Promise.all(range(3).map(() => fleet.start([handler], { concurrency: 1 })));
    await Promise.all([lost, fleet.drained()]);
    for (const [key, numbers] of runs.entries()) {
      expect(numbers).toEqual(sorted(numbers));
      expect([...new Set(numbers)]).toEqual(range(150).filter((n) => n % 3 === key));
    }
    expect([overlaps, crashAt.size, (await fleet.status()).counts.failed]).toEqual([0, 0, 1]);
  });

  test('a concurrency cap holds, and binds a worker that declares none', async ({ fleet, expect }) => {
    const runs = [];
    let [running, most] = [0, 0];
    const handler = handle(Job, async (n) => {
      most = Math.max(most, ++running);
      await until(() => most >= 4);
      await nextTurn();
      running -= 1;
      if (n === 50 && !runs.includes(-1) && runs.push(-1)) throw new RetryLaterError(5);
      runs.push(n);
    });
    await fleet.start([handler], { concurrency: 1, limits: { default: { concurrency: 4 } } });
    await Promise.all(range(2).map(() => fleet.start([handler])));
    const receipts = await fleet.bus.dispatchMany(range(100).map(Job));
    await Promise.all([loseReplies(fleet, ...[50, 70, 90].map((n) => receipts[n].id)), fleet.seen('succeeded', 100)]);
    expect([most, sorted(runs)]).toEqual([4, [-1, ...range(100)]]);
    expect(fleet.ofType('succeeded').filter(({ attempt }) => attempt > 1)).toEqual([]);
  });

  test('a cap stays while any worker that declares it lives', async ({ fleet, expect }) => {
    const limits = { default: { concurrency: 2 } };
    const handlers = [handle(Job, (_, { signal }) => once(signal, 'abort'))];
    await fleet.start(handlers);
    await fleet.start(handlers, { limits });
    await (await fleet.start(handlers, { limits })).stop();
    await fleet.bus.dispatchMany(range(20).map(Job));
    await until(async () => (await fleet.status()).counts.running > 0);
    expect((await fleet.status()).counts.running).toBe(2);
  });

  test('a rate limit holds across workers, which wait and do not poll', async ({ fleet, expect }) => {
    const starts = [];
    let exchanges = 0;
    const limits = { default: { rate: { max: 5, perMs: 300 } } };
    await Promise.all(range(3).map(() => fleet.start([handle(Job, () => starts.push(Date.now()))], { limits })));
    void fleet.proxy.cutRequest((request) => request.includes(EXCHANGE) && ++exchanges < 0);
    const from = Date.now();
    const receipts = await fleet.bus.dispatchMany(range(20).map(Job));
    await Promise.all([loseReplies(fleet, receipts[12].id), fleet.seen('succeeded', 20)]);
    expect(starts.filter((at, index) => at < from + Math.floor(index / 5) * 300)).toEqual([]);
    expect(starts).toHaveLength(20);
    expect(exchanges).toBeGreaterThan(3);
    expect(exchanges).toBeLessThan(100);
  });

  test('four workers that restart around ticks dispatch one command for each', async ({ fleet, expect }) => {
    const schedules = [defineSchedule('beat', Job(), { everyMs: 200 })];
    // A clean stop hands back no run that has started, so any second run is a second command.
    const ticks = [];
    const start = () => fleet.start([handle(Job, (_, { id }) => ticks.push(Date.parse(id.slice(5))))], { schedules });
    for (const worker of await Promise.all(range(4).map(start))) {
      await loseReplies(fleet, 'beat@');
      await worker.stop();
      await start();
    }
    const before = ticks.length;
    await until(() => ticks.length >= Math.max(6, before + 2));
    expect(sorted(ticks)).toEqual(sorted([...new Set(ticks)]));
    expect(ticks.filter((tick) => tick % 200 !== 0)).toEqual([]);
  });

  test('downtime gives one catch-up run, and a changed schedule leaves no stray one', async ({ fleet, expect }) => {
    const ticks = [];
    const start = (everyMs) => {
      const handler = handle(Job, (_, { id }) => ticks.push(Date.parse(id.slice(5))));
      return fleet.start([handler], { schedules: [defineSchedule('beat', Job(), { everyMs })] });
    };
    const pass = (ms, from = Date.now()) => until(() => Date.now() > from + ms);
    const first = await start(100);
    await fleet.seen('succeeded');
    await first.stop();
    const [downAt, ranBefore] = [Date.now(), ticks.length];
    await pass(500);
    const upAt = Date.now();
    const second = await start(100);
    await until(() => ticks.some((tick) => tick > upAt));
    await second.stop();
    expect(ticks.filter((tick) => tick > downAt && tick <= upAt).length).toBeLessThanOrEqual(1);
    expect(ticks.slice(ranBefore).some((tick) => tick <= upAt)).toBe(true);
    const changedAt = Date.now();
    await pass(200);
    await start(3e12);
    await pass(300);
    await fleet.drained();
    expect(ticks.filter((tick) => tick > changedAt)).toEqual([]);
  });

  test('request gets a result that came before its dispatch was confirmed, or whose news was lost', async ({
    fleet,
    expect,
  }) => {
    const runs = [];
    await fleet.start([
      handle(Job, async (n, { id }) => {
        if (n === 3) fleet.proxy.dropConnections();
        if (runs.push(n) === 4) await fleet.crashHolderOf(id);
        return new Date(n);
      }),
    ]);
    const early = fleet.proxy.cutReply('early', { beforeCut: () => fleet.seen('succeeded') });
    expect(await fleet.bus.request(Job(1), { id: 'early' })).toEqual(new Date(1));
    await early;
    const [second] = await Promise.all([fleet.bus.request(Job(2)), loseReplies(fleet, '1970-01-01T00:00:00.002Z')]);
    const third = await fleet.bus.request(Job(3));
    expect([second, third, await fleet.bus.request(Job(4))]).toEqual([2, 3, 4].map((n) => new Date(n)));
    expect(runs).toEqual([1, 2, 3, 4, 4]);
  });

  test('request gets a definite error when its command is cancelled or Redis is gone', async ({ fleet, expect }) => {
    await fleet.start([handle(Job, (_, { signal }) => once(signal, 'abort'))]);
    const cancelled = fleet.bus.request(Job(), { id: 'a' }).catch((error) => error);
    await until(async () => (await fleet.status()).counts.running === 1);
    await fleet.inspector.apply('cancel', 'default', ['a']);
    expect((await cancelled).code).toBe('KEELQ_COMMAND_GONE');
    const cutOff = fleet.bus.request(Job(), { timeoutMs: 500 }).catch((error) => error);
    await until(async () => (await fleet.status()).counts.running === 1);
    fleet.proxy.refuse();
    expect((await cutOff).code).toMatch(/^KEELQ_(REQUEST_TIMEOUT|DISPATCH_FAILED)$/);
  });

  test('batches on two workers finish or fail each command once', async ({ fleet, expect }) => {
    const batches = [];
    const handler = () =>
      handleBatch(Job, { maxSize: 10, maxWaitMs: 20 }, (items) => {
        batches.push(items.map(({ payload }) => payload));
        for (const { payload, fail } of items) if (payload % 10 === 0) fail(new PermanentError());
      });
    const receipts = await fleet.bus.dispatchMany(range(200).map(Job));
    const lost = loseReplies(fleet, ...[10, 55, 120].map((n) => receipts[n].id));
    await Promise.all([...range(2).map(() => fleet.start([handler()], { concurrency: 20 })), lost]);
    await Promise.all([fleet.seen('succeeded', 180), fleet.seen('failed', 20)]);
    expect(sorted(batches.flat())).toEqual(range(200));
    expect(Math.max(...batches.map(({ length }) => length))).toBe(10);
    expect((await fleet.status()).counts).toMatchObject({ running: 0, failed: 20 });
  });

  test('pause holds every worker, and progress and cancel reach the one that has a command', async ({
    fleet,
    expect,
  }) => {
    const reasons = [];
    const handler = handle(Job, async (n, { signal, progress }) => {
      progress({ n });
      await once(signal, 'abort');
      reasons.push([n, signal.reason.code]);
    });
    await fleet.inspector.setPaused('default', true);
    const receipts = await fleet.bus.dispatchMany(range(3).map(Job));
    const claimedNothing = loseReplies(fleet, EXCHANGE);
    await Promise.all(range(3).map(() => fleet.start([handler], { concurrency: 1 })));
    const find = (n) => fleet.inspector.find('default', receipts[n].id);
    await claimedNothing;
    expect((await fleet.status()).counts.ready).toBe(3);
    await Promise.all([loseReplies(fleet, '"progress"'), fleet.inspector.setPaused('default', false)]);
    for (const n of range(3)) expect((await until(async () => (await find(n)).progress)).n).toBe(n);
    fleet.proxy.dropConnections();
    await fleet.inspector.apply('cancel', 'default', [receipts[1].id]);
    await fleet.seen('discarded');
    expect([reasons, await find(1)]).toEqual([[[1, 'KEELQ_CANCELLED']], undefined]);
    expect((await fleet.status()).counts.running).toBe(2);
  });

  test('a worker with several queues gets back to each of them after a crash', async ({ fleet, expect }) => {
    const definitions = ['default', 'mail', 'audit'].map((queue) => defineCommand(queue, { queue }));
    const runs = new Set();
    const held = new Set();
    const run = (n, { queue, signal }) =>
      held.size < held.add(queue).size ? once(signal, 'abort') : runs.add(`${queue} ${n}`);
    const worker = await fleet.start(
      definitions.map((definition) => handle(definition, run)),
      { concurrency: 3 },
    );
    await fleet.bus.dispatchMany(definitions.map((definition) => definition('held')));
    await until(() => held.size === 3);
    await fleet.inspector.releaseWorker(worker.id);
    const lost = loseReplies(fleet, '{mail}:pending', '{audit}:pending');
    await fleet.bus.dispatchMany(definitions.flatMap((definition) => range(50).map(definition)));
    await Promise.all([lost, fleet.seen('succeeded', 153)]);
    expect([runs.size, fleet.ofType('lease-lost').length]).toEqual([153, 3]);
  });
});
