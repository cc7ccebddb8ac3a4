import { createResilientSentinel, primariesOf } from '@keelq/resilient-client';
import { freePort, type SentinelGroup, startSentinel, until } from '@keelq/testkit';
import { WatchError } from 'redis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { callsOf, closing, failure, range } from './setup.js';
import {
  expectExitAfterClose,
  expectNoReplicatedWriteLost,
  expectOnlySafeRepeats,
  expectOrderWhileConnecting,
  withProxyFor,
} from './topology.js';

let group: SentinelGroup;
beforeAll(async () => {
  group = await startSentinel();
});
afterAll(() => group.close());

const sentinelWith = (options = {}) => closing(createResilientSentinel({ ...group.clientOptions, ...options }));

test('never duplicates INCR, and repeats what is safe', async () => {
  await expectOnlySafeRepeats(await withProxyFor(group.primary, sentinelWith));
});

test('passes over a dead Sentinel, and holds calls in order while connecting', async () => {
  const dead = { host: '127.0.0.1', port: await freePort() };
  const client = sentinelWith({ sentinelRootNodes: [dead, ...group.clientOptions.sentinelRootNodes] });
  await expectOrderWhileConnecting(client, 'list');
  expect([await primariesOf(client), client.isReady]).toEqual([[undefined], true]);
});

test('connect() fails clearly with no Sentinel, an unknown name or a wrong password', async () => {
  const faults = [
    { sentinelRootNodes: [{ host: '127.0.0.1', port: await freePort() }] },
    { name: 'nameless' },
    { nodeClientOptions: { username: 'nobody', password: 'hunter2' } },
  ];
  const clients = faults.map((fault) => sentinelWith({ ...fault, retryDelayMs: 1 }));
  const errors = await Promise.all(clients.map((client) => failure(client.connect())));
  expect(errors.map(({ code, message }) => [code, /ECONNREFUSED|No such master|WRONGPASS/.exec(message)?.[0]])).toEqual(
    [
      ['CONNECT_FAILED', 'ECONNREFUSED'],
      ['CONNECT_FAILED', 'No such master'],
      ['AUTH_FAILED', 'WRONGPASS'],
    ],
  );
  expect([clients[0].isOpen, (await failure(clients[0].get('k'))).code]).toEqual([false, 'CLIENT_CLOSED']);
});

test('reads go to a replica when asked to, in duplicates too', async () => {
  const client = closing(await sentinelWith({ replicaPoolSize: 1 }).duplicate().connect());
  await until(async () => (await client.strLen('absent')) === 0 && (await callsOf(group.replica, 'strlen')));
  expect([...client.getReplicaNodes()]).toEqual([[{ host: '127.0.0.1', port: group.replica.port }, 1]]);
});

test('a lease has a connection of its own, and leaves no WATCH behind', async () => {
  const client = await sentinelWith().connect();
  const aborted = client.use(async (lease) => {
    await lease.watch('guarded');
    await client.set('guarded', 'changed');
    return lease.multi().set('guarded', 'mine').exec();
  });
  expect(await failure(aborted)).toBeInstanceOf(WatchError);
  await client.use((lease) => lease.watch('guarded'));
  await client.set('guarded', 'changed again');
  expect(await client.use((lease) => lease.multi().set('guarded', 'mine').exec())).toEqual(['OK']);
});

test('the process exits after close()', () => expectExitAfterClose(sentinelWith()));

test('when the primary is killed, work and subscriptions move on, and no replicated write is lost', async () => {
  const client = await sentinelWith().connect();
  const heard = [];
  await client.subscribe('news', (message) => heard.push(message));
  const lease = await client.acquire();
  await lease.watch('guarded');
  const elsewhere = await sentinelWith().connect();
  await elsewhere.sendCommand(false, ['SELECT', '3']);
  await expectNoReplicatedWriteLost(client, () => group.killPrimary().then(() => group.primary));
  expect(client.getMasterNode().port).toBe(group.primary.port);
  expect(await failure(lease.multi().set('guarded', 'unguarded').exec())).toBeInstanceOf(WatchError);
  await until(() => client.publish('news', 'moved'));
  expect(await until(() => heard[0])).toBe('moved');
  await until(() => elsewhere.getMasterNode().port === group.primary.port);
  expect(await elsewhere.sendCommand(false, ['CLIENT', 'INFO'])).toContain(' db=3 ');
});

test('calls that wait on a frozen primary move to its successor, in order', async () => {
  await group.rejoin();
  const client = await sentinelWith({ replyTimeoutMs: 600_000 }).connect();
  const [frozen, successor] = [group.primary, group.replica];
  frozen.freeze();
  const writes = range(20).map((score) => client.zAdd('order', { score: Number(score), value: 'last' }));
  await Promise.all([...writes, group.replacePrimary()]).finally(() => frozen.thaw());
  expect(await successor.call('ZSCORE', 'order', 'last')).toBe('19');
});
