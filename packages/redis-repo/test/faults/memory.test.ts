import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, failureOf, Hold, idsOf, infoOf, Note, report, SOAK, test, times } from './scene.js';

const KILOBYTE = 'x'.repeat(1000);

async function limitMemory(redis, headroomBytes) {
  await redis.call('CONFIG', 'SET', 'maxmemory', (await infoOf(redis, 'used_memory')) + headroomBytes);
}

describe.concurrent('server memory', () => {
  test('over maxmemory, a dispatch fails clearly, and workers drain the backlog and so free it', async ({ scene }) => {
    const Flaky = defineCommand('flaky', { queue: 'other', backoff: 10, maxAttempts: 2 });
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const receipts = await bus.dispatchMany(times(6000, () => Note(KILOBYTE)));
    const doomed = await bus.dispatchMany(times(20, Flaky));
    await limitMemory(redis, -3_000_000);

    for (const options of [{}, { id: 'given' }, { delayMs: 10 }, { orderingKey: 'key' }, { priority: 1 }]) {
      const { error } = await failureOf(() => scene.producer(redis).dispatch(Note(), options));
      expect(error).toMatchObject({ outcome: 'not-stored', cause: { code: 'KEELQ_STORAGE_FULL' } });
      expect(error.message).toMatch(/maxmemory/);
    }
    await redis.call('CONFIG', 'RESETSTAT');
    const handlers = [handle(Flaky, () => Promise.reject(new Error('No')))];
    const { runs, eventsOf } = await scene.worker(redis, { handlers });
    await drained(redis);
    await drained(redis, 'command:{other}:pending');

    expect(idsOf(runs)).toEqual(idsOf([...receipts, ...doomed, ...doomed]));
    expect(eventsOf('storage-down')).toEqual([]);
    // A full Redis 8 refuses SUBSCRIBE, which a worker can do without. Nothing else may have been refused.
    const stats = await redis.call('INFO', 'everything');
    const count = (pattern) => Number(pattern.exec(stats)?.[1] ?? 0);
    expect(count(/errorstat_OOM:count=(\d+)/)).toBe(count(/cmdstat_subscribe:.*rejected_calls=(\d+)/));
    expect(await bus.dispatch(Note())).toMatchObject({ route: 'queue' });
  });

  test('a worker that the server keeps refusing says so once, and asks a few times a second', async ({ scene }) => {
    const redis = await scene.redis();
    const { worker, ran, eventsOf } = await scene.worker(redis);
    await ran((await scene.producer(redis).dispatch(Hold())).id);
    const startedAt = performance.now();
    await redis.call('ACL', 'SETUSER', 'default', '-eval', '-evalsha');
    await until(() => worker.health().status === 'down');
    await sleep(3000);

    const errors = await infoOf(redis, 'total_error_replies');
    expect(errors / ((performance.now() - startedAt) / 1000)).toBeLessThan(20);
    expect(eventsOf('storage-down')).toMatchObject([{ error: { code: 'KEELQ_STORAGE_REFUSED' } }]);
    await redis.call('ACL', 'SETUSER', 'default', '+@all');
    await ran((await scene.producer(redis).dispatch(Note())).id);
  });

  test.for(['volatile-lru', 'volatile-ttl'])(
    'shared with a cache under %s, nothing is lost',
    async (policy, { scene }) => {
      const redis = await scene.redis({ args: ['--maxmemory-policy', policy] });
      const bus = scene.producer(redis);
      const options = [{}, { delayMs: 100 }, { priority: 1 }, { orderingKey: 'key' }];
      const receipts = await bus.dispatchMany(times(200, (n) => ({ command: Note(n), options: options[n % 4] })));
      const once = { id: 'once', dedupeMs: 600_000 };
      receipts.push(await bus.dispatch(Note(), once));
      await limitMemory(redis, 4_000_000);
      const fillCache = async (round) => {
        for (const n of times(200, String))
          await redis.call('SET', `cache:${round}:${n}`, KILOBYTE.repeat(50), 'EX', 9999);
      };

      await fillCache(1);
      const { runs } = await scene.bystander(redis);
      await drained(redis);
      await fillCache(2);
      expect(await infoOf(redis, 'evicted_keys')).toBeGreaterThan(200);
      expect(idsOf(runs)).toEqual(idsOf(receipts));
      expect(await bus.dispatch(Note(), once)).toMatchObject({ duplicate: true });
    },
  );

  test('under allkeys-* with a limit, keelq refuses to start and names the setting', async ({ scene }) => {
    const redis = await scene.redis({ args: ['--maxmemory-policy', 'allkeys-lru'] });
    await scene.producer(redis).dispatch(Note());
    await redis.call('CONFIG', 'SET', 'maxmemory', '100mb');
    const bus = scene.producer(redis);

    const refusal = { code: 'KEELQ_UNSAFE_EVICTION', message: expect.stringMatching(/allkeys-lru.*allowEviction/) };
    await expect(bus.dispatch(Note())).rejects.toMatchObject({ outcome: 'not-stored', cause: refusal });
    await expect(startWorker(bus)).rejects.toMatchObject(refusal);
    await scene.producer({ url: redis.url, allowEviction: true }).dispatch(Note());
    await redis.call('CONFIG', 'SET', 'maxmemory-policy', 'noeviction');
    await bus.dispatch(Note());
    expect(await redis.call('HLEN', 'command:pending')).toBe(3);
  });

  test('over many commands, some with huge stacks, keys, server memory and heap level off', async ({ scene }) => {
    const [rounds, perRound] = SOAK ? [10, 100_000] : [4, 8000];
    const HugeStack = defineCommand('huge-stack');
    const redis = await scene.redis();
    const worker = await scene.workerProcess(redis, { quiet: true, concurrency: 100 });
    const repository = scene.repository(redis);
    const bus = createCommandBus({ repository });
    const entry = (round) => (n) => {
      const options = [{ id: `${round} ${n}` }, { delayMs: 5 }, { priority: 1 }, { orderingKey: `${round} ${n}` }];
      return { command: n % 1000 === 999 ? HugeStack() : Note(n), options: options[n % 16] };
    };

    const samples = [];
    for (const round of times(rounds, Number)) {
      await bus.dispatchMany(times(perRound, entry(round)));
      await drained(redis);
      const failed = await redis.call('HVALS', 'command:failed');
      expect(failed).toHaveLength(perRound / 1000);
      const errorBytes = Math.max(...failed.map(({ length }) => length));
      expect(errorBytes).toBeLessThan(10_000);
      await repository.inspector.apply('delete', 'default', await redis.call('HKEYS', 'command:failed'));
      const keys = await redis.call('KEYS', '*');
      const sizes = await Promise.all(keys.map((key) => redis.call('MEMORY', 'USAGE', key, 'SAMPLES', 0)));
      const storedBytes = sizes.reduce((sum, size) => sum + size, 0);
      const { heapBytes } = await worker.measure();
      samples.push({ keys: keys.length, storedBytes, heapBytes, errorBytes });
    }

    report(`${rounds * perRound} commands, by round`, samples);
    for (const { keys, storedBytes } of samples) {
      expect(keys).toBeLessThanOrEqual(10);
      expect(storedBytes).toBeLessThan(100_000);
    }
    expect(samples.at(-1).heapBytes - samples[1].heapBytes).toBeLessThan(1_500_000);
  });
});

describe.concurrent("a worker's memory", () => {
  const [COUNT, BYTES] = [300, 100_000];

  test('holds each running command once, and nothing of it afterwards', async ({ scene }) => {
    const redis = await scene.redis();
    const worker = await scene.workerProcess(redis, { concurrency: COUNT });
    const idle = await worker.measure();
    await scene.producer(redis).dispatchMany(times(COUNT, () => defineCommand('await-hangup')('x'.repeat(BYTES))));

    await worker.saw('run', COUNT);
    expect((await worker.measure()).heapBytes - idle.heapBytes).toBeLessThan(1.3 * COUNT * BYTES);
    void worker.kill('SIGHUP');
    await worker.saw('succeeded', COUNT);
    expect((await worker.measure()).heapBytes - idle.heapBytes).toBeLessThan(0.15 * COUNT * BYTES);
  });

  // V8 keeps a whole text alive for a slice of 13 characters or more, so the name and the ids are long.
  test.for([
    [COUNT, BYTES],
    [8000, 3750],
  ])('holds no payload through the outcomes of runPending (%j)', async ([count, bytes], { scene }) => {
    const name = 'resize-product-image';
    const redis = await scene.redis();
    const heapAfter = async (payload) => {
      await scene.producer(redis).dispatchMany(times(count, () => defineCommand(name)(payload)));
      const child = scene.process('drainer', { url: redis.url, name });
      const { heapBytes, outcomes } = await child.saw('ready').then(child.measure);
      expect(outcomes).toBe(count);
      return heapBytes;
    };

    expect((await heapAfter('x'.repeat(bytes))) - (await heapAfter(''))).toBeLessThan(0.15 * count * bytes);
  });
});
