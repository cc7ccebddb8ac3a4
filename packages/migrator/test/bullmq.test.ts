import { defineCommand, handle } from '@keelq/core';
import { migrateFromBullMQ } from '@keelq/migrator';
import { startNode, startProxy, startRedis, until } from '@keelq/testkit';
import { FlowProducer, Queue, UnrecoverableError, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { afterAll, afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { drain, holding, open, range, snapshot } from './backlog.js';

const server = await startRedis();
const { url } = server;
const connection = new Redis(url, { maxRetriesPerRequest: null });
const options = { url, source: 'mail' };
let queue: Queue;

beforeEach(async () => {
  await server.call('FLUSHALL');
  queue = new Queue('mail', { connection });
  await queue.waitUntilReady();
});
afterEach(() => queue.close());
afterAll(async () => {
  connection.disconnect();
  await server.close();
});

const addAll = (numbers, opts = {}) => queue.addBulk(numbers.map((n) => ({ name: 'work', data: { n }, opts })));
const order = async (settings) => (await drain(url, { concurrency: 1, ...settings })).map(({ payload }) => payload.n);
const workersGone = () => until(async () => (await queue.getWorkersCount()) === 0);

/** Takes the next job as a worker does, and lets `act` end it. */
async function takeNext(act) {
  const worker = new Worker('mail', null, { connection });
  await act(await worker.getNextJob('token'));
  await worker.close();
  await workersGone();
}

test('jobs keep their name, data, order, due time, attempts and error', async () => {
  await queue.add('work', { n: 'failed' }, { attempts: 4 });
  await takeNext((job) => job.moveToFailed(new UnrecoverableError('No such user'), 'token'));
  await queue.add('work', { n: 'retrying' }, { attempts: 7 });
  await takeNext((job) => job.moveToFailed(new Error('Busy'), 'token'));
  await addAll(['lowest'], { priority: 2 ** 21 - 1 });
  await addAll(['low 1', 'low 2'], { priority: 9 });
  await addAll(['high'], { priority: 1 });
  await addAll(['plain'], { deduplication: { id: 'once' } });
  await addAll(['first'], { lifo: true });
  const later = await queue.add('Old name', { n: 'later' }, { delay: 3_600_000, priority: 3, jobId: 'custom' });
  await later.log('A line');
  const [{ finishedOn }] = await queue.getFailed();

  const settings = { ...options, queue: 'post', rename: { 'Old name': 'remind' } };
  const before = await snapshot(server);
  const preview = await migrateFromBullMQ({ ...settings, dryRun: true });
  expect(await snapshot(server)).toEqual(before);
  const report = await migrateFromBullMQ(settings);
  expect(report).toMatchObject({ moved: 9, skipped: 0, unreadable: 0, movedTo: { failed: 1 }, queues: { post: 9 } });
  expect(preview).toEqual({ ...report, dryRun: true });
  expect(await server.call('KEYS', 'bull:mail:*')).not.toContainEqual(expect.stringMatching(/:(\d|custom|de:|wait)/));

  const { inspector } = open(url);
  const dueAt = later.timestamp + 3_600_000;
  expect(await inspector.find('post', 'custom')).toMatchObject({
    name: 'remind',
    state: 'delayed',
    dueAt,
    priority: -3,
  });
  expect(await inspector.find('post', '1')).toMatchObject({
    ...{ state: 'failed', payload: { n: 'failed' }, attempts: 1, failedAt: finishedOn },
    error: { message: 'No such user', stack: expect.stringContaining('bullmq.test') },
  });
  const runs = await drain(url, { queue: 'post', concurrency: 1 });
  const names = runs.map(({ payload }) => payload.n);
  expect(names).toEqual(['first', 'retrying', 'plain', 'high', 'low 1', 'low 2', 'lowest']);
  expect(runs.slice(0, 2)).toMatchObject([
    { attempt: 1, maxAttempts: 3 },
    { id: '2', attempt: 2, maxAttempts: 7 },
  ]);
});

test('a handler gets the data that a BullMQ worker would have got', async () => {
  await queue.add('work', { wei: 1e18, ns: 2 ** 60, debt: -(2 ** 53), tiny: 5e-324, half: '\ud800' });
  const fromOtherLanguages = ['{"n":1,"n":2}', '[9007199254740993,0.12345678901234567890123]', 'null', ''];
  for (const data of [...fromOtherLanguages, Buffer.from('"caf\xe9"', 'latin1')]) {
    const { id } = await queue.add('work', {});
    await server.call('HSET', `bull:mail:${id}`, 'data', data);
  }
  const expected = await Promise.all(range(6, 1).map(async (id) => (await queue.getJob(`${id}`)).data));
  expect(await migrateFromBullMQ(options)).toMatchObject({ moved: 6, unreadable: 0 });
  expect((await drain(url, { concurrency: 1 })).map(({ payload }) => payload)).toStrictEqual(expected);
});

test('a job that has stalled too often is failed with that reason, and does not run', async () => {
  await addAll(['stalled', 'sound']);
  const worker = new Worker('mail', null, { connection, maxStalledCount: 0, stalledInterval: 10 });
  await worker.getNextJob('token');
  await server.call('DEL', 'bull:mail:1:lock');
  await worker.startStalledCheckTimer();
  await until(() => server.call('HEXISTS', 'bull:mail:1', 'defa'));
  await worker.close();
  await workersGone();
  await server.call('DEL', 'bull:mail:stalled-check');
  expect(await queue.getWaitingCount()).toBe(2);

  expect(await migrateFromBullMQ(options)).toMatchObject({ movedTo: { pending: 1, failed: 1 } });
  expect(await open(url).inspector.find('default', '1')).toMatchObject({
    ...{ state: 'failed', payload: { n: 'stalled' } },
    error: { message: 'job stalled more than allowable limit' },
  });
  expect(await order()).toEqual(['sound']);
});

test('active jobs, flows and schedulers are reported and left', async () => {
  await addAll(['active']);
  await takeNext(() => {});
  const flows = new FlowProducer({ connection });
  await flows.add({ name: 'parent', queueName: 'mail', children: [{ name: 'child', queueName: 'mail' }] });
  await takeNext((job) => job.moveToCompleted('result', 'token', false));
  await flows.add({ name: 'parent', queueName: 'mail', children: [{ name: 'child', queueName: 'mail' }] });
  await flows.close();
  await queue.upsertJobScheduler('yearly', { pattern: '0 0 1 7 *' });
  const counts = await queue.getJobCounts();
  await addAll(range(600));

  const report = await migrateFromBullMQ(options);
  expect(report).toMatchObject({ moved: 600, schedulers: 1, skippedBecause: { active: 1, flow: 3, scheduler: 1 } });
  expect(await queue.getJobCounts()).toEqual(counts);
});

test('a job whose worker died moves once its lock has expired, ahead of those that wait', async () => {
  const [stalled] = await addAll(['stalled', 'running', 'waiting']);
  await takeNext(() => {});
  await takeNext(() => {});
  await server.call('DEL', `bull:mail:${stalled.id}:lock`);

  expect(await migrateFromBullMQ(options)).toMatchObject({ moved: 2, skipped: 1, skippedBecause: { active: 1 } });
  expect(await order()).toEqual(['stalled', 'waiting']);
  expect((await queue.getActive()).map(({ data }) => data.n)).toEqual(['running']);
});

test('it refuses while the queue has a worker, also where CLIENT LIST is forbidden', async () => {
  await addAll([1], { delay: 3_600_000 });
  const worker = new Worker('mail', async () => {}, { connection, name: 'named' });
  onTestFinished(() => worker.close());
  await until(async () => (await queue.getWorkersCount()) && server.call('EXISTS', 'bull:mail:stalled-check'));
  await server.call('ACL', 'SETUSER', 'limited', 'on', '>secret', '~*', '+@all', '-client');
  for (const address of [url, url.replace('//', '//limited:secret@')]) {
    await expect(migrateFromBullMQ({ ...options, url: address })).rejects.toMatchObject({ code: 'KEELQ_LIVE_WORKERS' });
  }
  expect(await migrateFromBullMQ({ ...options, dryRun: true })).toMatchObject({ moved: 1, liveWorkers: 1 });
  await worker.close();
  await workersGone();
  expect(await migrateFromBullMQ(options)).toMatchObject({ moved: 1 });
});

/** Starts a run, and resolves once it has looked for workers a second time or has ended. */
async function startLooking() {
  await server.call('CONFIG', 'RESETSTAT');
  let ended = false;
  const outcome = migrateFromBullMQ(options)
    .catch((error) => error)
    .finally(() => (ended = true));
  const looks = async () => Number(/client\|list:calls=(\d+)/.exec(await server.call('INFO', 'commandstats'))?.[1]);
  await until(async () => ended || (await looks()) > 1);
  return { outcome };
}

test('it refuses while a worker is reconnecting', async () => {
  await addAll([1], { delay: 3_600_000 });
  const proxy = await startProxy(server);
  const worker = new Worker('mail', async () => {}, { connection: { url: proxy.url, retryStrategy: () => 20 } });
  worker.on('error', () => {});
  onTestFinished(() => worker.close(true).finally(() => proxy.close()));
  await until(async () => (await queue.getWorkersCount()) && server.call('EXISTS', 'bull:mail:stalled-check'));
  proxy.refuse();
  await workersGone();
  const { outcome } = await startLooking();
  await proxy.heal();
  expect(await outcome).toMatchObject({ code: 'KEELQ_LIVE_WORKERS' });
  expect(await queue.getDelayedCount()).toBe(1);
});

test('it refuses when a worker that is not listed checks for stalled jobs', async () => {
  await addAll([1]);
  await server.call('SET', 'bull:mail:stalled-check', '1');
  const { outcome } = await startLooking();
  await server.call('SET', 'bull:mail:stalled-check', '2');
  expect(await outcome).toMatchObject({ code: 'KEELQ_LIVE_WORKERS' });
});

test('jobs that were stored and run but not removed are not stored again', async () => {
  await addAll(range(5));
  const proxy = await startProxy(server);
  onTestFinished(() => proxy.close());
  const stop = new AbortController();
  void proxy.cutReply('spareId', { beforeCut: () => stop.abort() });
  await expect(migrateFromBullMQ({ ...options, url: proxy.url, signal: stop.signal })).rejects.toThrow(/aborted/);
  expect(await order()).toEqual(range(5));
  expect(await queue.count()).toBe(5);

  await addAll([5]);
  expect(await migrateFromBullMQ(options)).toMatchObject({ moved: 1, skippedBecause: { duplicate: 5 } });
  expect(await queue.count()).toBe(0);
  expect(await order()).toEqual([5]);
});

test('two runs at once, one losing replies, keep the order and make no duplicate', async () => {
  await addAll(range(1200));
  const proxy = await startProxy(server);
  onTestFinished(() => proxy.close());
  proxy.cutEvery(3, holding('EVALSHA'));
  const troubled = migrateFromBullMQ({ ...options, url: proxy.url });
  await until(() => proxy.cuts > 0);
  const [one, two] = await Promise.all([troubled, migrateFromBullMQ(options)]);
  expect(one.moved + two.moved).toBe(1200);
  expect(await queue.count()).toBe(0);
  expect(await server.call('LRANGE', 'command:ready', '0', '-1')).toEqual(range(1200, 1).map(String));
});

test('a job whose id is taken gets another, and unreadable data is parked', async () => {
  const repository = open(url);
  for (const id of ['1', '2']) await repository.store(id, { name: 'work', payload: { n: `ours ${id}` } });
  await repository.markAsFailed('2');
  await addAll(['a', 'b', 'c']);
  await server.call('HSET', 'bull:mail:3', 'data', '{"n":1,');
  expect(await migrateFromBullMQ(options)).toMatchObject({ moved: 2, unreadable: 1 });
  expect(await repository.inspector.find('default', '2')).toMatchObject({ payload: { n: 'ours 2' } });
  expect(await repository.inspector.find('default', '3')).toMatchObject({ bytes: Buffer.from('{"n":1,') });
  expect(await order()).toEqual(['ours 1', 'a', 'b']);
});

test('a queue that does not exist gets a clear error', async () => {
  await expect(migrateFromBullMQ({ url, source: 'mial' })).rejects.toThrow(/no BullMQ queue "mial" under the prefix/);
});

test('a queue is imported where no bullmq package is installed', async () => {
  await addAll([1, 2]);
  const child = startNode(new URL('./fixtures/without-bullmq.mjs', import.meta.url), { args: [url] });
  await child.exited;
  expect(child.stdout.trim()).toBe('moved 2');
});

test('a dry run with handlers reports the jobs that have no handler or would fail their schema', async () => {
  await queue.addBulk([
    { name: 'remind', data: { at: new Date() } },
    { name: 'remind', data: { at: new Date() } },
    { name: 'coerced', data: { at: new Date() } },
    { name: 'checked', data: { n: 1 } },
    { name: 'forgotten', data: {} },
  ]);
  const schemas = {
    remind: z.object({ at: z.date() }),
    coerced: z.object({ at: z.coerce.date() }),
    checked: z.object({ n: z.number() }).refine(async ({ n }) => n > 1, 'Too small'),
  };
  const handlers = Object.entries(schemas).map(([name, schema]) =>
    handle(defineCommand(name, { schema }), () => expect.unreachable()),
  );
  const before = await snapshot(server);
  expect((await migrateFromBullMQ({ ...options, handlers, dryRun: true })).wouldNotRun).toMatchObject({
    noHandler: 1,
    invalid: 3,
    groups: [
      { cause: 'invalid', name: 'remind', count: 2, id: '1', reason: expect.stringMatching(/at: .*expected date/) },
      { cause: 'invalid', name: 'checked', count: 1, reason: expect.stringContaining('Too small') },
      { cause: 'noHandler', name: 'forgotten', queue: 'default', count: 1, id: '5' },
    ],
  });
  const elsewhere = await migrateFromBullMQ({ ...options, handlers, queue: 'other', dryRun: true });
  expect(elsewhere.wouldNotRun).toMatchObject({ noHandler: 5, invalid: 0 });
  expect(await snapshot(server)).toEqual(before);
});

test('a job whose id and spare id are both taken stays, and is listed as a problem', async () => {
  const add = (n) => queue.add('work', { n }, { jobId: 'taken', timestamp: 1 });
  await open(url).store('taken', { name: 'work', payload: { n: 'stored' } });
  await add('takes the spare id');
  expect(await migrateFromBullMQ(options)).toMatchObject({ moved: 1, problems: [] });
  await add('stays');
  expect(await migrateFromBullMQ(options)).toMatchObject({
    moved: 0,
    skippedBecause: { conflict: 1 },
    problems: [{ id: 'taken', reason: 'Another pending command has this id' }],
  });
  expect(await queue.getWaitingCount()).toBe(1);
});
