import { inspect } from 'node:util';
import {
  ConnectError,
  createFromRecipe,
  createResilientClient,
  createResilientCluster,
  isResilientClient,
  mayHaveRun,
  primariesOf,
  recipeOf,
  runCommand,
} from '@keelq/resilient-client';
import { freePort, type RedisServer, startNode, startProxy, startRedis, until } from '@keelq/testkit';
import { createClient, createClientPool, createCluster, createSentinel } from 'redis';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { behindProxy, clientFor, closing, EXIT, failure, range, SHORT_TIMEOUT_MS } from './setup.js';

let server: RedisServer;
beforeAll(async () => {
  server = await startRedis({ tls: true, password: 'hunter2' });
});
afterAll(() => server.close());

test('connect() gives up with a typed error, fails the calls that waited, and may be called again', async () => {
  const proxy = closing(await startProxy(server));
  proxy.refuse();
  const client = clientFor(proxy.clientOptions);
  const errors = [];
  client.on('error', (error) => errors.push(error));
  const [error, early] = await Promise.all([client.connect(), client.incr('never')].map(failure));
  expect(error).toBeInstanceOf(ConnectError);
  expect(error).toMatchObject({ code: 'CONNECT_FAILED', cause: { code: 'ECONNREFUSED' } });
  expect(error.message).toContain(`:${proxy.port}`);
  expect(inspect(error)).not.toContain('hunter2');
  expect([early.code, mayHaveRun(early), errors.length, client.isOpen]).toEqual(['NOT_RUN', false, 3, false]);
  await proxy.heal();
  expect(await Promise.all([client.connect(), client.connect(), client.get('never')])).toEqual([client, client, null]);
});

test('connect() gives up on a silent handshake', async () => {
  const proxy = closing(await startProxy(server));
  proxy.blackhole();
  const error = await failure(clientFor({ ...proxy.clientOptions, replyTimeoutMs: 100, retryLimit: 1 }).connect());
  expect(error).toMatchObject({ code: 'CONNECT_FAILED', cause: { code: 'NO_REPLY' } });
});

test.each([
  [3, 'wrong-secret'],
  [2, 'wrong-secret'],
  [3, ''],
  [2, ''],
])('under RESP%i the password "%s" fails at the first attempt', async (RESP, password) => {
  const proxy = closing(await startProxy(server));
  const url = proxy.url.replace('hunter2', password);
  const error = await failure(clientFor({ ...proxy.clientOptions, url, RESP }).connect());
  expect([error.code, proxy.connections]).toEqual(['AUTH_FAILED', 1]);
  expect(inspect(error)).not.toContain('wrong-secret');
});

test('no error shows the password, even if the server echoes it or the URL is malformed', async () => {
  const old = closing(await startRedis({ args: ['--rename-command', 'HELLO', ''] }));
  const echoed = await failure(clientFor({ url: old.url, password: 'hunter2' }).connect());
  const malformed = await failure((async () => clientFor({ url: 'redis://:hunter2@host:port' }))());
  expect([echoed.message, malformed.message]).toEqual([
    expect.stringContaining('HELLO'),
    expect.stringContaining('url'),
  ]);
  expect(inspect([echoed, malformed], { depth: 5 })).not.toContain('hunter2');
});

test('works for a user who may only read and write keys', async () => {
  await server.call('ACL', 'SETUSER', 'app', 'on', '>pw', '~*', '+get', '+set');
  const proxy = closing(await startProxy(server));
  const client = await clientFor({ ...proxy.clientOptions, url: proxy.url.replace(/\/\/.*@/, '//app:pw@') }).connect();
  proxy.cutReply('value');
  expect(await client.set('k', 'value')).toBe('OK');
  const denied = await failure(client.keys('*'));
  expect([proxy.cuts, denied.message.split(' ')[0], mayHaveRun(denied)]).toEqual([1, 'NOPERM', false]);
});

test('reconnects by itself any number of times, with no error listener and no leak warning', async () => {
  const { proxy, client } = await behindProxy(server, {
    socket: { ...server.clientOptions.socket, reconnectStrategy: 1 },
  });
  const warned = vi.fn();
  process.on('warning', warned);
  client.removeAllListeners('error');
  let attempts = 0;
  client.on('reconnecting', () => attempts++);
  proxy.refuse();
  await until(() => attempts > 30);
  expect([client.isOpen, client.isReady]).toEqual([true, false]);
  await proxy.heal();
  await until(() => client.isReady);
  process.off('warning', warned);
  expect(warned).not.toHaveBeenCalled();
});

test('honours a reconnectStrategy that stops, and disableOfflineQueue', async () => {
  const stop = new Error('enough');
  const socket = { ...server.clientOptions.socket, reconnectStrategy: (retries) => (retries < 2 ? 20 : stop) };
  const { proxy, client, retries } = await behindProxy(server, { socket, disableOfflineQueue: true });
  const offline = new Promise((resolve) => client.once('error', () => resolve(failure(client.get('k')))));
  const terminated = new Promise((resolve) => client.once('terminated', resolve));
  proxy.refuse();
  expect([(await offline).code, await terminated, client.isOpen, retries]).toEqual(['NOT_RUN', stop, false, []]);
});

test('close() lets calls finish, retries included, and refuses new ones', async () => {
  const { proxy, client } = await behindProxy(server);
  proxy.cutReply('value');
  const [reply, , late] = await Promise.all([client.set('k', 'value'), client.close(), failure(client.get('k'))]);
  expect([reply, late.code, client.isReady]).toEqual(['OK', 'CLIENT_CLOSED', false]);
  await client.close();
});

test('close() returns though a command blocks for ever', async () => {
  const { client } = await behindProxy(server, { replyTimeoutMs: SHORT_TIMEOUT_MS });
  const blocked = failure(client.blPop('empty', 0));
  await client.close();
  expect((await blocked).code).toBe('OUTCOME_UNKNOWN');
});

test('destroy() tells written calls from unwritten ones, and connect() may follow at once', async () => {
  const { client } = await behindProxy(server);
  const written = failure(client.blPop('empty', 0));
  await until(async () => /blocked_clients:1/.test(await server.call('INFO', 'clients')));
  const unwritten = failure(client.incr('n'));
  client.destroy();
  for (const _ of range(3)) {
    const abandoned = failure(client.connect());
    client.destroy();
    expect((await abandoned).code).toBe('CONNECT_FAILED');
  }
  await client.connect();
  expect([(await written).code, (await unwritten).code, await client.get('n')]).toEqual([
    'OUTCOME_UNKNOWN',
    'CLIENT_CLOSED',
    null,
  ]);
});

test('the process exits after destroy() in a silent TLS handshake', async () => {
  const proxy = closing(await startProxy(server));
  proxy.blackhole();
  const { url, socket } = proxy.clientOptions;
  const options = { url, socket: { ...socket, connectTimeout: 600_000 }, replyTimeoutMs: 600_000 };
  const child = startNode(EXIT, { args: [JSON.stringify({ kind: 'client', options }), 'destroy while connecting'] });
  expect([(await child.exited).code, child.stdout]).toEqual([0, 'CONNECT_FAILED\ndone\n']);
});

test('unref() holds across a reconnect and during an outage', async () => {
  const proxy = closing(await startProxy(server));
  const child = startNode(EXIT, { args: [JSON.stringify({ kind: 'client', options: proxy.clientOptions }), 'unref'] });
  await child.waitForOutput('connected');
  proxy.dropConnections();
  await child.waitForOutput('reconnected');
  proxy.refuse();
  expect([(await child.exited).code, child.stderr]).toEqual([0, '']);
});

test('takes its defaults from the environment, as people type them', async () => {
  vi.stubEnv('REDIS_RETRY_LIMIT', ' 1\r');
  vi.stubEnv('REDIS_RETRY_DELAY', '1');
  const { proxy, client, retries } = await behindProxy(server, { retryDelayMs: undefined }).finally(vi.unstubAllEnvs);
  proxy.cutEvery(1, 'GET');
  await failure(client.get('k'));
  expect(retries).toMatchObject([{ attempt: 1, delayMs: 1 }]);
});

test.each([
  ['retryLimit', -1],
  ['retryLimit', 1.5],
  ['retryDelayMs', Number.NaN],
  ['retryDelayMs', '50'],
  ['replyTimeoutMs', 0],
  ['allowExitWhenIdle', 'true'],
  ['safeCommands', 'INCR'],
  ['safeScripts', [null]],
  ['REDIS_RETRY_LIMIT', 'two'],
  ['REDIS_RETRY_DELAY', '-5'],
])('refuses %s of %s by name', (name, value) => {
  if (name.startsWith('REDIS_')) vi.stubEnv(name, value);
  expect(() => createResilientClient({ [name]: value })).toThrow(name);
  vi.unstubAllEnvs();
});

test('a recipe from a plain or a resilient client is cloneable and opens a like connection', async () => {
  for (const create of [createClient, createResilientClient]) {
    const original = create({ ...structuredClone(server.clientOptions), database: 4 });
    const copy = closing(createFromRecipe(structuredClone(recipeOf(original.asap()))));
    expect([isResilientClient(original), isResilientClient(copy), copy.isOpen]).toEqual([
      create !== createClient,
      true,
      false,
    ]);
    await copy.connect();
    expect(await runCommand(copy, ['CLIENT', 'INFO'])).toContain(' db=4 ');
    expect(await primariesOf(copy)).toEqual([undefined]);
  }
});

test('recipes come from plain Sentinel and Cluster clients too, and from nothing else', async () => {
  const sentinel = { name: 'main', sentinelRootNodes: [{ host: '127.0.0.1', port: await freePort() }] };
  const cluster = { rootNodes: [{ url: server.url }] };
  expect(recipeOf(createSentinel(sentinel))).toEqual({ kind: 'sentinel', options: sentinel });
  expect(recipeOf(createCluster(cluster))).toEqual({ kind: 'cluster', options: cluster });
  expect(() => recipeOf(createClientPool())).toThrow('Pools and other Redis libraries are not supported');
  expect([null, undefined, 'redis://', {}].some(isResilientClient)).toBe(false);
});

test.each([
  ['redis://:hunter2@127.0.0.1:port', {}, /not a valid URL/],
  ['redis://:hunter2@127.0.0.1', { tls: true }, /rediss/],
  ['rediss://:hunter2@127.0.0.1', { tls: false }, /rediss/],
])('the error for %s with %j does not show the password', async (url, socket, message) => {
  for (const create of [
    async () => createResilientClient({ url, socket }),
    async () => createResilientCluster({ rootNodes: [{ url }], defaults: { socket } }),
  ]) {
    const error = await failure(create());
    expect(error.message).toMatch(message);
    expect(inspect(error)).not.toContain('hunter2');
  }
});

test("a pool's clients have the timeouts that node-redis gives them", async () => {
  const timeoutsOf = async (client) => {
    const pool = closing(await client.createPool().connect());
    return pool.execute(({ options }) => [options.commandOptions?.timeout, options.socket.connectTimeout]);
  };
  const options = () => structuredClone(server.clientOptions);
  expect(await timeoutsOf(clientFor(options()))).toEqual(await timeoutsOf(createClient(options())));
});
