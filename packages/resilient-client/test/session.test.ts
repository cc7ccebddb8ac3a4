import { mayHaveRun, recipeOf } from '@keelq/resilient-client';
import { type RedisServer, startRedis, until } from '@keelq/testkit';
import { WatchError } from 'redis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { behindProxy, clientFor, failure, SHORT_TIMEOUT_MS } from './setup.js';

let server: RedisServer;
beforeAll(async () => {
  server = await startRedis();
});
afterAll(() => server.close());

async function reconnect(proxy, client) {
  const ready = new Promise((resolve) => client.once('ready', resolve));
  proxy.dropConnections();
  await ready;
}

test.each([
  ['watch()', (client) => client.watch('k')],
  ['a raw WATCH', (client) => client.sendCommand(['watch', 'k'])],
])('a transaction after %s does not commit on another connection', async (_name, watch) => {
  const { proxy, client } = await behindProxy(server);
  await watch(client);
  await reconnect(proxy, client);
  await client.watch('other');
  const error = await failure(client.multi().set('k', 'unguarded').exec());
  expect([error instanceof WatchError, mayHaveRun(error), await client.get('k')]).toEqual([true, false, null]);
  await server.call('SET', 'other', 'changed');
  await watch(client);
  expect(await client.multi().set('k', 'guarded').exec()).toEqual(['OK']);
});

test('WATCH guards the prefixed key, and is itself retried', async () => {
  const { proxy, client } = await behindProxy(server, { keyPrefix: 'app:' });
  proxy.cutReply('WATCH');
  await client.watch(['k']);
  expect(client.isWatching).toBe(true);
  await server.call('SET', 'app:k', 'changed');
  expect(await failure(client.multi().set('k', 'v').exec())).toBeInstanceOf(WatchError);
  await client.watch('k');
  await reconnect(proxy, client);
  await client.unwatch();
  expect(await client.multi().set('k', 'v').exec()).toEqual(['OK']);
});

test('a watched transaction that was refused is not sent again without its guard', async () => {
  const { client, retries } = await behindProxy(server);
  await client.watch('k');
  await server.call('CONFIG', 'SET', 'min-replicas-to-write', '1');
  const error = await failure(client.multi().set('k', 'v').exec());
  await server.call('CONFIG', 'SET', 'min-replicas-to-write', '0');
  expect([error.message.split(' ')[0], mayHaveRun(error), retries]).toEqual(['NOREPLICAS', false, []]);
});

test('the rest of a raw MULTI does not run outside it', async () => {
  const { proxy, client } = await behindProxy(server);
  await client.sendCommand(['MULTI']);
  await reconnect(proxy, client);
  expect(await failure(client.set('k', 'v'))).toBeInstanceOf(WatchError);
  expect(await failure(client.sendCommand(['EXEC']))).toBeInstanceOf(WatchError);
  expect(await client.get('k')).toBe(null);
});

test.each([
  ['select()', (client) => client.select(3)],
  ['a raw SELECT', (client) => client.sendCommand(['SELECT', '3'])],
  ['a pipeline', (client) => client.multi().select(3).execAsPipeline()],
  ['a transaction', (client) => client.multi().select(3).exec()],
])('the database chosen by %s is kept, also in the recipe', async (_name, select) => {
  const { proxy, client } = await behindProxy(server);
  await select(client);
  await reconnect(proxy, client);
  expect(await client.sendCommand(['CLIENT', 'INFO'])).toContain(' db=3 ');
  expect(recipeOf(client).options.database).toBe(3);
});

test.each([
  ['select()', (client) => client.select(3)],
  ['a transaction', (client) => client.multi().select(3).exec()],
])('calls behind %s do not run in the old database when it gives up', async (_name, select) => {
  const { proxy, client } = await behindProxy(server, { retryLimit: 1 });
  proxy.cutEvery(1, 'SELECT');
  const selecting = failure(select(client));
  expect(await failure(client.incr('n'))).toMatchObject({ code: 'NOT_RUN' });
  await selecting;
  expect([await client.get('n'), await server.call('INFO', 'keyspace')]).toEqual([null, '# Keyspace\r\n']);
});

test.each([
  ['select()', (client) => client.select(99)],
  ['a transaction', (client) => client.multi().select(99).exec()],
])('calls behind %s are not run when the server has no such database', async (_name, select) => {
  const { client } = await behindProxy(server);
  const [, error] = await Promise.all([failure(select(client)), failure(client.incr('n'))]);
  expect([error.code, error.cause.message, await client.get('n')]).toEqual([
    'NOT_RUN',
    'The SELECT before it failed',
    null,
  ]);
});

test('calls between unawaited selects each run once in their own database, through a cut and a close', async () => {
  const { proxy, client } = await behindProxy(server);
  proxy.cutReply('SELECT');
  const calls = [1, 2, 1].flatMap((database) => [client.select(database), client.rPush('list', `${database}`)]);
  await client.close();
  expect((await Promise.all(calls)).filter((_, index) => index % 2)).toEqual([1, 1, 2]);
  expect((await server.call('INFO', 'keyspace')).match(/db\d/g)).toEqual(['db1', 'db2']);
});

test('a database in the URL gives way to a later SELECT in the recipe', async () => {
  const client = await clientFor({ url: `${server.url.replace(/\/$/, '')}/2` }).connect();
  await client.select(5);
  const copy = await clientFor(recipeOf(client).options).connect();
  expect(await copy.sendCommand(['CLIENT', 'INFO'])).toContain(' db=5 ');
});

test.each([2, 3])('subscriptions survive a cut and a silent socket under RESP%i', async (RESP) => {
  const { proxy, client } = await behindProxy(server, { RESP, replyTimeoutMs: SHORT_TIMEOUT_MS, retryLimit: 10 });
  const heard = [];
  proxy.cutRequest('subscribe');
  await client.subscribe('news', (message) => heard.push(message));
  await client.pSubscribe('new*', (message) => heard.push(message));
  await reconnect(proxy, client);
  await server.call('PUBLISH', 'news', 'one');
  await until(() => heard.length === 2);
  proxy.blackhole();
  await until(() => !client.isReady);
  await proxy.heal();
  await until(() => client.isReady);
  await client.pUnsubscribe();
  await server.call('PUBLISH', 'news', 'two');
  await until(() => heard.length === 3);
  expect(heard).toEqual(['one', 'one', 'two']);
});

test('MONITOR survives a cut', async () => {
  const { proxy, client } = await behindProxy(server);
  const lines = [];
  await client.monitor((line) => lines.push(line));
  await reconnect(proxy, client);
  await server.call('GET', 'marker');
  await until(() => lines.some((line) => line.includes('marker')));
  await client.reset();
  expect(await client.ping()).toBe('PONG');
});

test('the client-side cache forgets what changed during a gap', async () => {
  const { proxy, client } = await behindProxy(server, { clientSideCache: {} });
  expect(await client.get('k')).toBe(null);
  proxy.refuse();
  await server.call('SET', 'k', 'v');
  await proxy.heal();
  await until(() => proxy.connections === 2 && client.isReady);
  expect(await client.get('k')).toBe('v');
});

test('an exec() that was never sent leaves its WATCH standing', async () => {
  const { proxy, client } = await behindProxy(server);
  await client.watch('k');
  proxy.refuse();
  await until(() => !client.isReady);
  const commit = () => failure(client.multi().set('k', 'unguarded').exec());
  expect(await commit()).toMatchObject({ code: 'NOT_RUN' });
  await proxy.heal();
  await until(() => client.isReady);
  expect(await commit()).toBeInstanceOf(WatchError);
  expect([client.isWatching, await client.get('k')]).toEqual([false, null]);
});
