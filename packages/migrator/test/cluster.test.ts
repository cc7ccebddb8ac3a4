import { findLeftovers, migrate, migrateFromBullMQ } from '@keelq/migrator';
import { startCluster } from '@keelq/testkit';
import { Queue } from 'bullmq';
import { Cluster } from 'ioredis';
import { createCluster } from 'redis';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { drain, drainPayloads, json, open, range } from './backlog.js';

const cluster = await startCluster();
const { url, port } = cluster.nodes[0];
const redis = await createCluster(cluster.clientOptions).connect();
const onEachNode = (...args) => Promise.all(cluster.nodes.map((node) => node.call(...args)));
afterAll(async () => {
  await redis.destroy();
  await cluster.close();
});
beforeEach(() => onEachNode('FLUSHALL'));

const seed = (numbers) => Promise.all(numbers.map((n) => redis.set(`command:pending:${n}`, json(n))));

test('keys of every node, and fields of the plain and the tagged hashes, move once with two runs at once', async () => {
  await seed(range(700));
  await redis.set(Buffer.from('command:pending:\xff', 'latin1'), json(700));
  await redis.hSet('command:pending', { a: json(701), bad: '?' });
  await redis.hSet('command:{default}:pending', 'b', json(702));
  await redis.hSet('command:failed', 'c', json(-1));
  await redis.sAdd('command:failed:set', 'x');
  expect(await findLeftovers({ url })).toEqual({ oldKeys: 701, foreignFields: 4, unreadable: 0, complete: true });
  expect(await migrate({ url, dryRun: true })).toMatchObject({ moved: 704, unreadable: 1, skipped: 1 });

  const [one, two] = await Promise.all([migrate({ url }), migrate({ url })]);
  expect([one.moved + two.moved, one.unreadable + two.unreadable]).toEqual([704, 1]);
  expect(await findLeftovers({ url })).toEqual({ oldKeys: 0, foreignFields: 0, unreadable: 1, complete: true });
  expect(await drainPayloads(url)).toEqual(range(703));
  expect((await open(url).inspector.status('default')).counts.failed).toBe(2);
});

test('stopped between copy and delete, a rerun repeats nothing; the same key written later is a new command', async () => {
  await seed(range(20));
  await onEachNode('ACL', 'SETUSER', 'default', '-del');
  await expect(migrate({ url })).rejects.toMatchObject({ code: 'KEELQ_STORAGE_REFUSED' });
  await onEachNode('ACL', 'SETUSER', 'default', '+del');
  expect(await drainPayloads(url)).toEqual(range(20));

  expect(await migrate({ url })).toMatchObject({ moved: 0, skippedBecause: { duplicate: 20 } });
  expect(await findLeftovers({ url })).toMatchObject({ oldKeys: 0 });
  expect(await redis.hLen('command:{default}:pending')).toBe(0);

  await seed([3]);
  expect(await migrate({ url })).toMatchObject({ moved: 1 });
});

test('a slow run does not bring back what another run moved and a worker finished', async () => {
  await seed([1]);
  let ran: unknown;
  const decode = async () => {
    await migrate({ url });
    ran = await drainPayloads(url);
  };
  expect(await migrate({ url, decode })).toMatchObject({ moved: 0, skippedBecause: { vanished: 1 } });
  expect(ran).toEqual([1]);
  expect(await redis.hLen('command:{default}:pending')).toBe(0);
});

test('a command that is both a key and a field runs once', async () => {
  await seed(range(20));
  await redis.hSet('command:pending', Object.fromEntries(range(10).map((n) => [n, json(n)])));
  const preview = await migrate({ url, dryRun: true });
  const report = await migrate({ url });
  expect(report).toMatchObject({ moved: 20, skipped: 10, skippedBecause: { duplicate: 10 } });
  expect(preview).toEqual({ ...report, dryRun: true });
  expect(await drainPayloads(url)).toEqual(range(20));
});

test('a BullMQ queue on a cluster', async () => {
  const connection = new Cluster([{ host: '127.0.0.1', port }]);
  const queue = new Queue('mail', { connection, prefix: '{bull}' });
  onTestFinished(() => queue.close().then(() => connection.disconnect()));
  await queue.addBulk(range(5).map((data) => ({ name: 'work', data: { data } })));
  expect(await migrateFromBullMQ({ url, source: 'mail', bullmqPrefix: '{bull}' })).toMatchObject({ moved: 5 });
  expect(await queue.count()).toBe(0);
  expect((await drain(url, { concurrency: 1 })).map(({ payload }) => payload.data)).toEqual(range(5));
});
