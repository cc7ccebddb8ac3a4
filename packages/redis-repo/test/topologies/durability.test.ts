import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { defineCommand } from '@keelq/core';
import { startReplica, tempDir, until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, failureOf, Hold, idsOf, Note, PATIENT, test, times } from '../faults/scene.js';

describe.concurrent('durability', () => {
  test('with waitForReplicas, a dispatch resolves only once a replica has it', async ({ scene }) => {
    const primary = await scene.redis();
    const replica = scene.own(await startReplica(primary));
    const bus = scene.producer({ url: primary.url, waitForReplicas: 1 });
    const { id } = await until(async () => (await bus.tryDispatch(Note())).receipt);
    expect(await replica.call('HEXISTS', 'command:pending', id)).toBe(1);

    replica.freeze();
    const { error } = await failureOf(() => bus.dispatch(Note()));
    expect(error).toMatchObject({ outcome: 'unknown', message: expect.stringContaining('0 of 1 replicas') });
  });

  test('with waitForReplicas, a retry after a lost reply is not taken for replicated', async ({ scene }) => {
    const primary = await scene.redis();
    const replica = scene.own(await startReplica(primary));
    const proxy = await scene.proxy(primary);
    const bus = scene.producer({ url: proxy.url, waitForReplicas: 1 });
    await until(async () => (await bus.tryDispatch(Note())).ok);

    replica.freeze();
    const cut = proxy.cutReply('cut-payload');
    const { error } = await failureOf(() => bus.dispatch(Note('cut-payload')));
    await cut;
    expect(error).toMatchObject({ outcome: 'unknown', message: expect.stringContaining('0 of 1 replicas') });
  });

  test('with appendfsync always, a server that is killed loses no dispatch and no lease', async ({ scene }) => {
    const redis = await scene.redis({ appendOnly: 'always' });
    const { runs, letGo, eventsOf } = await scene.worker(redis);
    const receipts = await scene.producer(redis).dispatchMany(times(30, Hold));
    await until(() => runs.length === 10, PATIENT);

    await redis.kill();
    letGo();
    await redis.start();
    await drained(redis);
    expect(idsOf(runs)).toEqual(idsOf(receipts));
    expect(eventsOf('lease-lost')).toEqual([]);
  });

  test.for([true, false])(
    'a crash in the middle of a write strands nothing (file rewritten: %s)',
    async (rewritten, { scene }) => {
      const dir = tempDir();
      const redis = await scene.redis({ appendOnly: 'always', dir });
      const dispatch = () => scene.producer(redis).dispatch(Note());
      const first = await dispatch();
      const torn = await dispatch();
      await redis.kill();
      // The second command is now in the pending hash and in no index, as far as the file goes.
      const file = join(
        dir,
        readdirSync(dir, { recursive: true }).find((name) => name.endsWith('.aof')),
      );
      truncateSync(file, readFileSync(file).lastIndexOf('RPUSH') + 2);

      await redis.start();
      if (rewritten) await redis.rewriteAppendOnlyFile();
      const last = await dispatch();
      await redis.kill();
      await redis.start();
      // A server without the fault drops the half either way.
      const stored = await redis.call('HKEYS', 'command:pending');
      const expected = idsOf(!rewritten && stored.includes(torn.id) ? [first, torn, last] : [first, last]);
      expect(stored.sort()).toEqual(expected);
      const { runs } = await scene.bystander(redis);
      await drained(redis);
      expect(idsOf(runs)).toEqual(expected);
    },
  );

  test('records that no index points to are run, in their order, and foreign values are searched once', async ({
    scene,
  }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const plain = await bus.dispatchMany(times(450, Note));
    const others = [await bus.dispatch(Note(), { priority: 3 }), await bus.dispatch(Note(), { delayMs: 200 })];
    const ordered = await bus.dispatchMany(times(3, Note), { orderingKey: 'key' });
    await redis.call(
      'DEL',
      ...['ready', 'lines', 'lineStates', 'ring', 'waits', 'delayed'].map((key) => `command:${key}`),
    );
    await redis.call('HSET', 'command:pending', 'foreign', 'O:8:"stdClass":0:{}');

    const { runs } = await scene.bystander(redis);
    await until(async () => (await redis.call('HLEN', 'command:pending')) === 1, PATIENT);
    expect(idsOf(runs)).toEqual(idsOf([...plain, ...others, ...ordered]));
    const orderedIds = ordered.map(({ id }) => id);
    expect(runs.map(({ id }) => id).filter((id) => orderedIds.includes(id))).toEqual(orderedIds);

    await until(async () => (await redis.call('HGET', 'command:meta', 'strays')) === '1', PATIENT);
    await redis.call('CONFIG', 'RESETSTAT');
    // A worker looks for such records as it starts.
    await scene.bystander(redis);
    expect(await redis.call('INFO', 'commandstats')).not.toContain('cmdstat_hscan');
  });

  test.for([0, 1])('a record stranded behind the last search is found too (%i foreign)', async (foreign, { scene }) => {
    const redis = await scene.redis();
    await scene.producer(redis).dispatchMany(times(1000, Note), { delayMs: 3_600_000 });
    if (foreign) await redis.call('HSET', 'command:pending', 'foreign', 'text');
    const [, page] = await redis.call('HSCAN', 'command:pending', 0, 'COUNT', 20);
    const strand = "redis.call('ZREM', KEYS[2], ARGV[1]) redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])";
    await scene.bystander(redis).then(({ worker }) => worker.stop());

    for (const id of page.filter((field, at) => at % 2 === 0 && field !== 'foreign').slice(0, 3)) {
      await redis.call('EVAL', strand, 2, 'command:pending', 'command:delayed', id, 'k1\t1\t\t\t\t\t\t\t\tnote\t\t1');
      const { ran, worker } = await scene.bystander(redis);
      expect(await ran(id)).toMatchObject({ payload: 1 });
      await worker.stop();
    }
  });

  test('a search that has nothing left to find is forgotten, so the next one starts afresh', async ({ scene }) => {
    const redis = await scene.redis();
    await scene.producer(redis).dispatch(Note(), { delayMs: 3_600_000 });
    await redis.call('HSET', 'command:meta', 'search', '77 1');
    await scene.bystander(redis);
    expect(await redis.call('HEXISTS', 'command:meta', 'search')).toBe(0);
  });

  test('when a server comes back without its last writes, all that it still has is run', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const { runs, ran, letGo, eventsOf } = await scene.worker(redis, { concurrency: 2 });
    const saved = await bus.dispatchMany(times(6, Hold));
    await until(() => runs.length === 2, PATIENT);
    await redis.call('SAVE');
    letGo();
    await ran((await bus.dispatch(Note())).id);
    await drained(redis);

    await redis.kill();
    const before = runs.length;
    await redis.start();
    await drained(redis);
    // The worker had settled two commands that the server takes it to be running. Only a new lease frees those.
    expect(idsOf(runs.slice(before))).toEqual(idsOf(saved));
    // It held nothing by then, so it has no loss to report.
    expect(eventsOf('lease-lost')).toEqual([]);
    await ran((await bus.dispatch(Note())).id);
  });

  test('when a server comes back empty, producers and workers go on, and their queues are listed', async ({
    scene,
  }) => {
    const Mail = defineCommand('mail', { queue: 'mail' });
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const { ran } = await scene.bystander(redis);
    await bus.dispatch(Mail());

    await redis.kill();
    await redis.start();
    await ran((await until(async () => (await bus.tryDispatch(Note())).receipt)).id);
    const { id } = await bus.dispatch(Mail());
    expect([...(await scene.repository(redis).getPendingCommands()).keys()]).toContain(id);
  });
});
