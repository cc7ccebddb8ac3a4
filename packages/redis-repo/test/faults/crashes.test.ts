// A dead worker's lease is ended here with releaseWorker, as a supervisor would. workers.test.ts waits for it to expire.
import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, handle } from '@keelq/core';
import { until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { drained, Hold, idsOf, MOST_CRASHES, Note, PATIENT, test, times } from './scene.js';

const [Sleep, Row, Crash, CrashAtOnce] = ['sleep', 'row', 'crash', 'crash-at-once'].map((name) => defineCommand(name));

/** Kills one worker after another, each once storage knows that it runs `count` commands. */
async function killWorkers(scene, redis, kills: number, count: number) {
  const { inspector } = scene.repository(redis);
  for (const id of times(kills, (n) => `victim-${n}`)) {
    const child = await scene.workerProcess(redis, { id, concurrency: 100 });
    await until(async () => (await inspector.status('default')).workers[0].running >= count, PATIENT);
    await child.kill('SIGKILL');
    await inspector.releaseWorker(id);
  }
  return (await inspector.list({ queue: 'default', state: 'ready', limit: 500 })).commands;
}

// Each start takes a round trip from this process, which the other tests would hold up by starting theirs.
test('after two deaths, a hundred long commands are all running again within seconds', async ({ scene }) => {
  const redis = await scene.redis();
  const receipts = await scene.producer(redis).dispatchMany(times(100, Hold));
  expect(await killWorkers(scene, redis, 2, 100)).toMatchObject(times(100, () => ({ crashes: 2, attempts: 0 })));

  const { runs, letGo } = await scene.bystander(redis, { concurrency: 100 });
  await until(() => runs.length === 100, PATIENT);
  expect(runs.at(-1).at - runs[0].at).toBeLessThan(10_000);
  letGo();
  await drained(redis);
  expect(idsOf(runs)).toEqual(idsOf(receipts));
});

describe.concurrent('deaths that no command caused', () => {
  test("after two, a command gets its turn although a backlog keeps the queue's limit full", async ({ scene }) => {
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const { id } = await bus.dispatch(Hold());
    await killWorkers(scene, redis, 2, 1);
    await bus.dispatchMany(times(600, () => Sleep(100)));

    const handlers = [handle(Sleep, (ms) => sleep(ms))];
    const { ran, runs } = await scene.bystander(redis, { handlers, limits: { default: { concurrency: 2 } } });
    expect(runs.indexOf(await ran(id))).toBeLessThan(300);
  });

  test('after four, a long command that was in them all keeps no other slot idle, on any queue', async ({ scene }) => {
    const Mail = defineCommand('mail', { queue: 'mail' });
    const redis = await scene.redis();
    const bus = scene.producer(redis);
    const { id } = await bus.dispatch(Hold());
    expect(await killWorkers(scene, redis, 4, 1)).toMatchObject([{ id, crashes: 4 }]);

    const { runs, ran, letGo, worker, eventsOf } = await scene.bystander(redis, {
      concurrency: 20,
      handlers: [handle(Mail, () => {})],
    });
    await ran(id);
    await bus.dispatchMany([...times(100, Mail), ...times(100, Note)]);
    await until(() => eventsOf('succeeded').length === 200, PATIENT);
    await bus.dispatchMany(times(19, Hold));
    await until(() => worker.health().running === 20, PATIENT);
    letGo();
    await drained(redis);
    expect([runs.length, eventsOf('failed')]).toEqual([220, []]);
  });
});

describe.concurrent('a command that kills its process', () => {
  test.for([
    ['before it has awaited anything', CrashAtOnce, () => Sleep(100), [3]],
    ['in a batch handler', () => Row('poison'), () => Row('good'), [3]],
    ['as does another', Crash, () => Sleep(100), [3, 4]],
  ])('%s is failed, and its neighbours succeed', async ([, poison, neighbour, places], { scene }) => {
    const redis = await scene.redis();
    const { inspector } = scene.repository(redis);
    const receipts = await scene
      .producer(redis)
      .dispatchMany(times(20, (n) => (places.includes(n) ? poison() : neighbour())));

    const lives = [];
    const finished = async () => (await redis.call('EXISTS', 'command:pending')) === 0;
    while (!(await finished()) && lives.length < 20) {
      const id = `life-${lives.length}`;
      lives.push(scene.process('worker', { url: redis.url, concurrency: 20, id }));
      await until(async () => !lives.at(-1).running || finished(), PATIENT);
      await inspector.releaseWorker(id);
    }

    expect(lives.length - 1).toBeLessThanOrEqual(MOST_CRASHES * places.length);
    const { commands: failed } = await inspector.list({ queue: 'default', state: 'failed' });
    expect(idsOf(failed)).toEqual(idsOf(places.map((n) => receipts[n])));
    expect(failed).toMatchObject(places.map(() => ({ attempts: 0, error: { code: 'KEELQ_CRASHED' } })));
    expect([...new Set(idsOf(lives.flatMap((life) => life.eventsOf('run'))))]).toEqual(idsOf(receipts));
  });
});

describe.concurrent('a crash among quick commands', () => {
  async function crashMidway(scene, options) {
    const redis = await scene.redis();
    const { inspector } = scene.repository(redis);
    const receipts = await scene
      .producer(redis)
      .dispatchMany(times(2000, (n) => (n === 1000 ? Note('fatal') : Note())));
    const child = scene.process('worker', { url: redis.url, id: 'first', ...options });
    await child.exited;
    const held = await redis.call('HLEN', 'command:running');
    await inspector.releaseWorker('first');
    const { commands } = await inspector.list({ queue: 'default', state: 'ready', limit: 500 });
    const blamed = commands.filter(({ crashes }) => crashes > 0);

    const { runs } = await scene.bystander(redis, { concurrency: 1 });
    await drained(redis);
    expect(runs.map(({ id }) => id)).toEqual(receipts.slice(-runs.length).map(({ id }) => id));
    return { held, blamed, repeated: runs.length - 1000, started: idsOf(child.eventsOf('run')) };
  }

  test('counts against no prefetched command, and gives them all back in order', async ({ scene }) => {
    // A worker that was held up a moment before has handed its reserve back, and then the crash shows nothing.
    const { blamed, started } = await until(async () => {
      const crash = await crashMidway(scene, { concurrency: 1 });
      return crash.held > 1 && crash;
    }, PATIENT);
    expect(blamed.filter(({ id }) => !started.includes(id))).toEqual([]);
    expect(blamed.length).toBeLessThanOrEqual(1);
  });

  test('with prefetch: false finds no more held than there are slots', async ({ scene }) => {
    const { held, repeated } = await crashMidway(scene, { concurrency: 4, prefetch: false });
    expect(held).toBeLessThanOrEqual(4);
    expect(repeated).toBeLessThan(4);
  });

  test('repeats none that had finished well before it', async ({ scene }) => {
    const redis = await scene.redis();
    const child = await scene.workerProcess(redis, { concurrency: 1 });
    await scene.producer(redis).dispatchMany([...times(1000, Note), Hold(), ...times(1000, Note)]);
    await child.saw('run', 1001);
    await until(async () => (await redis.call('HLEN', 'command:running')) === 1, PATIENT);
    await child.kill('SIGKILL');

    expect(await redis.call('HLEN', 'command:pending')).toBe(1001);
  });
});
