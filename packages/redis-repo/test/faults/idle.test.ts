// What waiting workers cost, and what becomes of a command that is handed straight to one of them.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, handle } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { dump, load } from '../format/dump.js';
import {
  drained,
  EXCHANGE,
  Hold,
  idsOf,
  infoOf,
  Note,
  PATIENT,
  quietened,
  report,
  SOAK,
  scriptsOf,
  test,
  times,
} from './scene.js';

describe.concurrent('idle workers', () => {
  /** With the commands inside scripts, after the worker has run one command on each queue. */
  async function idleCost(scene, queues: number, foreign = []) {
    const seconds = SOAK ? 180 : 20;
    const definitions = times(queues, (n) => defineCommand(`job-${n}`, { queue: `queue-${n}` }));
    const redis = await scene.redis();
    const handlers = definitions.map((definition) => handle(definition, () => {}));
    const { bus, eventsOf } = await scene.worker(redis, { handlers, queues: times(queues, (n) => `queue-${n}`) });
    await bus.dispatchMany([...foreign, ...definitions.map((definition) => definition())]);
    await until(() => eventsOf('succeeded').length === queues, PATIENT);
    await quietened(redis);
    const before = await infoOf(redis, 'total_commands_processed');
    await sleep(seconds * 1000);
    const perDay = ((await infoOf(redis, 'total_commands_processed')) - before - 1) * (86_400 / seconds);
    return { perDay, connections: await infoOf(redis, 'connected_clients') };
  }

  test('send under one command a second, and thirty queues need no more connections than one', async ({ scene }) => {
    const [one, thirty] = await Promise.all([idleCost(scene, 1), idleCost(scene, 30)]);
    report('Idle workers', { one, thirty });
    expect(one.perDay).toBeLessThan(79_000);
    expect(thirty.perDay).toBeLessThan(948_000);
    expect(thirty.connections).toBeLessThanOrEqual(one.connections);
  });

  test("cost no more while another service's command waits", async ({ scene }) => {
    const { perDay } = await idleCost(scene, 1, [defineCommand('foreign', { queue: 'queue-0' })()]);
    expect(perDay).toBeLessThan(79_000);
  });

  test('are woken about one at a time by commands that fall due', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const workers = await Promise.all(times(20, () => scene.bystander(redis)));
    await quietened(redis);

    const before = await scriptsOf(redis);
    await bus.dispatchMany(times(40, (n) => ({ command: Note(), options: { delayMs: 50 * (n + 1) } })));
    await until(() => workers.flatMap(({ runs }) => runs).length === 40, PATIENT);
    expect(((await scriptsOf(redis)) - before) / 40).toBeLessThan(4);
  });

  test.for(['stopped', 'killed'])(
    'run a due command although the one that kept the time was %s',
    async (fate, { scene }) => {
      const redis = await scene.redis();
      const keeper = await scene.workerProcess(redis);
      // On a busy machine the keeper must still be gone before then.
      const delayMs = 10_000;
      const { id } = await scene.producer(redis).dispatch(Note(), { delayMs });
      const dueAt = performance.now() + delayMs;
      const other = await scene.bystander(redis);

      await keeper.kill(fate === 'killed' ? 'SIGKILL' : 'SIGTERM');
      expect(keeper.eventsOf('run')).toEqual([]);
      expect((await other.ran(id)).at - dueAt).toBeLessThan(fate === 'killed' ? 15_000 : 2000);
    },
  );

  test('work with the one connection that a full server leaves them', async ({ scene }) => {
    const redis = await scene.redis();
    await redis.call('CONFIG', 'SET', 'maxclients', (await infoOf(redis, 'connected_clients')) + 1);
    const { bus, runs, worker, letGo, eventsOf } = await scene.worker(redis, { leaseMs: 2000 });
    const receipts = [await bus.dispatch(Hold()), ...(await bus.dispatchMany(times(100, Note)))];

    await until(() => runs.length === 101, PATIENT);
    await sleep(3000);
    receipts.push(await bus.dispatch(Note()));
    letGo();
    await drained(redis);
    expect(await infoOf(redis, 'rejected_connections')).toBeGreaterThan(0);
    expect(idsOf(runs)).toEqual(idsOf(receipts));
    expect([worker.health().status, eventsOf('lease-lost')]).toEqual(['up', []]);
  });
});

describe.concurrent('a command that is handed to a waiting worker', () => {
  /** The dispatch itself claims the command, but the message that carries it is swallowed. */
  async function loseMessage(scene) {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const bus = scene.producer(redis);
    const working = await scene.worker(proxy, { concurrency: 5 });
    await quietened(redis);
    proxy.blackhole();
    const lost = await bus.dispatch(Note());
    expect(await redis.call('HEXISTS', 'command:running', lost.id)).toBe(1);
    await sleep(100);
    await proxy.heal();
    return { redis, proxy, bus, lost, lostAt: performance.now(), ...working };
  }

  test.for(['its message', 'its message and the reply that makes up for it'])(
    'runs once and in order after the loss of %s',
    async (what, { scene }) => {
      const { redis, proxy, bus, lost, runs, eventsOf } = await loseMessage(scene);
      const cut = what !== 'its message' && proxy.cutReply(EXCHANGE);
      proxy.dropConnections();
      const later = await bus.dispatchMany(times(3, Note));

      await Promise.all([cut, drained(redis)]);
      expect(runs).toMatchObject([lost, ...later].map(({ id }) => ({ id, attempt: 1 })));
      expect(eventsOf('lease-lost')).toEqual([]);
    },
  );

  test('runs once within 15 s when its connection just goes silent', async ({ scene }) => {
    const { redis, lost, lostAt, runs } = await loseMessage(scene);

    await drained(redis);
    expect(runs).toMatchObject([{ id: lost.id, attempt: 1 }]);
    expect(runs[0].at - lostAt).toBeLessThan(15_000);
  });

  test('goes to another within 15 s if that worker is frozen, which then does not run it', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const frozen = await scene.workerProcess(redis);
    await quietened(redis);
    frozen.freeze();
    const { id } = await bus.dispatch(Note());
    const handedAt = performance.now();
    expect(await redis.call('HEXISTS', 'command:running', id)).toBe(1);

    const other = await scene.bystander(redis);
    expect((await other.ran(id)).at - handedAt).toBeLessThan(15_000);
    await other.worker.stop();
    frozen.thaw();
    const next = await bus.dispatch(Note());
    await frozen.saw('succeeded');
    expect(idsOf(frozen.eventsOf('run'))).toEqual([next.id]);
  });

  test('runs although the server has forgotten an earlier one, as after a failover', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const child = await scene.workerProcess(redis);
    await quietened(redis);
    child.freeze();
    const replicated = await dump(redis);
    await bus.dispatch(Note());
    await redis.call('FLUSHALL');
    await load(redis, replicated);
    const { id } = await scene.producer(redis).dispatch(Note());

    child.thaw();
    await drained(redis);
    expect(child.eventsOf('run').filter((run) => run.id === id)).toHaveLength(1);
  });

  test('is not handed to one that was killed while it waited', async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const dead = await scene.workerProcess(redis);
    const { ran } = await scene.bystander(redis);
    await dead.kill('SIGKILL');
    await quietened(redis);

    for (const options of times(12, (n) => ({ priority: n % 2 }))) {
      // The worker is in this process, so time in which other tests keep the event loop is not time that it waited.
      const before = performance.eventLoopUtilization();
      await ran((await bus.dispatch(Note(), options)).id);
      expect(performance.eventLoopUtilization(before).idle).toBeLessThan(2000);
    }
  });
});
