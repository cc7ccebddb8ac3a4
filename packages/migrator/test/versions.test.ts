import { migrateFromBullMQ } from '@keelq/migrator';
import { startRedis, until } from '@keelq/testkit';
import Bull from 'bull';
import * as bullmq6 from 'bullmq';
import * as bullmq4 from 'bullmq-4';
import * as bullmq5 from 'bullmq-5';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { drain, open } from './backlog.js';

const server = await startRedis();
const { url } = server;
const connection = { host: '127.0.0.1', port: server.port };
const options = { url, source: 'mail' };
const HOUR = 3_600_000;
const YEARLY = '0 0 1 7 *';
afterAll(() => server.close());
beforeEach(() => server.call('FLUSHALL'));

const runAll = (names) => drain(url, { concurrency: 1, names });
const hasWorker = async () => / name=bull:/.test(await server.call('CLIENT', 'LIST'));

/** Spares each run its wait for a worker that might reconnect. */
async function forgetWorkers() {
  await until(async () => !(await hasWorker()));
  await server.call('DEL', 'bull:mail:stalled-check');
}

describe.each([
  [4, bullmq4],
  [5, bullmq5],
  [6, bullmq6],
])('BullMQ %i', (version, { Queue, Worker }) => {
  function openQueue() {
    const queue = new Queue('mail', { connection });
    onTestFinished(() => queue.close());
    return queue;
  }

  test.each([false, true])('jobs of every state move, and a schedule stays (paused: %s)', async (paused) => {
    const queue = openQueue();
    await queue.add('work', { n: 'failed' });
    await queue.add('work', { n: 'retrying' }, { attempts: 7 });
    const worker = new Worker('mail', null, { connection });
    const taken = [await worker.getNextJob('token'), await worker.getNextJob('token')];
    for (const job of taken) await job.moveToFailed(new Error('No such user'), 'token', false);
    await worker.close();
    await forgetWorkers();
    await queue.add('work', { n: 'low' }, { priority: 9 });
    await queue.add('work', { n: 'high' }, { priority: 1 });
    await queue.add('work', { n: 'plain' });
    const later = await queue.add('work', { n: 'later' }, { delay: HOUR, jobId: 'later' });
    if (version === 6) await queue.upsertJobScheduler('yearly', { pattern: YEARLY });
    else await queue.add('yearly', {}, { repeat: { pattern: YEARLY } });
    if (paused) await queue.pause();

    expect(await migrateFromBullMQ(options)).toMatchObject({
      ...{ system: 'bullmq', movedTo: { pending: 5, failed: 1 }, unreadable: 0 },
      ...{ schedulers: 1, skipped: 1, skippedBecause: { scheduler: 1 } },
    });
    const left = await queue.getJobs(['wait', 'prioritized', 'delayed', 'failed']);
    expect(left.filter(Boolean).map(({ name }) => name)).toEqual(['yearly']);
    const { inspector } = open(url);
    expect(await inspector.find('default', 'later')).toMatchObject({ dueAt: later.timestamp + HOUR });
    expect(await inspector.find('default', '1')).toMatchObject({ attempts: 1, error: { message: 'No such user' } });
    const runs = await runAll(['work']);
    expect(runs.map(({ payload }) => payload.n)).toEqual(['retrying', 'plain', 'high', 'low']);
    expect(runs[0]).toMatchObject({ attempt: 2, maxAttempts: 7 });
  });

  test('a live worker is noticed', async () => {
    await openQueue().add('work', {}, { delay: HOUR });
    const worker = new Worker('mail', async () => {}, { connection });
    onTestFinished(() => worker.close());
    await until(hasWorker);
    await expect(migrateFromBullMQ(options)).rejects.toMatchObject({ code: 'KEELQ_LIVE_WORKERS' });
  });
});

describe('Bull 4', () => {
  function openQueue() {
    const queue = new Bull('mail', { redis: connection });
    onTestFinished(() => queue.close());
    return queue;
  }

  test.each([false, true])('jobs keep their order, due time, attempts and error (paused: %s)', async (paused) => {
    const queue = openQueue();
    await queue.add('work', { n: 'failed' });
    await queue.add('work', { n: 'retrying' }, { attempts: 7 });
    const taken = [await queue.getNextJob(), await queue.getNextJob()];
    for (const job of taken) await job.moveToFailed(new Error('No such user'));
    await queue.add('work', { n: 'plain' });
    await queue.add('work', { n: 'lowest' }, { priority: 2 ** 31 });
    await queue.add('work', { n: 'low' }, { priority: 9 });
    await queue.add('work', { n: 'high' }, { priority: 1, debounce: { id: 'once' } });
    const later = await queue.add('work', { n: 'later' }, { delay: HOUR, jobId: 'later' });
    // Bull's own list, whose right end runs first, is the order to keep.
    const waiting = (await server.call('LRANGE', 'bull:mail:wait', '0', '-1')).reverse();
    if (paused) await queue.pause();

    const report = await migrateFromBullMQ(options);
    expect(report).toMatchObject({ system: 'bull', movedTo: { pending: 6, failed: 1 }, skipped: 0, unreadable: 0 });
    expect((await server.call('KEYS', 'bull:mail:*')).filter((key) => !/:(id|meta|meta-paused)$/.test(key))).toEqual(
      [],
    );
    const { inspector } = open(url);
    expect(await inspector.find('default', 'later')).toMatchObject({ dueAt: later.timestamp + HOUR });
    expect(await inspector.find('default', '1')).toMatchObject({
      ...{ state: 'failed', attempts: 1 },
      error: { message: 'No such user', stack: expect.stringContaining('versions.test') },
    });
    const runs = await runAll(['work']);
    expect(runs.map(({ id }) => id)).toEqual(waiting);
    expect(runs.map(({ payload }) => payload.n)).toEqual(['high', 'low', 'lowest', 'retrying', 'plain']);
    expect(runs[3]).toMatchObject({ attempt: 2, maxAttempts: 7 });
  });

  test('a repeatable job is reported and stays, so that its schedule goes on', async () => {
    const queue = openQueue();
    await queue.add('yearly', {}, { repeat: { cron: YEARLY } });
    const promoted = await queue.add('daily', {}, { repeat: { every: 24 * HOUR } });
    await promoted.promote();
    const counts = await queue.getJobCounts();
    expect(counts).toMatchObject({ waiting: 1, delayed: 1 });
    const report = await migrateFromBullMQ(options);
    expect(report).toMatchObject({ moved: 0, schedulers: 2, skippedBecause: { scheduler: 2 } });
    expect(await queue.getJobCounts()).toEqual(counts);
  });

  test('a job without a name is named after its queue, unless rename says otherwise', async () => {
    const queue = openQueue();
    await queue.add({ n: 1 });
    await migrateFromBullMQ(options);
    await queue.add({ n: 2 });
    await migrateFromBullMQ({ ...options, rename: { __default__: 'work' } });
    expect(await runAll(['mail', 'work'])).toMatchObject([
      { name: 'mail', payload: { n: 1 } },
      { name: 'work', payload: { n: 2 } },
    ]);
  });

  test('a live worker is noticed', async () => {
    const queue = openQueue();
    await queue.add({}, { delay: HOUR });
    void queue.process(async () => {});
    await until(hasWorker);
    await expect(migrateFromBullMQ(options)).rejects.toMatchObject({ code: 'KEELQ_LIVE_WORKERS' });
  });
});
