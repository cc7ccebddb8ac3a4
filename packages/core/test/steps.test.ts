import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import {
  answerStep,
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  handle,
  handleBatch,
  invokeHandler,
  runPending,
  STEP_LIMITS,
} from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { range, setUp, until } from './setup.js';
import { stepScenarios } from './step-scenarios.js';

const DAY = 86_400_000;
const Job = defineCommand('job', { backoff: () => 0, keepCompleted: { count: 1000 } });
const Typed = defineCommand('typed', { schema: z.number() });

/** Runs one command on a test bus for as long as it can go on. */
async function run(body, options = {}) {
  const handlers = [handle(Job, (payload, context) => body(context.step, context, payload)), handle(Typed, (n) => n)];
  const bus = createTestBus({ handlers, ...options });
  await bus.dispatch(Job(), { id: 'j' });
  await bus.drain();
  return { bus, status: () => bus.status(Job, 'j') };
}

describe('in memory', () => stepScenarios(() => createMemoryRepository()));

test('the test bus passes a month of sleep at once, to the millisecond', async () => {
  const { bus, status } = await run(
    async (step) => {
      await step.sleep('month', 30 * DAY);
      await step.sleep('date', new Date(31 * DAY));
      await step.sleep('past', -5);
      return step.waitFor('approved', { timeoutMs: DAY }).catch(({ code }) => code);
    },
    { now: 0 },
  );
  expect(await status()).toMatchObject({ state: 'waiting', dueAt: 30 * DAY });
  await bus.advance(32 * DAY - 1);
  expect((await status()).state).toBe('waiting');
  await bus.advance(1);
  const { result, steps } = await status();
  expect(result).toBe('KEELQ_WAIT_TIMEOUT');
  expect(steps.map(({ endedAt }) => endedAt / DAY)).toEqual([30, 31, 31, 32]);
});

test("steps go on under the fake timers of a user's test", async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { status } = await run((step) => step.sleep('nap', DAY));
  expect((await status()).state).toBe('waiting');
});

test('the test bus lists children among what was dispatched', async () => {
  const { bus } = await run((step) => step.callMany('both', [Typed(1), Typed(2)]));
  expect(bus.dispatched(Typed).map(({ payload }) => payload)).toEqual([1, 2]);
});

test('a command without a journal reads nothing, and writes once for each step', async () => {
  const memory = createMemoryRepository();
  const read = vi.spyOn(memory.journals, 'read');
  const kinds = [];
  async function open(options) {
    const session = await memory.work.open(options);
    const exchange = session.exchange.bind(session);
    const counted = (request) => kinds.push(...request.settlements.map(({ kind }) => kind)) * 0 || exchange(request);
    return Object.assign(session, { exchange: counted });
  }
  const five = handle(Job, async (_, { step }) => {
    for (const n of range(5)) await step.run(`s${n}`, () => n);
  });
  const bus = createCommandBus({ repository: { ...memory, work: { open } }, handlers: [five] });
  await bus.dispatch(Job());
  await runPending(bus);
  expect(kinds.filter((kind) => kind === 'journal')).toHaveLength(5);
  expect(read).not.toHaveBeenCalled();
});

test('a timeout uses one of the attempts of its step', async () => {
  const Hasty = defineCommand('hasty', { timeoutMs: 50, backoff: () => 0 });
  const attempts = [];
  const work =
    (signal) =>
    ({ attempt }) =>
      attempts.push(attempt) === 1 ? delay(60_000, 0, { signal }) : Promise.reject(new Error('no'));
  const { bus, start, seen, ofType } = setUp([handle(Hasty, (_, { step, signal }) => step.run('a', work(signal)))]);
  await bus.dispatch(Hasty());
  await start();
  await seen('failed');
  expect(attempts).toEqual([1, 2, 3]);
  expect(ofType('retrying')[0].error.code).toBe('KEELQ_TIMEOUT');
});

test('an id that is used again gets other idempotency keys', async () => {
  const keys = [];
  const { bus } = await run((step) => step.run('a', ({ idempotencyKey }) => keys.push(idempotencyKey)));
  await bus.advance(1);
  await bus.dispatch(Job(), { id: 'j' });
  await bus.drain();
  expect(new Set(keys).size).toBe(2);
});

describe('refusals fail the command on its first attempt', () => {
  const megabyte = 'x'.repeat(STEP_LIMITS.valueBytes - 2);
  const many = (step, count, work) => Promise.all(range(count).map((n) => step.run(`s${n}`, work)));
  const later = (work) => () => delay(1).then(work);
  test.each([
    ['Two steps are named "a"', (step) => step.run('a', () => 1).then(() => step.sleep('a', 1))],
    ['"in" is inside step "out"', (step) => step.run('out', () => step.run('in', () => 1))],
    [
      '"nap" is inside step "out"',
      (step) =>
        step.run(
          'out',
          later(() => step.sleep('nap', 1)),
        ),
    ],
    ["A step's name must be", (step) => step.run('', () => 1)],
    ['must be a function', (step) => step.run('a', Promise.resolve(1))],
    ['A sleep must be', (step) => step.sleep('a', '5s')],
    ['a valid date', (step) => step.sleep('a', new Date('never'))],
    ['no option "timeout"', (step) => step.waitFor('a', { timeout: 5 })],
    ['no option "delay"', (step) => step.call('a', Typed(1), { delay: 5 })],
    ['a list or another iterable', (step) => step.callMany('a', Typed(1))],
    ['given per child', (step) => step.callMany('a', [Typed(1)], { id: 'x' })],
    ['(child 1 of step "a")', (step) => step.callMany('a', [Typed(1), Typed('2')])],
    ['more than 1000000 children', (step) => step.callMany('a', Array(STEP_LIMITS.children + 1))],
    ['Invalid step value for "a"', (step) => step.run('a', () => () => 1)],
    ['the limit is 1048576', (step) => step.run('a', () => `${megabyte}x`)],
    ['more than 33554432 bytes', (step) => many(step, 33, () => megabyte)],
    ['may have 10000 steps', (step) => many(step, STEP_LIMITS.steps + 1, () => 1)],
  ])('%s', async (message, body) => {
    const { bus, status } = await run(body);
    expect(await status()).toMatchObject({
      state: 'failed',
      attempts: 1,
      error: { message: expect.stringContaining(message) },
    });
    bus.assertNotDispatched(Typed);
  });

  test('a handler that calls itself for ever', async () => {
    const depths = new Set();
    const { status } = await run(
      (step, { metadata }) =>
        depths.add(metadata.stepDepth) &&
        step.call('again', Job()).catch(({ cause, message }) => cause?.message ?? message),
    );
    expect((await status()).result).toContain('64 calls deep');
    expect(depths.size).toBe(STEP_LIMITS.depth + 1);
  });

  test('a step whose kind a deploy has changed', async () => {
    let deployed = false;
    const { bus, status } = await run((step) => (deployed ? step.run('a', () => 1) : step.sleep('a', DAY)));
    deployed = true;
    await bus.advance(DAY);
    expect((await status()).error.message).toContain('recorded by step.sleep, not step.run');
  });

  test('steps inline and in a batch', async () => {
    const batch = handleBatch(Typed, { maxSize: 1 }, ([{ context }]) => context.step.run('a', () => 1));
    const bus = createTestBus({ handlers: [handle(Job, (_, { step }) => step.run('a', () => 1)), batch] });
    await expect(bus.execute(Job())).rejects.toThrow('cannot use steps');
    await bus.dispatch(Typed(1));
    expect(await bus.drain()).toMatchObject([{ type: 'failed', error: { message: expect.stringMatching(/batch/) } }]);
  });
});

test('notify refuses what would not fit', async () => {
  const { bus } = await run((step) => step.waitFor('never'));
  await expect(bus.notify(Job, 'j', 'big', 'x'.repeat(STEP_LIMITS.valueBytes))).rejects.toThrow('the limit is');
  for (const n of range(1000)) await bus.notify(Job, 'j', 'other', n);
  await expect(bus.notify(Job, 'j', 'other')).rejects.toMatchObject({ code: 'KEELQ_OVERLOADED' });
});

/** Hooks that note how each run ended, and a handler whose own blocks must see only the last ending. */
function observed() {
  const seen = [];
  const middleware = [
    {
      execute: (_, next) =>
        next().then(
          () => void seen.push('returned'),
          (error) => Promise.reject(seen.push(error.code ?? error.message) && error),
        ),
    },
  ];
  const state = { broken: true };
  const handler = handle(Job, async (_, { step }) => {
    try {
      const at = await step.run('flaky', ({ attempt }) =>
        attempt === 1 ? Promise.reject(new Error('once')) : new Date(7),
      );
      const doubled = await step.call('child', Typed(2), { orderingKey: 'k' });
      await step.waitFor('go', { timeoutMs: state.broken ? 0 : 60_000 });
      return [at, doubled];
    } finally {
      seen.push('finally');
    }
  });
  return { seen, middleware, state, handlers: [handler, handle(Typed, (n) => n * 2)] };
}

/** Everything crosses as JSON, and the far bus has a repository of its own that must stay unused. */
function acrossJson(far) {
  const copy = (value) => JSON.parse(JSON.stringify(value));
  return async (payload, context) => {
    const { id, name, queue, attempt, maxAttempts, inline, metadata, createdAt, tenant, signal, progress, log } =
      context;
    const sent = { id, name, queue, attempt, maxAttempts, inline, metadata, createdAt, tenant, signal, progress, log };
    const forwardStep = async (request) => copy(await answerStep(context, copy(request)));
    return invokeHandler(far, payload, sent, { forwardStep }).catch(({ message, code }) => {
      throw Object.assign(new Error(message), { code });
    });
  };
}

test.each([
  ['the worker', () => undefined],
  ['invokeHandler', (far) => (payload, context) => invokeHandler(far, payload, context)],
  ['invokeHandler in another process', acrossJson],
])('under %s, hooks unwind at each stop and the handler sees none', async (_, toInvoke) => {
  const { seen, middleware, state, handlers } = observed();
  const { bus, start, repository } = setUp(handlers, { middleware });
  await start({ invoke: toInvoke(createCommandBus({ repository: createMemoryRepository(), handlers, middleware })) });
  await bus.dispatch(Job(), { id: 'j' });
  await until(async () => (await bus.status(Job, 'j')).state === 'failed');
  expect(seen.filter((entry) => entry !== 'returned')).toEqual([
    'once',
    'KEELQ_SUSPENDED',
    'finally',
    'KEELQ_WAIT_TIMEOUT',
  ]);
  state.broken = false;
  await repository.inspector.apply('retry', 'default', ['j']);
  await bus.notify(Job, 'j', 'go');
  expect(await bus.result(Job, 'j')).toEqual([new Date(7), 4]);
});

test("a batch runs in no member's context, and onFailed hears of a member that failed", async () => {
  const tenant = new AsyncLocalStorage();
  const [stores, failed] = [[], []];
  const run = (items) => stores.push(tenant.getStore()) && items[1].fail(new Error('no'));
  const batch = handleBatch(Typed, { maxSize: 2 }, run, { onFailed: (n, error) => failed.push([n, error.message]) });
  const bus = createTestBus({
    handlers: [batch],
    middleware: [{ execute: ({ payload }, next) => tenant.run(payload, next) }],
  });
  await bus.dispatchMany([Typed(1), Typed(2)], { maxAttempts: 1 });
  await bus.drain();
  expect({ stores, failed }).toEqual({ stores: [undefined], failed: [[2, 'no']] });
});
