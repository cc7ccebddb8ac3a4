import { setImmediate as nextTurn } from 'node:timers/promises';
import { createMemoryRepository, defineCommand, handle, StorageError } from '@keelq/core';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { aborted, aroundExchanges, captureWarnings, gate, range, setUp, until } from './setup.js';

const Job = defineCommand('job');
const fakeTimers = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });

afterEach(() => vi.useRealTimers());

async function busyWorker(run, { count = 3, concurrency = 2, ...options } = {}) {
  const world = setUp([handle(Job, run)], options);
  await world.bus.dispatchMany(range(count).map((n) => ({ command: Job(n), options: { id: `id-${n}` } })));
  const worker = await world.start({ concurrency });
  await until(() => worker.health().running === Math.min(count, concurrency));
  return { ...world, worker };
}

/** Resolves with how long a stop took on the fake clock. */
async function timeStop(worker, options) {
  const startedAt = performance.now();
  let tookMs: number | undefined;
  void worker.stop(options).then(() => {
    tookMs = performance.now() - startedAt;
  });
  while (tookMs === undefined) await vi.advanceTimersByTimeAsync(100).then(() => nextTurn());
  return tookMs;
}

describe('stop', () => {
  test('claims no more, and waits for the running commands', async () => {
    const { open, opened } = gate();
    const { worker, counts, ofType, repository } = await busyWorker(() => opened);
    const stopped = worker.stop();
    expect(worker.health()).toEqual({ status: 'stopping', running: 2 });
    open();
    await stopped;
    expect(worker.health()).toEqual({ status: 'stopped', running: 0 });
    expect(ofType('succeeded')).toHaveLength(2);
    expect(await counts()).toMatchObject({ ready: 1, running: 0 });
    expect((await repository.inspector.status('default')).workers).toEqual([]);
  });

  test.each([
    ['rejects', (signal) => aborted(signal)],
    ['returns early', (signal) => aborted(signal).catch(() => {})],
  ])('hands back, in order and with no attempt used, a command whose handler %s on the abort', async (_, wait) => {
    const signals = [];
    const { worker, repository, ofType } = await busyWorker((_, { signal }) => signals.push(signal) && wait(signal));
    const patient = worker.stop();
    await Promise.all([patient, worker.stop({ graceMs: 5 })]);
    expect(signals.map(({ reason }) => reason.code)).toEqual(['KEELQ_STOPPED', 'KEELQ_STOPPED']);
    expect(ofType('released')).toHaveLength(2);
    const { commands } = await repository.inspector.list({ queue: 'default', state: 'ready' });
    expect(commands).toMatchObject(range(3).map((n) => ({ id: `id-${n}`, attempts: 0, crashes: 0 })));
  });

  test('counts a handler that finishes after the abort without having looked at its signal', async () => {
    const { open, opened } = gate();
    const run = (n, context) => (n === 0 ? opened : aborted(context.signal).finally(open));
    const { worker, find } = await busyWorker(run);
    await worker.stop({ graceMs: 0 });
    expect([await find('id-0'), (await find('id-1')).state]).toEqual([undefined, 'ready']);
  });

  test('ends after 25 seconds and a last call when handlers never settle', async () => {
    fakeTimers();
    const { worker, counts } = await busyWorker(() => gate().opened);
    const tookMs = await timeStop(worker);
    expect(tookMs >= 25_000 && tookMs <= 28_000, `${tookMs}`).toBe(true);
    expect(await counts()).toMatchObject({ ready: 3, running: 0 });
    expect(vi.getTimerCount()).toBe(0);
  });

  test('ends by its deadline when storage is down', async () => {
    fakeTimers();
    let down = false;
    const repository = aroundExchanges((_, exchange) =>
      down ? Promise.reject(new StorageError('KEELQ_UNAVAILABLE', 'down')) : exchange(),
    );
    const { worker, ofType } = await busyWorker((_, { signal }) => aborted(signal), { repository });
    down = true;
    expect(await timeStop(worker, { graceMs: 1000 })).toBeLessThanOrEqual(4000);
    expect([ofType('released'), vi.getTimerCount()]).toEqual([[], 0]);
  });

  test('at any moment loses no command and repeats none', async () => {
    const runs = [];
    const { bus, start, counts } = setUp([handle(Job, async (number) => runs.push(number))]);
    await bus.dispatchMany(range(2000).map(Job));
    for (let turns = 0; runs.length < 2000; turns++) {
      const worker = await start({ concurrency: 20 });
      for (const _ of range(turns)) await nextTurn();
      await worker.stop();
      expect(await counts()).toMatchObject({ ready: 2000 - runs.length, running: 0 });
    }
    expect(runs).toEqual(range(2000));
  });
});

describe('a command that is taken away', () => {
  test('by a lost lease is aborted, and runs again with its id and no attempt used', async () => {
    const warnings = captureWarnings();
    const runs = [];
    const run = (_, { id, attempt, signal }) => runs.push({ id, attempt, signal }) === 1 && aborted(signal);
    const { worker, repository, seen, events } = await busyWorker(run, { count: 1 });
    await repository.inspector.releaseWorker(worker.id);
    await seen('succeeded');
    expect(runs).toMatchObject(range(2).map(() => ({ id: 'id-0', attempt: 1 })));
    expect(runs[0].signal.reason.code).toBe('KEELQ_LEASE_LOST');
    expect(events.map(({ type }) => type)).toEqual(['dispatched', 'lease-lost', 'discarded', 'succeeded']);
    expect(warnings).toEqual(['KEELQ_LEASE_LOST']);
  });

  test('and stored anew waits for its earlier run, whose outcome does not count', async () => {
    const first = gate();
    const runs = [];
    const run = (n) => runs.push(n) === 1 && first.opened;
    const { bus, repository, seen, find, events } = await busyWorker(run, { count: 1 });
    await repository.markAsDone('id-0');
    await bus.dispatch(Job(1), { id: 'id-0' });
    for (const _ of range(20)) await nextTurn();
    expect([(await find('id-0')).state, runs]).toEqual(['blocked', [0]]);
    first.open();
    await seen('succeeded');
    expect(events.map(({ type }) => type)).toEqual(['dispatched', 'dispatched', 'discarded', 'succeeded']);
    expect(runs).toEqual([0, 1]);
  });
});

describe('crashes', () => {
  test.each([1, 2])(
    'a command that kills its worker is failed, and the others succeed (%i workers)',
    async (workers) => {
      captureWarnings();
      const company = [];
      const { bus, start, seen, repository, ofType, find } = setUp([handle(Job, () => {})]);
      for (const name of range(workers).map((n) => `worker-${n}`)) {
        const invoke = async (number, { signal }) => {
          if (number === 3) {
            company.push(worker.health().running);
            await repository.inspector.releaseWorker(name);
          }
          await nextTurn();
          signal.throwIfAborted();
        };
        const worker = await start({ id: name, concurrency: 20, invoke });
      }
      const receipts = await bus.dispatchMany(range(20).map(Job));
      await Promise.all([seen('succeeded', 19), seen('failed')]);
      expect(await find(receipts[3].id)).toMatchObject({
        state: 'failed',
        attempts: 0,
        error: { code: 'KEELQ_CRASHED' },
      });
      expect(ofType('failed')).toHaveLength(1);
      // The first crash comes before storage has heard of the start, and so is not one of the five that count.
      expect(company).toHaveLength(6);
      expect(company.at(-1)).toBe(1);
    },
  );

  test('a bystander of three crashes succeeds, and lets the rest go on', async () => {
    captureWarnings();
    const company = [];
    const run = async (n, { signal }) => {
      if (n === 0 && company.push(worker.health().running) <= 3) await repository.inspector.releaseWorker(worker.id);
      await nextTurn();
      signal.throwIfAborted();
    };
    const { bus, start, seen, repository, ofType } = setUp([handle(Job, run)]);
    const worker = await start();
    await bus.dispatchMany(range(100).map(Job));
    await seen('succeeded', 100);
    expect([company.length, company.at(-1), ofType('failed')]).toEqual([4, 1, []]);
  });
});

test('a worker whose repository closes while it starts leaves no timer', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const memory = createMemoryRepository();
  async function open(options) {
    const session = await memory.work.open(options);
    const lease = session.lease.bind(session);
    return Object.assign(session, { lease: (queue) => lease(queue).finally(() => memory.close()) });
  }
  const { start } = setUp([handle(Job, () => {})], { repository: { ...memory, work: { open } } });
  expect((await start()).health().status).toBe('stopped');
  expect(vi.getTimerCount()).toBe(0);
});
