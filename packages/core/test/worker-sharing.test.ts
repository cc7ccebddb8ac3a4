// Handlers share one thread and one async context with each other and with the rest of their process.
import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, handle, handleBatch, runPending } from '@keelq/core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { aborted, captureWarnings, gate, range, setUp, until } from './setup.js';

const Job = defineCommand('job');
const block = (ms) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const STYLES = {
  'at once': (work) => work,
  'in an async function': (work) => async (payload) => work(payload),
  'after an await': (work) => async (payload) => work(await payload),
};

describe.each(Object.entries(STYLES))('handlers that block %s', (_, style) => {
  test.each([1, 50])('let timers run between them, at concurrency %i', async (concurrency) => {
    let [inARow, most] = [0, 0];
    const timer = setInterval(() => {
      inARow = 0;
    }, 1);
    onTestFinished(() => clearInterval(timer));
    const work = () => {
      block(2);
      most = Math.max(most, ++inARow);
    };
    const { bus, start, seen } = setUp([handle(Job, style(work))]);
    await bus.dispatchMany(range(70).map(Job));
    await start({ concurrency });
    await seen('succeeded', 70);
    expect(most).toBeLessThanOrEqual(6);
  });

  test('have each outcome recorded before the next one starts', async () => {
    const recorded = [];
    const work = () => recorded.push(ofType('succeeded').length) && block(25);
    const { bus, ofType } = setUp([handle(Job, style(work))]);
    await bus.dispatchMany(range(5).map(Job));
    await runPending(bus);
    expect(recorded).toEqual(range(5));
  });

  test('do not start once a stop or a lost lease has taken their commands', async () => {
    captureWarnings();
    for (const takeAway of [(worker) => worker.stop(), ({ id }, { inspector }) => inspector.releaseWorker(id)]) {
      let runs = 0;
      const work = () => {
        if (++runs === 1)
          setTimeout(() => repository.inspector.setPaused('default', true).then(() => takeAway(worker, repository)));
        block(25);
      };
      const { bus, start, repository, counts } = setUp([handle(Job, style(work))]);
      const worker = await start();
      await bus.dispatchMany(range(10).map(Job));
      await until(async () => runs > 0 && (await counts()).running === 0);
      await sleep(30);
      expect(runs).toBeLessThanOrEqual(2);
    }
  });
});

describe('a timeout', () => {
  const Brief = defineCommand('brief', { timeoutMs: 250, maxAttempts: 1 });
  const inSteps = async (_, { signal }) => {
    for (const _ of range(4)) await sleep(5, undefined, { signal });
  };

  test.each([
    ['as they start', () => block(150)],
    ['after waiting for something', () => sleep(1).then(() => block(150))],
  ])('does not count the time in which neighbours block %s', async (_, neighbour) => {
    const { bus } = setUp([handle(Brief, inSteps), handle(Job, neighbour)]);
    await bus.dispatchMany([Brief(), Job(), Job(), Job(), Brief()]);
    expect((await runPending(bus)).map(({ type }) => type)).toEqual(Array(5).fill('succeeded'));
  });

  test.each([
    ['as it starts, beside another', () => block(300), [Job()]],
    ['after waiting for something, when it runs alone', () => nextTurn().then(() => block(300)), []],
  ])("counts the command's own blocking %s", async (_, work, others) => {
    const { open, opened } = gate();
    const slow = async (payload, context) => {
      await work();
      await inSteps(payload, context);
    };
    const { bus } = setUp([handle(Brief, (...run) => slow(...run).finally(open)), handle(Job, () => opened)]);
    await bus.dispatchMany([...others, Brief()]);
    expect((await runPending(bus)).find(({ name }) => name === 'brief')).toMatchObject({
      error: { code: 'KEELQ_TIMEOUT' },
    });
  });

  test('still ends a command that hangs beside blocking neighbours', async () => {
    const { bus } = setUp([handle(Brief, (_, { signal }) => aborted(signal)), handle(Job, () => block(30))]);
    await bus.dispatchMany([Brief(), Job(), Job()]);
    expect((await runPending(bus)).at(-1)).toMatchObject({ name: 'brief', error: { code: 'KEELQ_TIMEOUT' } });
  });
});

describe('the async context', () => {
  const tenant = new AsyncLocalStorage();

  test('of a run holds nothing from whoever started the worker, dispatched, or ran before', async () => {
    const Flaky = defineCommand('flaky', { maxAttempts: 2, backoff: 0 });
    const found = [];
    const enter = (name) => found.push(tenant.getStore()) && tenant.enterWith(name);
    const run = async (n) => {
      enter(n);
      if (n % 2) await nextTurn();
      throw new Error(`${tenant.getStore()}`);
    };
    const { bus, start, seen, ofType } = setUp([handle(Flaky, run, { onFailed: () => enter('hook') })]);
    await tenant.run('starter', () => start({ concurrency: 3 }));
    for (const n of range(10)) await tenant.run('producer', () => bus.dispatch(Flaky(n), { id: `${n}` }));
    await seen('failed', 10);
    expect(found).toEqual(Array(30).fill(undefined));
    expect(ofType('failed').filter(({ id, error }) => error.message !== id)).toEqual([]);
  });

  test("of a batch is no member's, whether it fills up or its wait ends", async () => {
    const found = [];
    const middleware = [{ execute: ({ payload }, next) => tenant.run(payload, next) }];
    const handler = handleBatch(Job, { maxSize: 4, maxWaitMs: 5 }, () => found.push(tenant.getStore()));
    const { bus } = setUp([handler], { middleware });
    await bus.dispatchMany(range(6).map(Job));
    await runPending(bus);
    expect(new Set(found)).toEqual(new Set([undefined]));
  });
});
