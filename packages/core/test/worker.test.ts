import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  createMemoryRepository,
  defineCommand,
  handle,
  PermanentError,
  RetryLaterError,
  runPending,
  StorageError,
} from '@keelq/core';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { aborted, aroundExchanges, captureWarnings, gate, range, setUp, until } from './setup.js';

const Job = defineCommand('job', { backoff: (attempt) => attempt * 1000 });
const still = () => ({ repository: createMemoryRepository({ now: () => 0 }) });
const raw = (id, fields) => ({ id, idGiven: true, name: 'job', queue: 'default', payload: '1', ...fields });

afterEach(() => vi.useRealTimers());

describe('attempts', () => {
  test('a failing command is retried after each backoff, with one id, then failed with its error', async () => {
    const runs = [];
    const handler = handle(Job, (_, { id, attempt, maxAttempts }) => {
      runs.push(`${id} ${attempt}/${maxAttempts}`);
      throw new Error(`boom ${attempt}`);
    });
    const { bus, repository, find } = setUp([handler], still());
    await bus.dispatch(Job(), { id: 'a' });
    expect(await runPending(bus)).toMatchObject([{ type: 'retrying', attempt: 1, delayMs: 1000 }]);
    repository.advance(999);
    expect(await runPending(bus)).toEqual([]);
    repository.advance(1);
    expect(await runPending(bus)).toMatchObject([{ type: 'retrying', attempt: 2, delayMs: 2000 }]);
    repository.advance(2000);
    expect(await runPending(bus)).toMatchObject([{ type: 'failed', attempt: 3, error: { message: 'boom 3' } }]);
    expect(runs).toEqual(['a 1/3', 'a 2/3', 'a 3/3']);
    expect(await find('a')).toMatchObject({
      state: 'failed',
      attempts: 3,
      failedAt: 3000,
      error: { message: 'boom 3' },
    });
  });

  test.each([
    ['PermanentError', new PermanentError('no'), { type: 'failed' }, 1],
    ["another copy's PermanentError", { code: 'KEELQ_PERMANENT' }, { type: 'failed' }, 1],
    ['RetryLaterError', new RetryLaterError(429), { type: 'deferred', delayMs: 429 }, 0],
    ['RetryLaterError with no number', new RetryLaterError(Number.NaN), { type: 'deferred', delayMs: 1000 }, 0],
    ['undefined', undefined, { type: 'retrying' }, 1],
  ])('throwing %s', async (_, thrown, outcome, attempts) => {
    const { bus, find } = setUp([handle(Job, () => Promise.reject(thrown))], still());
    const { id } = await bus.dispatch(Job());
    expect(await runPending(bus)).toMatchObject([outcome]);
    expect((await find(id)).attempts).toBe(attempts);
  });

  test.each([
    ['throws', () => JSON.parse(''), [{ id: 'a', error: { name: 'SyntaxError' } }], ['KEELQ_BACKOFF_FAILED']],
    ['gives no number', () => undefined, [], []],
  ])('a backoff function that %s means one second', async (_, backoff, reports, codes) => {
    const warnings = captureWarnings();
    const Odd = defineCommand('odd', { backoff });
    const { bus, ofType, find } = setUp([handle(Odd, () => Promise.reject(new Error('boom')))], still());
    await bus.dispatch(Odd(), { id: 'a' });
    expect(await runPending(bus)).toMatchObject([{ type: 'retrying', delayMs: 1000 }]);
    expect(await find('a')).toMatchObject({ attempts: 1, dueAt: 1000, error: { message: 'boom' } });
    expect(ofType('backoff-failed')).toMatchObject(reports);
    expect(warnings).toEqual(codes);
  });

  test.each([z.string(), z.string().refine(async () => true)])(
    'a stored payload is validated again (%#)',
    async (schema) => {
      const runs = [];
      const { bus, repository } = setUp([handle(defineCommand('job', { schema }), (text) => runs.push(text))]);
      await repository.writer.write('default', [raw('bad'), raw('good', { payload: '"ok"' })]);
      const failures = (await runPending(bus)).filter(({ type }) => type === 'failed');
      expect(failures).toMatchObject([{ id: 'bad', attempt: 1, error: { cause: { code: 'KEELQ_INVALID_PAYLOAD' } } }]);
      expect(runs).toEqual(['ok']);
    },
  );

  test('an unreadable payload is failed, and a migrated command keeps its attempts', async () => {
    const { bus, repository, find } = setUp([handle(Job, () => Promise.reject(new Error('boom')))]);
    await repository.writer.write('default', [
      raw('bad', { payload: '{' }),
      raw('old', { attempts: 1, maxAttempts: 2 }),
    ]);
    await runPending(bus);
    expect(await find('bad')).toMatchObject({ state: 'failed', error: { code: 'KEELQ_CORRUPT_COMMAND' } });
    expect(await find('old')).toMatchObject({ state: 'failed', attempts: 2 });
  });

  test('a name without a handler waits, however long, for a worker that has one', async () => {
    const Newer = defineCommand('newer');
    const { bus, repository, find } = setUp([handle(Job, () => {})], still());
    await bus.dispatch(Newer(), { id: 'a' });
    await bus.dispatch(Job());
    expect(await runPending(bus)).toMatchObject([{ type: 'succeeded', name: 'job' }]);
    expect((await repository.inspector.status('default')).unhandled).toEqual(['newer']);
    repository.advance(30 * 86_400_000);
    expect(await runPending(bus)).toEqual([]);
    expect(await runPending(bus, { only: 'a' })).toMatchObject([{ type: 'unhandled' }]);
    expect(await find('a')).toMatchObject({ state: 'ready', attempts: 0 });
    const newer = setUp([handle(Newer, () => {})], { repository });
    expect(await runPending(newer.bus)).toMatchObject([{ type: 'succeeded', id: 'a', attempt: 1 }]);
  });
});

describe('timeouts', () => {
  const Short = defineCommand('short', { timeoutMs: 10, maxAttempts: 2, backoff: 0 });

  test.each([
    ['rejects', (signal) => aborted(signal)],
    ['returns', (signal) => aborted(signal).catch(() => 'partial')],
  ])('abort the signal and use an attempt, when the handler then %s', async (_, wait) => {
    const { bus } = setUp([handle(Short, (_, { signal }) => wait(signal))]);
    await bus.dispatch(Short());
    const error = { code: 'KEELQ_TIMEOUT' };
    expect(await runPending(bus)).toMatchObject([
      { type: 'retrying', error },
      { type: 'failed', error },
    ]);
  });

  test('take the slot from a handler that ignores its signal, five seconds later', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    const warnings = captureWarnings();
    const [started, late] = [gate(), gate()];
    const Stuck = defineCommand('stuck', { maxAttempts: 1 });
    const { bus, start, seen, ofType, find } = setUp([
      handle(Stuck, () => started.open() ?? late.opened),
      handle(Job, () => {}),
    ]);
    const [{ id }] = await bus.dispatchMany([Stuck(), Job()]);
    const worker = await start({ concurrency: 1 });
    await started.opened;
    await vi.advanceTimersByTimeAsync(15 * 60_000 + 4990);
    expect([ofType('abandoned'), worker.health().running]).toEqual([[], 1]);
    await seen('succeeded');
    late.open();
    await worker.stop();
    expect(await find(id)).toMatchObject({ state: 'failed', error: { code: 'KEELQ_TIMEOUT' } });
    expect([ofType('abandoned').length, ofType('succeeded').length, warnings]).toEqual([1, 1, ['KEELQ_ABANDONED']]);
  });
});

describe('slots', () => {
  test('a worker fills its slots and claims no more', async () => {
    const { open, opened } = gate();
    const { bus, start, counts, seen } = setUp([handle(Job, () => opened)]);
    await bus.dispatchMany(range(30).map(Job));
    const worker = await start();
    await until(() => worker.health().running === 10);
    await nextTurn();
    expect(await counts()).toMatchObject({ running: 10, ready: 20 });
    open();
    await seen('succeeded', 30);
  });

  test('fast commands are claimed ahead, and go back in order when one turns out slow', async () => {
    const { open, opened } = gate();
    const runs = [];
    let [held, released] = [0, 0];
    const repository = aroundExchanges(async ({ settlements }, exchange) => {
      released += settlements.filter(({ kind }) => kind === 'release').length;
      const reply = await exchange();
      held += reply.claimed.length - settlements.length;
      return reply;
    });
    let slowAt: number | undefined;
    const handler = handle(Job, async (number) => {
      runs.push(number);
      if (slowAt !== undefined || held < 5) return;
      slowAt = number;
      await opened;
    });
    const { bus, start, counts, seen } = setUp([handler], { repository });
    await bus.dispatchMany(range(3000).map(Job));
    await start({ concurrency: 1 });
    await until(() => slowAt !== undefined && held === 1);
    expect(released).toBeGreaterThan(0);
    expect(await counts()).toMatchObject({ running: 1, ready: 2999 - slowAt });
    open();
    await seen('succeeded', 3000);
    expect(runs).toEqual(range(3000));
  });

  test.each([
    [false, (most) => expect(most).toBe(3)],
    ['auto', (most) => expect(most).toBeGreaterThan(10)],
  ])('with prefetch %j, what a worker holds beyond its slots never counts as running', async (prefetch, check) => {
    let [held, mostHeld, mostRunning] = [0, 0, 0];
    const repository = aroundExchanges(async ({ settlements }, exchange) => {
      const reply = await exchange();
      held += reply.claimed.length - settlements.length;
      mostHeld = Math.max(mostHeld, held);
      mostRunning = Math.max(mostRunning, (await counts()).running);
      return reply;
    });
    const { bus, start, counts, seen } = setUp([handle(Job, async () => {})], { repository });
    await bus.dispatchMany(range(400).map(Job));
    await start({ concurrency: 3, prefetch });
    await seen('succeeded', 400);
    check(mostHeld);
    expect(mostRunning).toBe(3);
  });

  test.each([
    [{}, { a: 10, b: 10 }],
    [{ queues: { a: { concurrency: 2 }, b: { concurrency: 15 } } }, { a: 2, b: 15 }],
    [
      { queues: { a: { concurrency: 2 }, b: {} }, concurrency: 12 },
      { a: 2, b: 10 },
    ],
  ])('under %j the queues run %j at once', async (options, expected) => {
    const definitions = ['a', 'b'].map((queue) => defineCommand(queue, { queue }));
    const running = { a: 0, b: 0 };
    const { open, opened } = gate();
    const { bus, start, seen } = setUp(
      definitions.map((one) => handle(one, (_, { queue }) => ++running[queue] && opened)),
    );
    await bus.dispatchMany(definitions.flatMap((definition) => range(30).map(definition)));
    await start(options);
    await until(() => running.a + running.b >= expected.a + expected.b);
    for (const _ of range(20)) await nextTurn();
    expect(running).toEqual(expected);
    open();
    await seen('succeeded', 60);
  });

  test("under one cap, a lone command waits for no more than one reserve of another queue's", async () => {
    const Mail = defineCommand('mail', { queue: 'mail' });
    const waits = [];
    let started = 0;
    const bulk = handle(Job, async () => {
      if (++started % 1000 === 0) await bus.dispatch(Mail(started));
      await nextTurn();
    });
    const { bus, start, seen } = setUp([bulk, handle(Mail, (sentAt) => waits.push(started - sentAt))]);
    await bus.dispatchMany(range(4999).map(Job));
    await start({ concurrency: 20 });
    await seen('succeeded', 5003);
    expect(Math.max(...waits)).toBeLessThanOrEqual(1000 + 20);
  });

  test('under one cap, no reserve grows while another queue makes an exchange for which it had no slot', async () => {
    const Mail = defineCommand('mail', { queue: 'mail' });
    const claimedAhead = { beside: 0, inAll: 0 };
    let slotless = 0;
    let underWay = false;
    const repository = aroundExchanges(async ({ queue, count, ahead }, exchange) => {
      claimedAhead.inAll += ahead;
      if (underWay) claimedAhead.beside += ahead;
      if (queue !== 'mail' || count > 0) return exchange();
      slotless += 1;
      underWay = true;
      for (const _ of range(60)) await nextTurn();
      underWay = false;
      return exchange();
    });
    let started = 0;
    const bulk = handle(Job, async () => {
      // A failure is reported at once, and so before the queue has a slot again.
      if (++started % 1000 === 0) await bus.dispatch(Mail(), { maxAttempts: 1 });
      await nextTurn();
    });
    const { bus, start, seen } = setUp([bulk, handle(Mail, () => Promise.reject(new Error('No')))], { repository });
    await bus.dispatchMany(range(9999).map(Job));
    await start({ concurrency: 20 });
    await seen('succeeded', 9999);
    expect([slotless > 0, claimedAhead.inAll > 0, claimedAhead.beside]).toEqual([true, true, 0]);
  });

  test('setConcurrency raises the cap at once, and after lowering it starts nothing until there is room', async () => {
    const gates = range(12).map(gate);
    const company = [];
    const handler = handle(Job, (n) => company.push(worker.health().running) && gates[n].opened);
    const { bus, start, seen } = setUp([handler]);
    const worker = await start({ concurrency: 2 });
    await bus.dispatchMany(range(12).map(Job));
    await until(() => company.length === 2);
    worker.setConcurrency(6);
    await until(() => company.length === 6);
    worker.setConcurrency(1);
    for (const n of range(12)) {
      gates[n].open();
      await seen('succeeded', n + 1);
    }
    expect(company).toEqual([1, 2, 3, 4, 5, 6, 1, 1, 1, 1, 1, 1]);
  });

  test('a worker takes only from its queues, and shares its slots among them', async () => {
    const definitions = ['a', 'b', 'c'].map((queue) => defineCommand(queue, { queue }));
    const running = [];
    const { open, opened } = gate();
    const { bus, start, seen, repository } = setUp(
      definitions.map((one) => handle(one, (_, { queue }) => running.push(queue) && opened)),
    );
    await bus.dispatchMany(definitions.flatMap((definition) => range(20).map(definition)));
    await start({ queues: ['a', 'b'], concurrency: 8 });
    await until(() => running.length === 8);
    expect(running.toSorted().join('')).toBe('aaaabbbb');
    open();
    await seen('succeeded', 40);
    expect((await repository.inspector.status('c')).counts.ready).toBe(20);
  });

  test.each([
    ['a rate limit', { limits: { default: { rate: { max: 1, perMs: 3_600_000 } } } }, {}],
    ['a delay', {}, { delayMs: 3_600_000 }],
  ])('a worker waits out %s without polling', async (_, options, later) => {
    const requests = [];
    const repository = aroundExchanges((request, exchange) => requests.push(request) && exchange());
    const { bus, start, seen, ofType } = setUp([handle(Job, () => {})], { repository });
    await bus.dispatchMany([Job(1), { command: Job(2), options: later }]);
    await start(options);
    await seen('succeeded');
    for (const _ of range(200)) await nextTurn();
    expect(requests.length).toBeLessThan(10);
    expect(ofType('succeeded')).toHaveLength(1);
    repository.advance(3_600_000);
    await seen('succeeded', 2);
  });
});

describe('reports', () => {
  test('progress is the latest value, within a limit', async () => {
    const { open, opened } = gate();
    const handler = handle(Job, (_, { progress }) => {
      expect(() => progress('x'.repeat(65_536))).toThrow('Invalid progress');
      for (const done of range(1000)) progress(done);
      return opened;
    });
    const { bus, start, find } = setUp([handler]);
    const { id } = await bus.dispatch(Job());
    await start({ id: 'worker-1' });
    await until(async () => (await find(id)).progress !== undefined);
    expect(await find(id)).toMatchObject({ progress: 999, worker: 'worker-1' });
    open();
  });

  test('outcomes reach the history, which keeps an hour', async () => {
    const Twice = defineCommand('twice', { maxAttempts: 2, backoff: 0 });
    const { bus, repository } = setUp([handle(Job, () => {}), handle(Twice, () => JSON.parse(''))], still());
    await bus.dispatchMany([Job(), Job(), Twice()]);
    await runPending(bus);
    expect(await repository.inspector.history('default')).toMatchObject([
      { at: 0, succeeded: 2, retried: 1, failed: 1 },
    ]);
    repository.advance(3_600_000);
    expect(await repository.inspector.history('default')).toEqual([]);
  });

  test('a worker whose replies are lost says so once, and runs each command once', async () => {
    let losing = true;
    const repository = aroundExchanges(async (_, exchange) => {
      const reply = await exchange();
      if (losing) throw new StorageError('KEELQ_UNAVAILABLE', 'down');
      return reply;
    });
    const runs = [];
    const { bus, start, seen, events } = setUp([handle(Job, (number) => runs.push(number))], { repository });
    await bus.dispatchMany(range(20).map(Job));
    const worker = await start();
    await seen('storage-down');
    expect(worker.health()).toMatchObject({ status: 'down', error: { message: 'down' } });
    losing = false;
    await seen('succeeded', 20);
    expect(runs).toEqual(range(20));
    expect(events.map(({ type }) => type).filter((type) => type.startsWith('storage'))).toEqual([
      'storage-down',
      'storage-up',
    ]);
  });
});

describe('runPending', () => {
  test('runs what handlers dispatch, to any queue', async () => {
    const Next = defineCommand('next', { queue: 'other' });
    const { bus } = setUp([
      handle(Next, (n) => n > 0 && bus.dispatch(Job(n - 1))),
      handle(Job, (n) => bus.dispatch(Next(n))),
    ]);
    await bus.dispatch(Job(2));
    expect((await runPending(bus)).map(({ name }) => name).join()).toBe('job,next,job,next,job,next');
  });

  test('stops at max, and runs one chosen command even if it is delayed', async () => {
    const { bus, counts } = setUp([handle(Job, () => {})]);
    await bus.dispatchMany([...range(30).map(Job), { command: Job(), options: { id: 'late', delayMs: 60_000 } }]);
    expect(await runPending(bus, { max: 12 })).toHaveLength(12);
    expect(await runPending(bus, { only: 'late' })).toMatchObject([{ id: 'late', type: 'succeeded' }]);
    expect(await runPending(bus, { only: 'unknown' })).toEqual([]);
    expect(await counts()).toMatchObject({ ready: 18, delayed: 0, running: 0 });
  });

  test('hands back what is running when its signal is aborted', async () => {
    const controller = new AbortController();
    const { bus, counts } = setUp([handle(Job, (_, { signal }) => Promise.all([aborted(signal), controller.abort()]))]);
    await bus.dispatch(Job());
    expect(await runPending(bus, { signal: controller.signal })).toMatchObject([{ type: 'released' }]);
    expect((await counts()).ready).toBe(1);
  });
});
