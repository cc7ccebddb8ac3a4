// What programs written for node-redis rely on.
import {
  createResilientClient,
  createResilientCluster,
  createResilientSentinel,
  mayHaveRun,
  NotRunError,
  OutcomeUnknownError,
  ResilientClientError,
  recipeOf,
  runScript,
} from '@keelq/resilient-client';
import { type Cluster, type RedisServer, startCluster, startNode, startRedis } from '@keelq/testkit';
import { ClientClosedError, ClientOfflineError, createClient, createCluster, RedisClient } from 'redis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { clientFor, closing, failure, SET_SCRIPT } from './setup.js';

let server: RedisServer;
let cluster: Cluster;
beforeAll(async () => {
  [server, cluster] = await Promise.all([startRedis(), startCluster({ shards: 2 })]);
});
afterAll(() => Promise.all([server.close(), cluster.close()]));

const unconnected = () => [
  createResilientClient(),
  createResilientCluster({ rootNodes: [] }),
  createResilientSentinel({ name: 'main', sentinelRootNodes: [] }),
];

test("a closed client's error is node-redis' and this package's at once", async () => {
  for (const client of unconnected()) {
    const error = await failure(client.get('k'));
    const classes = [ClientClosedError, NotRunError, ResilientClientError, OutcomeUnknownError];
    expect(classes.map((Class) => error instanceof Class)).toEqual([true, true, true, false]);
    expect([error.code, error.message, mayHaveRun(error)]).toEqual(['CLIENT_CLOSED', 'The client is closed', false]);
  }
  expect([new ClientClosedError(), null, 'text'].some((value) => value instanceof NotRunError)).toBe(false);
});

test('has the modules of the "redis" package, as have its copies', () => {
  const plain = createClient();
  for (const client of unconnected().flatMap((original) => [original, original.duplicate()])) {
    for (const name of ['json', 'ft', 'ts', 'bf', 'topK']) {
      expect(Object.keys(Object.getPrototypeOf(client[name]))).toEqual(Object.keys(Object.getPrototypeOf(plain[name])));
    }
  }
});

test('disableOfflineQueue holds during connect()', async () => {
  const disabled = { disableOfflineQueue: true };
  const clustered = closing(createResilientCluster({ ...cluster.clientOptions, defaults: disabled }));
  for (const client of [clientFor({ url: server.url, ...disabled }), clustered]) {
    const [, error] = await Promise.all([client.connect(), failure(client.incr('offline'))]);
    expect(error).toBeInstanceOf(ClientOfflineError);
    expect([error.code, await client.get('offline')]).toEqual(['NOT_RUN', null]);
  }
});

test.for(['destroy', 'close'])("a cluster emits node-redis' events up to %s(), and connects once", async (end) => {
  async function eventsOf(client) {
    const events = [];
    for (const name of ['node-connect', 'node-ready', 'connect', 'node-disconnect', 'disconnect']) {
      client.on(name, () => events.push(name));
    }
    await client.connect();
    await expect(client.connect()).rejects.toThrow('Cluster already open');
    // The nodes connect side by side, in no fixed order.
    const opening = events.splice(0, 4).sort();
    const ended = client[end]();
    if (ended) await ended;
    return [...opening, ...events];
  }
  const expected = await eventsOf(createCluster(cluster.clientOptions));
  expect(expected.filter((name) => name === 'node-disconnect')).toHaveLength(2);
  expect(await eventsOf(createResilientCluster(cluster.clientOptions))).toEqual(expected);
});

test('a resilient cluster changes nothing for a plain one with the same options', async () => {
  const resilient = closing(createResilientCluster(cluster.clientOptions));
  const plain = closing(await createCluster(cluster.clientOptions).connect());
  await resilient.connect();
  const isPlain = ({ masters }) => masters[0].client.sendCommand === RedisClient.prototype.sendCommand;
  expect([isPlain(plain), isPlain(resilient)]).toEqual([true, false]);
});

test("a cluster's scan, and a command for every shard, reach all keys", async () => {
  const client = closing(await createResilientCluster(cluster.clientOptions).connect());
  await client.flushAll();
  await client.mSet({ '{a}k': '1', '{b}k': '2' });
  const keys = [];
  for await (const page of client.scanIterator()) keys.push(...page);
  expect([keys.sort(), await client.dbSize()]).toEqual([['{a}k', '{b}k'], 2]);
});

test.for(['redis-4', 'redis-5'])('a recipe comes from a client of %s', async (name) => {
  const older = (await import(name)).createClient({ url: server.url, database: 2 });
  const copy = await clientFor(structuredClone(recipeOf(older)).options).connect();
  expect((await copy.clientInfo()).db).toBe(2);
});

test("OpenTelemetry's instrumentation gets one span for each of the user's commands, under its parent", async () => {
  const child = startNode(new URL('fixtures/traced.cjs', import.meta.url), { args: [server.url] });
  expect([(await child.exited).code, child.stderr]).toEqual([0, '']);
  expect(JSON.parse(child.stdout)).toEqual([
    'early redis-GET',
    'typed redis-SET',
    'raw redis-STRLEN',
    'multi redis-INCR',
  ]);
});

test('a lone script is written without a turn of the event loop', async () => {
  const client = await clientFor({ url: server.url }).connect();
  const reply = failure(runScript(client, SET_SCRIPT, { keys: ['prompt'], args: ['v'] }));
  await new Promise((resolve) => process.nextTick(resolve));
  client.destroy();
  expect((await reply).code).toBe('OUTCOME_UNKNOWN');
});
