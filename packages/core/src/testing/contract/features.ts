import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { handleBatch } from '../../command/batch.js';
import { defineCommand } from '../../command/definition.js';
import { handle } from '../../command/handler.js';
import { PermanentError, RetryLaterError } from '../../errors.js';
import { DEFAULT_QUEUE } from '../../limits.js';
import { defineSchedule } from '../../schedules/schedule.js';
import { assertFields, type Cases, range, until } from './rig.js';

const Job = defineCommand<number>('job', { backoff: 1 });

/** The features as users meet them, through a bus and real workers. */
export const FEATURE_CASES: Cases = {
  async 'workers run each command once, also one given to store'(rig) {
    const runs: number[] = [];
    await rig.startWorkers(2, [handle(Job, async (number) => void runs.push(number))]);
    await rig.repository.store('by-hand', Job(0));
    await rig.bus.dispatchMany(range(1999).map((number) => Job(number + 1)));
    await rig.seen('succeeded', 2000);
    assert.deepEqual(
      runs.sort((a, b) => a - b),
      range(2000),
    );
    await rig.assertCounts({});
  },

  async 'a payload is the same after a delay, a retry, a failure and a replay'(rig) {
    const Rich = defineCommand('rich', { maxAttempts: 2, backoff: 1 });
    const payload = [new Date(1), 2n ** 64n, new Map([[{}, new Set([[]])]]), Buffer.from([0, 255]), Number.NaN];
    const seen: unknown[] = [];
    const handler = handle(Rich, (received) => assert.ok(seen.push(received) === 3, 'Not yet'));
    await rig.startWorkers(1, [handler]);
    const { id } = await rig.bus.dispatch(Rich(payload), { delayMs: 5 });
    await rig.seen('failed');
    assertFields(await rig.find(id), { state: 'failed', attempts: 2, payload });
    await rig.apply('retry', id);
    await rig.seen('succeeded');
    assert.deepEqual(seen, [payload, payload, payload]);
  },

  async 'workers keep each ordering key in order, through retries and failures'(rig) {
    const runs: number[][] = [[], [], []];
    const busy = new Set<number>();
    let overlaps = 0;
    const handler = handle(Job, async (number, { attempt }) => {
      if (busy.size === busy.add(number % 3).size) overlaps += 1;
      runs[number % 3]?.push(number);
      await nextTurn();
      busy.delete(number % 3);
      if (number === 7) throw new PermanentError();
      if (number % 5 === 0 && attempt === 1) throw new Error('Once more');
    });
    await rig.startWorkers(2, [handler]);
    await rig.bus.dispatchMany(range(60).map((n) => ({ command: Job(n), options: { orderingKey: `key-${n % 3}` } })));
    await rig.seen('succeeded', 59);
    const expected = range(60).flatMap((number) => (number % 5 === 0 ? [number, number] : [number]));
    assert.deepEqual(
      runs,
      range(3).map((key) => expected.filter((number) => number % 3 === key)),
    );
    assert.equal(overlaps, 0);
  },

  async 'workers share a concurrency cap, and a handler can ask to run later'(rig) {
    const attempts = new Set<number>();
    const deferred = new Set<number>();
    let running = 0;
    let most = 0;
    const handler = handle(Job, async (number, { attempt }) => {
      attempts.add(attempt);
      most = Math.max(most, ++running);
      await until(() => most >= 3);
      await nextTurn();
      running -= 1;
      if (deferred.size < deferred.add(number).size) throw new RetryLaterError(5);
    });
    await rig.startWorkers(2, [handler], { limits: { [DEFAULT_QUEUE]: { concurrency: 3 } } });
    await rig.bus.dispatchMany(range(30).map(Job));
    await rig.seen('succeeded', 30);
    assert.deepEqual([most, [...attempts], deferred.size], [3, [1], 30]);
  },

  async 'workers that declare one schedule dispatch one command for each tick'(rig) {
    const ticks: number[] = [];
    const handler = handle(Job, (_, { tickAt }) => void ticks.push(Number(tickAt)));
    await rig.startWorkers(3, [handler], { schedules: [defineSchedule('beat', Job(0), { everyMs: 100 })] });
    await rig.seen('succeeded', ticks.length + 3);
    assert.equal(new Set(ticks).size, ticks.length);
    assert.deepEqual(
      ticks.filter((tick) => tick % 100 !== 0),
      [],
    );
    assert.equal((await rig.status()).workers[0]?.schedules[0]?.name, 'beat');
  },

  async 'request gives the result, the final error, or word that the command was removed'(rig) {
    const Double = Job.returning<bigint>();
    const handler = handle(Double, (number, { attempt }) => {
      if (number < 0 || attempt === 1) throw Object.assign(new RangeError(`Attempt ${attempt}`), { code: 'E_LOW' });
      return BigInt(number) * 2n;
    });
    await rig.startWorkers(1, [handler]);
    const results = await Promise.all(range(20).map((number) => rig.bus.request(Double(number))));
    assert.deepEqual(
      results,
      range(20).map((number) => BigInt(number * 2)),
    );
    await assert.rejects(rig.bus.request(Double(-1)), { name: 'RangeError', message: 'Attempt 3', code: 'E_LOW' });
    const deleted = rig.bus.request(Double(1), { id: 'deleted', delayMs: 60_000 });
    const gone = assert.rejects(deleted, { code: 'KEELQ_COMMAND_GONE' });
    await until(async () => (await rig.apply('delete', 'deleted')) === 1);
    await gone;
  },

  async 'a batch handler gets several commands, and fails them one by one'(rig) {
    const batches: number[][] = [];
    const handler = handleBatch(Job, { maxSize: 4, maxWaitMs: 60_000 }, (items) => {
      batches.push(items.map(({ payload }) => payload));
      items.find(({ payload }) => payload === 5)?.fail(new PermanentError());
    });
    await rig.bus.dispatchMany(range(8).map((number) => ({ command: Job(number), options: { id: `id-${number}` } })));
    await rig.startWorkers(1, [handler]);
    await Promise.all([rig.seen('succeeded', 7), rig.seen('failed')]);
    assert.deepEqual(batches, [range(4), range(8).slice(4)]);
    assert.deepEqual(await rig.list('failed'), ['id-5']);
  },

  async 'progress shows in the inspector, and cancel aborts the running handler'(rig) {
    let reason: { code?: string } | undefined;
    const handler = handle(Job, async (_, { signal, progress }) => {
      progress({ done: 3n });
      await once(signal, 'abort');
      reason = signal.reason;
    });
    await rig.startWorkers(2, [handler]);
    const { id } = await rig.bus.dispatch(Job(1));
    await until(async () => (await rig.find(id))?.progress !== undefined);
    assert.deepEqual((await rig.find(id))?.progress, { done: 3n });
    await rig.apply('cancel', id);
    await rig.seen('discarded');
    assert.equal(reason?.code, 'KEELQ_CANCELLED');
    await rig.assertCounts({});
  },

  async 'closing the repository stops its workers, which hand their commands back'(rig) {
    let started = false;
    const handler = handle(Job, (_, { signal }) => {
      started = true;
      return once(signal, 'abort');
    });
    await rig.startWorkers(1, [handler]);
    await rig.bus.dispatch(Job(1));
    await until(() => started);
    await rig.repository.close();
    assert.deepEqual(
      rig.events.map(({ type }) => type),
      ['released'],
    );
  },

  async 'a worker with several queues starves none'(rig) {
    const Mail = defineCommand<number>('mail', { queue: 'mail' });
    const order: string[] = [];
    const handlers = [Job, Mail].map((definition) => handle(definition, async (_, { name }) => void order.push(name)));
    await rig.bus.dispatchMany([...range(90).map(Job), ...range(90).map(Mail)]);
    await rig.startWorkers(1, handlers, { concurrency: 1 });
    await rig.seen('succeeded', 180);
    const mails = order.slice(0, 40).filter((name) => name === 'mail').length;
    assert.ok(mails >= 15 && mails <= 25, `One queue had ${mails} of the first 40 turns`);
    await rig.bus.dispatch(Mail(0));
    await rig.seen('succeeded', 181);
  },
};
