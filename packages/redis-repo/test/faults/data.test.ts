import { join } from 'node:path';
import { createCommandBus, createMemoryRepository, defineCommand, handle } from '@keelq/core';
import { createSqliteRepository } from '@keelq/sql-repo';
import { tempDir, until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, idsOf, Note, PATIENT, test, times } from './scene.js';

const PAYLOAD = {
  date: new Date('2024-02-29T12:34:56.789Z'),
  big: 2n ** 80n,
  map: new Map([[{ key: 1 }, new Set([1, 'two'])]]),
  bytes: Uint8Array.from({ length: 256 }, (_, byte) => byte),
  numbers: [Number.NaN, -0, Number.POSITIVE_INFINITY, 1234567890123456, 0.1 + 0.2],
  empty: [[], {}, '', null, undefined],
  text: 'tab\t newline\r\n nul\0 quote" 🙂 half\ud83d',
};

/** The worker process holds a command of this name until it is killed. */
const Traveller = defineCommand('deaf', { maxAttempts: 2, backoff: 50 });

/** Fails both attempts of a command, and then has an operator replay it. */
async function failAndReplay(startWorking, repository, id) {
  let cured = false;
  const traveller = handle(Traveller, () => {
    if (!cured) throw new Error('Not yet');
  });
  const { runs, eventsOf } = await startWorking({ handlers: [traveller] });
  await until(() => eventsOf('failed')[0], PATIENT);
  const failed = await repository.inspector.find('default', id);
  cured = true;
  await repository.inspector.apply('retry', 'default', [id]);
  await until(() => eventsOf('succeeded')[0], PATIENT);
  return [failed, ...runs].map(({ payload }) => payload);
}

describe.concurrent('stored data', () => {
  test('a payload is equal after SQLite, Redis, a delay, a crash, a retry, a failure and a replay', async ({
    scene,
  }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const sqlite = scene.own(createSqliteRepository({ path: join(tempDir(), 'parked.db') }));
    proxy.refuse();
    const { id, route } = await scene
      .producer(proxy, { fallback: sqlite })
      .dispatch(Traveller(PAYLOAD), { delayMs: 200 });
    expect(route).toBe('database');
    expect((await sqlite.findPendingCommand(id)).payload).toStrictEqual(PAYLOAD);
    await proxy.heal();

    const victim = await scene.workerProcess(redis);
    await victim.saw('run');
    await victim.kill('SIGKILL');
    const startWorking = (options) => scene.bystander(redis, options);
    expect(await failAndReplay(startWorking, scene.repository(redis), id)).toStrictEqual(times(4, () => PAYLOAD));
  });

  test('a payload is equal after the same way through the memory repository', async ({ scene }) => {
    const repository = scene.own(createMemoryRepository());
    const { id } = await createCommandBus({ repository }).dispatch(Traveller(PAYLOAD), { delayMs: 200 });
    const startWorking = (options) => scene.worker({}, { repository, threadless: true, ...options });
    const victim = await startWorking({ handlers: [handle(Traveller, () => new Promise(() => {}))] });
    await victim.ran(id);
    await repository.inspector.setPaused('default', true);
    await repository.inspector.releaseWorker(victim.worker.id);
    await victim.worker.stop({ graceMs: 0 });
    await repository.inspector.setPaused('default', false);

    expect(await failAndReplay(startWorking, repository, id)).toStrictEqual(times(4, () => PAYLOAD));
  });

  test.for([[{}], [{ priority: -1 }], [{ priority: 1 }], [{ orderingKey: 'key' }]])(
    'an index entry with no record harms no other command of its claim, beside one with %j',
    async ([options], { scene }) => {
      const redis = await scene.redis();
      const bus = scene.producer(redis);
      const [first, lost, ...rest] = await bus.dispatchMany(times(5, Note));
      const other = await bus.dispatch(Note(), options);
      await redis.call('HDEL', 'command:pending', lost.id);

      const { runs } = await scene.bystander(redis, { concurrency: 100 });
      await drained(redis);
      expect(idsOf(runs)).toEqual(idsOf([first, ...rest, other]));
    },
  );

  test('corrupt values are parked with their bytes, and 1,200 good commands around them run', async ({ scene }) => {
    const redis = await scene.redis();
    const routes = [{}, { priority: 1 }, { delayMs: 50 }, { orderingKey: 'key' }];
    const damages = [
      () => Buffer.from([0xff, 0x00, 0xfe, 0x09, 0x80]),
      () => Buffer.alloc(0),
      (record) => record.subarray(0, 8),
      (record) => record.subarray(0, -2),
      () => undefined,
    ];
    const damagedCount = routes.length * damages.length;
    const entries = times(1200 + damagedCount, (n) => ({ command: Note({ n }), options: routes[n % routes.length] }));
    const good = await scene.producer(redis).dispatchMany(entries);
    const parked = new Map();
    for (const [index, { id }] of good.splice(600, damagedCount).entries()) {
      const bytes = damages[Math.floor(index / routes.length)](await redis.callBuffer('HGET', 'command:pending', id));
      await (bytes ? redis.call('HSET', 'command:pending', id, bytes) : redis.call('HDEL', 'command:pending', id));
      if (bytes) parked.set(id, bytes);
    }

    const { runs } = await scene.worker(redis);
    await drained(redis);
    expect(idsOf(runs)).toEqual(idsOf(good));
    const { inspector } = scene.repository(redis);
    const { counts } = await inspector.status('default');
    expect(counts).toEqual({
      ready: 0,
      running: 0,
      delayed: 0,
      blocked: 0,
      waiting: 0,
      completed: 0,
      failed: parked.size,
    });
    for (const [id, bytes] of parked) {
      const found = await inspector.find('default', id);
      expect(found).toMatchObject({ state: 'failed', error: { code: 'KEELQ_CORRUPT_COMMAND' } });
      expect(Buffer.from(found.bytes)).toEqual(bytes);
    }
  });
});
