import { join } from 'node:path';
import { defineSchedule } from '@keelq/core';
import { createSqliteRepository } from '@keelq/sql-repo';
import { startCluster, tempDir, until } from '@keelq/testkit';
import { describe } from 'vitest';
import { test, times } from '../faults/scene.js';
import { Beat, Doomed, Export, Poison, Reindex } from './commands.js';

async function startWorker(scene, { url }, options = {}) {
  const child = scene.process('../../life/worker', { url, ...options });
  return Object.assign(child, { id: (await child.saw('ready')).id });
}

describe.concurrent('with workers in other processes', () => {
  test.for(['one server', 'a cluster'])(
    "a command's life can be followed on %s",
    async (topology, { scene, expect }) => {
      const target =
        topology === 'a cluster' ? scene.own(await startCluster({ shards: 2 })).nodes[0] : await scene.redis();
      const worker = await startWorker(scene, target, { limits: { beats: { perTenant: { concurrency: 1 } } } });
      const bus = scene.producer(target);
      const events = bus.events({ queues: ['exports', 'default'] });
      await events.open();

      const held = await bus.dispatch(Export({ hold: true }));
      let last: unknown;
      for await (const status of bus.watch(Export, held.id)) {
        if (status.progress === 'started' && status.logs.length === 1) await bus.cancel(Export, held.id);
        last = status;
      }
      expect(last).toMatchObject({
        state: 'cancelled',
        logs: [{ message: expect.stringMatching(/^in process \d+$/) }],
      });

      expect(await bus.request(Export({}), { id: 'quick' })).toEqual(new Date(7));
      expect(await bus.result(Export, 'quick')).toEqual(new Date(7));
      expect(await bus.status(Export, 'quick')).toMatchObject({ state: 'succeeded', runs: [{ worker: worker.id }] });

      const edits = await bus.dispatchMany(['a', 'ab'].map(Reindex), { debounce: { key: 'doc', waitMs: 50 } });
      expect(await bus.result(Reindex, edits[0].id)).toBe('ab');

      await bus.schedules.upsert(defineSchedule('beat', Beat(), { everyMs: 100, tenant: 'acme' }));
      expect(await worker.saw('beat', 2)).toMatchObject({ id: expect.stringMatching(/^beat@/), tenant: 'acme' });
      expect([(await bus.schedules.list()).total, await bus.schedules.remove('beat')]).toEqual([1, true]);

      const outcomes = [];
      for await (const { name, type } of events) if (outcomes.push(`${name} ${type}`) === 3) break;
      expect(outcomes.sort()).toEqual(['export cancelled', 'export succeeded', 'reindex succeeded']);
    },
  );

  test('onFailed runs again when it kills its worker, and the handler does not', async ({ scene, expect }) => {
    const redis = await scene.redis();
    const fragile = await startWorker(scene, redis, { fragile: true });
    const bus = scene.producer(redis);
    const failure = bus.request(Doomed(7), { timeoutMs: 120_000 }).catch((error) => error);
    await fragile.exited;
    await scene.repository(redis).inspector.releaseWorker(fragile.id);
    const heir = await startWorker(scene, redis);
    expect((await failure).code).toBe('KEELQ_PERMANENT');
    expect(await heir.saw('onFailed')).toMatchObject({ payload: 7, error: 'KEELQ_PERMANENT' });
    expect([fragile, heir].map((child) => child.eventsOf('doomed').length)).toEqual([1, 0]);
  });

  test('onFailed runs for a command that keeps killing its workers', async ({ scene, expect }) => {
    const redis = await scene.redis();
    const { inspector } = scene.repository(redis);
    const bus = scene.producer(redis);
    await bus.dispatch(Poison(7), { id: 'p' });
    const hasFailed = async () => (await bus.status(Poison, 'p')).state === 'failed';
    for (let number = 0; ; number++) {
      const worker = scene.process('../../life/worker', { url: redis.url, id: `w${number}` });
      await until(() => !worker.running || hasFailed());
      if (worker.running)
        return expect(await worker.saw('onFailed')).toMatchObject({ payload: 7, error: 'KEELQ_CRASHED' });
      expect(number, worker.stderr).toBeLessThan(10);
      await inspector.releaseWorker(`w${number}`);
    }
  });

  test('a declared schedule comes back after the server has lost its data', async ({ scene, expect }) => {
    const redis = await scene.redis();
    const worker = await startWorker(scene, redis, { beatEveryMs: 100, leaseMs: 1000 });
    await worker.saw('beat');
    await redis.call('FLUSHALL');
    const later = `beat@${new Date(Date.now() + 100).toISOString()}`;
    await until(() => worker.eventsOf('beat').some(({ id }) => id > later));
    expect(await scene.producer(redis).schedules.get('beat')).toMatchObject({ declared: true });
  });

  test('edits that were parked during an outage give one run, with the last of them', async ({ scene, expect }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const bus = scene.producer(proxy, {
      fallback: scene.own(createSqliteRepository({ path: join(tempDir(), 'parked.db') })),
    });
    const edit = (text) => bus.dispatch(Reindex(text), { debounce: { key: 'doc', waitMs: 1 } });
    const { id } = await edit('a');
    proxy.refuse();
    for (const text of ['ab', 'abc']) expect((await edit(text)).route).toBe('database');
    await proxy.heal();
    const { inspector } = scene.repository(redis);
    await until(async () => (await inspector.find('default', id)).payload === 'abc');
    await startWorker(scene, redis);
    expect(await bus.result(Reindex, id)).toBe('abc');
    expect((await inspector.status('default')).counts).toMatchObject({
      completed: 1,
      ready: 0,
      delayed: 0,
      running: 0,
    });
  });

  test('a schedule goes on when its workers are killed, and no tick runs on two of them', async ({ scene, expect }) => {
    const redis = await scene.redis();
    const workers = await Promise.all(times(3, () => startWorker(scene, redis, { leaseMs: 2000 })));
    await scene.producer(redis).schedules.upsert(defineSchedule('beat', Beat(), { everyMs: 100, overlap: 'allow' }));
    const ticks = () => workers.flatMap((worker) => worker.eventsOf('beat').map(({ id }) => id));
    await until(() => ticks().length >= 5);
    expect(new Set(ticks()).size).toBe(ticks().length);
    await Promise.all(workers.slice(1).map((worker) => worker.kill('SIGKILL')));
    const later = `beat@${new Date(Date.now() + 300).toISOString()}`;
    await until(() => workers[0].eventsOf('beat').some(({ id }) => id > later));
  });
});
