import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, handle } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, idsOf, infoOf, Note, PATIENT, quietened, test, times } from './scene.js';

const [Block, BlockLater] = ['block', 'block-later'].map((name) => defineCommand(name));

describe.concurrent('handlers that use the CPU', () => {
  test.for([Block, BlockLater])(
    'run once each, though one claim takes several leases (%#)',
    async (Slow, { scene }) => {
      const redis = await scene.redis();
      const receipts = await scene.producer(redis).dispatchMany(times(12, () => Slow(600)));
      const child = await scene.workerProcess(redis, { concurrency: 12, leaseMs: 2500 });
      await child.saw('run');
      // This one would end an expired lease, and run its commands.
      const other = await scene.bystander(redis, { handlers: [handle(Slow, () => {})], leaseMs: 2500 });

      await drained(redis);
      expect(idsOf([...child.eventsOf('run'), ...other.runs])).toEqual(idsOf(receipts));
      expect(child.eventsOf('lease-lost')).toEqual([]);
    },
  );

  test('cost a connection only while they block, and keep the lease again after it was closed', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(redis, { leaseMs: 2500 });
    const connections = () => infoOf(redis, 'connected_clients');
    // The test's own, the producer's, and the worker's two.
    const atRest = 4;

    await bus.dispatch(Block(4000));
    await until(async () => (await connections()) > atRest, PATIENT);
    await until(async () => (await connections()) <= atRest, PATIENT);
    await bus.dispatch(Block(4000));
    await until(async () => (await connections()) > atRest, PATIENT);
    await child.saw('succeeded', 2);
    expect([child.eventsOf('run').length, child.eventsOf('lease-lost')]).toEqual([2, []]);
  });

  test.for([Block, BlockLater])(
    'let an HTTP server in their process answer between them (%#)',
    async (Slow, { scene }) => {
      const redis = await scene.redis();
      const child = await scene.workerProcess(redis, { concurrency: 100, http: true });
      const { port } = await child.saw('ready');
      const asker = scene.process('asker', { port, total: 100 });
      await asker.saw('ready');
      await scene.producer(redis).dispatchMany(times(100, () => Slow(30)));

      const { answers } = await asker.saw('answers');
      // The machine may be slow to let it ask again, so the usual wait is judged and not the longest.
      const waits = answers.map((count, at) => count - (answers[at - 1] ?? 0)).sort((a, b) => a - b);
      expect(waits.length).toBeGreaterThan(10);
      expect(waits[waits.length >> 1]).toBeLessThanOrEqual(2);
    },
  );

  test('a crash repeats only the one that was running, and counts against none that had not started', async ({
    scene,
  }) => {
    const redis = await scene.redis();
    const receipts = await scene.producer(redis).dispatchMany(times(20, () => Block(300)));
    const child = await scene.workerProcess(redis, { concurrency: 20, id: 'first' });
    await child.saw('run', 4);
    await child.kill('SIGKILL');
    const { inspector } = scene.repository(redis);
    await inspector.releaseWorker('first');

    const started = child.eventsOf('run').length;
    const { commands } = await inspector.list({ queue: 'default', state: 'ready' });
    expect(idsOf(commands.slice(started - 20))).toEqual(idsOf(receipts.slice(started)));
    expect(commands.length).toBeLessThanOrEqual(20 - started + 1);
    expect(commands.slice(started - 20).filter(({ crashes }) => crashes > 0)).toEqual([]);
  });

  test('a worker that was frozen past its lease starts nothing more from it', async ({ scene }) => {
    const redis = await scene.redis();
    const receipts = await scene.producer(redis).dispatchMany(times(20, () => Block(400)));
    const child = await scene.workerProcess(redis, { concurrency: 20, leaseMs: 1500 });
    await child.saw('run', 2);
    child.freeze();
    const other = await scene.bystander(redis, { handlers: [handle(Block, () => {})], leaseMs: 1500 });
    await drained(redis);
    const before = child.eventsOf('run');

    child.thaw();
    await child.saw('lease-lost');
    await other.worker.stop();
    const { id } = await scene.producer(redis).dispatch(Block(0));
    await until(() => child.eventsOf('succeeded').some((event) => event.id === id), PATIENT);
    expect(child.eventsOf('run').slice(before.length)).toMatchObject([{ id }]);
    expect([...new Set(idsOf([...before, ...other.runs]))]).toEqual(idsOf(receipts));
  });

  test('keep their lease when their handoff overtakes the reply to the exchange before it', async ({ scene }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(proxy, { leaseMs: 2500 });
    await bus.dispatch(Block(0));
    await child.saw('succeeded');
    await quietened(redis);

    const handOver = () => bus.dispatch(Block(8000)).then(() => sleep(200));
    await Promise.all([
      proxy.cutReply('the-quick-one', { beforeCut: handOver }),
      bus.dispatch(Block(0), { id: 'the-quick-one' }),
    ]);
    await child.saw('run', 3);
    const other = await scene.bystander(redis, { handlers: [handle(Block, () => {})], leaseMs: 2500 });
    await drained(redis);
    expect([other.runs, child.eventsOf('lease-lost')]).toEqual([[], []]);
  });

  test('leave new commands to an idle worker', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(redis);
    await bus.dispatch(Block(60_000));
    await child.saw('run');
    // The heartbeat's thread is the one that opens a further connection.
    const connections = await infoOf(redis, 'total_connections_received');
    await until(async () => (await infoOf(redis, 'total_connections_received')) > connections, PATIENT);
    await sleep(1500);
    expect(await redis.call('HEXISTS', 'command:running', (await bus.dispatch(Note())).id)).toBe(0);

    const { runs } = await scene.bystander(redis);
    for (const command of times(10, Note)) await bus.dispatch(command);
    await until(() => runs.length === 11, { timeoutMs: 15_000 });
  });

  test('get their worker no more handoffs, though they block only after waiting for something', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(redis);
    await bus.dispatch(defineCommand('block-after-io')(300));
    await child.saw('succeeded');
    await quietened(redis);

    child.freeze();
    const { id } = await bus.dispatch(Note());
    expect(await redis.call('HEXISTS', 'command:running', id)).toBe(0);
    child.thaw();
    await child.saw('succeeded', 2);
  });

  test('get no handoff while they run, once they are known to block', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(redis);
    // This is long enough to be remembered of the handler, and too short to stop the worker's handoffs for a minute.
    await bus.dispatch(Block(30));
    await child.saw('succeeded');
    await quietened(redis);

    await bus.dispatch(Block(60_000));
    await child.saw('run', 2);
    expect(await redis.call('HEXISTS', 'command:running', (await bus.dispatch(Note())).id)).toBe(0);
  });

  test('leave the keeping of the time to an idle worker', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(redis);
    const keeper = async () => (await redis.call('GET', 'command:alarm')).split(' ')[1];
    await bus.dispatch(Note(), { delayMs: 3_600_000 });
    const blocked = await until(keeper, PATIENT);
    await bus.dispatch(Block(120_000));
    await child.saw('run');

    await scene.bystander(redis);
    await until(async () => ![undefined, blocked].includes(await keeper()), { timeoutMs: 30_000 });
  });

  test('do not keep a new command from an idle worker when they have made theirs miss a due time', async ({
    scene,
  }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const children = [await scene.workerProcess(redis), await scene.workerProcess(redis)];
    await bus.dispatch(Note(), { delayMs: 3_600_000 });
    await quietened(redis);
    for (const child of children) child.freeze();
    const [, keeper] = (await redis.call('GET', 'command:alarm')).split(' ');
    await redis.call('SET', 'command:alarm', `1 ${keeper}`);
    const offers = await redis.call('HGETALL', 'command:offers');
    expect(offers).toHaveLength(4);

    // Whom a dispatch wakes first is left to chance. A wake closes the offer.
    for (const priority of times(20, (n) => n % 2)) {
      await redis.call('HSET', 'command:offers', ...offers);
      await bus.dispatch(Note(), { priority });
      expect((await redis.call('HKEYS', 'command:offers')).filter((lease) => lease !== keeper)).toEqual([]);
    }
  });

  test('a stop ends them after the one that is running, and hands back the rest', async ({ scene }) => {
    const redis = await scene.redis();
    await scene.producer(redis).dispatchMany(times(50, () => Block(300)));
    const child = await scene.workerProcess(redis, { concurrency: 50 });
    await child.saw('run', 2);
    void child.kill('SIGTERM');
    const startedThen = child.eventsOf('run').length;

    await child.saw('exit');
    const started = child.eventsOf('run').length;
    expect(started).toBeLessThanOrEqual(startedThen + 2);
    expect((await scene.repository(redis).inspector.status('default')).counts).toMatchObject({
      ready: 50 - started,
      running: 0,
    });
  });
});
