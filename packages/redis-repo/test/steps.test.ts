import { createCommandBus, defineCommand, describeSteps, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { type RedisServer, startCluster, startNode, startProxy, startRedis, until } from '@keelq/testkit';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { stepScenarios } from '../../core/test/step-scenarios.js';

const PATIENT = { timeoutMs: 60_000 };
const STEP_KEYS = /:(pending|waiting|parents|mail|journal\w*)$/;
const range = (count) => Array.from({ length: count }, (_, index) => index);
const Parent = defineCommand('parent');
const Child = defineCommand('child');

let redis: RedisServer;
let prefixes = 0;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.close());

function open(onTestFinished, options) {
  const repository = createRedisRepository(options);
  onTestFinished(() => repository.close());
  return repository;
}

async function work(onTestFinished, options, handlers, queues) {
  const bus = createCommandBus({ repository: open(onTestFinished, options), handlers });
  const worker = await startWorker(bus, { queues });
  onTestFinished(() => worker.stop({ graceMs: 0 }));
  return bus;
}

async function leftOn(servers, prefix) {
  const keys = await Promise.all(servers.map((server) => server.call('KEYS', `${prefix}:*`)));
  return keys.flat().filter((key) => STEP_KEYS.test(key));
}

describe('on Redis', () => {
  stepScenarios((onTestFinished) => open(onTestFinished, { url: redis.url, prefix: `scenario${prefixes++}` }));
});

/** A parent that takes every kind of step, with children spread over `queues`. */
function tree(queues) {
  const ran = [];
  const parent = handle(Parent, async (_, { step }) => {
    for (const n of range(5)) await step.run(`step ${n}`, () => void ran.push(`step ${n}`));
    const children = range(600).map((n) => ({ command: Child(n), options: { queue: queues[n % queues.length] } }));
    const results = await step.callMany('all', children);
    const notes = [];
    while (notes.at(-1) !== 'last') notes.push(await step.waitFor(`note ${notes.length}`, { topic: 'note' }));
    return { results, notes };
  });
  return { ran, handlers: [parent, handle(Child, (n) => ran.push(n) && n)] };
}

async function expectWholeTree(expect, bus, ran) {
  const result = bus.request(Parent(), { id: 'p', timeoutMs: PATIENT.timeoutMs });
  await until(() => ran.length > 0, PATIENT);
  const notes = ['a', 'b', 'c', 'd', 'last'];
  for (const note of notes) expect(await bus.notify(Parent, 'p', 'note', note)).toBe(true);
  expect(await result).toEqual({ results: range(600), notes });
  expect([ran.length, new Set(ran).size]).toEqual([605, 605]);
}

test.concurrent('through cut replies, each step, child and notification counts once', async ({
  expect,
  onTestFinished,
}) => {
  // The caller has its own proxy. Among the worker's calls, one of its own could be cut until its retries ran out.
  const [proxy, callerSide] = await Promise.all([startProxy(redis), startProxy(redis)]);
  onTestFinished(() => Promise.all([proxy.close(), callerSide.close()]));
  const queues = ['default', 'other'];
  const { ran, handlers } = tree(queues);
  await work(onTestFinished, { url: proxy.url, prefix: 'cut' }, handlers, queues);
  const bus = createCommandBus({ repository: open(onTestFinished, { url: callerSide.url, prefix: 'cut' }) });
  proxy.cutEvery(4, 'cut:');
  callerSide.cutEvery(3, 'note');
  await expectWholeTree(expect, bus, ran);
  expect(proxy.cuts).toBeGreaterThan(5);
  expect(callerSide.cuts).toBeGreaterThan(1);
  await proxy.heal();
  await expect.poll(() => leftOn([redis], 'cut'), { timeout: 20_000 }).toEqual([]);
});

test.concurrent('a tree and a cancel cross the shards of a cluster', async ({ expect, onTestFinished }) => {
  const cluster = await startCluster({ shards: 2 });
  onTestFinished(() => cluster.close());
  const queues = ['default', 'a', 'b', 'c'];
  const owners = await Promise.all(queues.map((queue) => cluster.ownerOf(`command:{${queue}}:pending`)));
  expect(new Set(owners).size).toBe(2);
  const { ran, handlers } = tree(queues);
  const Stuck = defineCommand('stuck');
  const stuck = handle(Stuck, (depth, { step }) =>
    depth < 3 ? step.call('down', Stuck(depth + 1), { queue: queues[depth + 1], id: 'below' }) : step.waitFor('never'),
  );
  const bus = await work(onTestFinished, { url: cluster.nodes[0].url }, [...handlers, stuck], queues);
  await expectWholeTree(expect, bus, ran);

  await bus.dispatch(Stuck(0), { id: 'top' });
  await until(async () => (await bus.status(Stuck, 'below', { queue: 'c' }))?.state === 'waiting', PATIENT);
  await bus.cancel(Stuck, 'top');
  await expect.poll(() => leftOn(cluster.nodes, 'command'), { timeout: 20_000 }).toEqual([]);
});

test.concurrent('a worker that is killed half way through its children leaves the rest to the next', async ({
  expect,
  onTestFinished,
}) => {
  const options = { url: redis.url, prefix: 'killed' };
  const repository = open(onTestFinished, options);
  const result = createCommandBus({ repository }).request(Parent(), { id: 'p', timeoutMs: PATIENT.timeoutMs });
  const doomed = startNode(new URL('steps/half-spawner.js', import.meta.url), { args: [JSON.stringify(options)] });
  onTestFinished(() => doomed.kill('SIGKILL'));
  await until(async () => (await describeSteps(repository, 'default', 'p'))[1]?.children.spawned === 500, PATIENT);
  await doomed.kill('SIGKILL');
  await repository.inspector.releaseWorker('doomed');

  const ran = [];
  const parent = handle(Parent, async (_, { step }) => [
    await step.run('first', () => 'by the second worker'),
    await step.callMany('all', range(900).map(Child), { queue: 'other' }),
  ]);
  await work(onTestFinished, options, [parent, handle(Child, (n) => ran.push(n) && n)], ['default', 'other']);
  expect(await result).toEqual(['by the first worker', range(900)]);
  expect(ran).toHaveLength(900);
});
