import {
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  defineSchedule,
  handle,
  handleBatch,
  runPending,
  startWorker,
} from '@keelq/core';
import { describe, expect, test } from 'vitest';
import { setUp } from './setup.js';

const Job = defineCommand('job');
const handler = handle(Job, () => {});
const repository = createMemoryRepository();
const schedule = defineSchedule('beat', Job(), { everyMs: 1000 });

async function expectRefusal(call, words) {
  const error = { code: 'KEELQ_INVALID_OPTION', message: expect.stringContaining(words) };
  await expect(async () => call()).rejects.toMatchObject(error);
}

/** Each bad value is refused by a message that names its option. */
function refuses(call, bad) {
  const rows = Object.entries(bad).flatMap(([option, values]) => values.map((value) => [option, value]));
  test.each(rows)('%s: %o', (option, value) => expectRefusal(() => call({ [option]: value }), option));
}

describe('dispatch refuses', () => {
  const { bus } = setUp();
  refuses((options) => bus.dispatch(Job(), options), {
    delayMs: [-1, Number.NaN, Number.POSITIVE_INFINITY, '5', null],
    runAt: [new Date('nonsense'), Number.NaN, -1, '2030-01-01', 1e15],
    priority: [1.5, Number.NaN, 2 ** 21 + 1, -(2 ** 21) - 1],
    id: ['', 7, null, '\ud800'],
    orderingKey: ['', 7],
    dedupeMs: [1000],
    fallback: ['database'],
    delay: [1000],
    queue: ['', '{a}', 7],
    maxAttempts: [0, 1.5],
    tenant: ['', 7],
    debounce: [1000, {}, { key: 'a' }, { key: '', waitMs: 1 }, { key: 'a', waitMs: -1 }, { key: 'a', wait: 1 }],
  });

  test('options that contradict each other, and what is no command', async () => {
    await expectRefusal(() => bus.dispatch(Job(), { delayMs: 1, runAt: 1 }), 'delayMs or runAt');
    await expectRefusal(() => bus.dispatch(Job(), { id: 'a', dedupeMs: -1 }), 'dedupeMs');
    await expectRefusal(() => bus.dispatch(Job(), 1000), 'options of dispatch');
    await expectRefusal(() => bus.dispatch(Job), 'what calling a definition returns');
    await expectRefusal(() => bus.dispatchMany(Job()), 'a list');
    await expectRefusal(() => bus.dispatchMany([Job()], { id: 'a' }), 'id');
    await expectRefusal(() => bus.request(Job(), { timeoutMs: 0 }), 'timeoutMs');
  });

  test.each(['id', 'orderingKey'])('an %s past 512 characters', async (option) => {
    await bus.dispatch(Job(), { [option]: 'x'.repeat(512) });
    await expectRefusal(() => bus.dispatch(Job(), { [option]: 'x'.repeat(513) }), `${option} must be text of 1 to 512`);
  });
});

test.each([
  ['Options go to dispatch', () => Job({}, { delayMs: 1 })],
  ['A handler has no option "concurrency"', () => handle(Job, () => {}, { concurrency: 2 })],
  ['as { schema }', () => defineCommand('job', { '~standard': {} })],
  ['createCommandBus({ repository })', () => createCommandBus(repository)],
  ['Use dispatchMany', () => setUp().bus.dispatch([Job()])],
])('a misplaced argument is told: %s', (words, call) => expectRefusal(call, words));

test('a definition can be passed to map', () => {
  expect([1, 2].map(Job).map(({ payload }) => payload)).toEqual([1, 2]);
});

test.each([
  [Promise.resolve(), 'user: is a Promise; await it first'],
  [new WeakMap(), 'user: is an instance of WeakMap; pass a plain object'],
])('a payload that holds %o is told what to do', async (user, words) => {
  await expect(setUp().bus.dispatch(Job({ user }))).rejects.toThrow(words);
});

describe('defineCommand refuses', () => {
  refuses((options) => defineCommand('job', options), {
    maxAttempts: [0, 1.5, Number.NaN],
    timeoutMs: [0, 2 ** 31],
    backoff: [-1, Number.NaN, 'fixed', null, { delayMs: -1 }, { factor: 0.5 }, { jitter: 2 }, { type: 'fixed' }],
    queue: ['', '{a}', 'a\n'],
    schema: [{}, null],
    attempts: [3],
    keepCompleted: [true, 5, { count: -1 }, { ageMs: -1 }, { age: 1 }],
    keepFailed: [true, { count: 1.5 }],
  });

  test('a name that is empty, past 256 characters or holds a control character', async () => {
    expect(defineCommand('x'.repeat(256)).name).toHaveLength(256);
    for (const name of ['', 'x'.repeat(257), 'a\tb', undefined]) await expectRefusal(() => defineCommand(name), 'name');
  });
});

describe('createCommandBus refuses', () => {
  refuses((options) => createCommandBus({ repository, ...options }), {
    repository: [undefined, 'redis'],
    handlers: [handler],
    middleware: [{}, [{}], [() => {}], [{ dispatch: true }]],
    onEvent: ['log'],
    maxPayloadBytes: [0],
    maxWaiting: [0],
    url: ['x'],
  });

  test('a second handler for a name, and what is no handler', async () => {
    const handlers = [handler, handle(defineCommand('job'), () => {})];
    await expectRefusal(() => createCommandBus({ repository, handlers }), '"job" has two handlers');
    await expectRefusal(() => createCommandBus({ repository, handlers: [() => {}] }), 'what handle() returns');
    await expectRefusal(() => handle('job', () => {}), 'what defineCommand returns');
    await expectRefusal(() => handle(Job), 'a function');
    await expectRefusal(() => handle(Job, () => {}, { onFailed: 'log' }), 'onFailed');
  });
});

describe('handleBatch refuses', () => {
  refuses((options) => handleBatch(Job, { maxSize: 2, ...options }, () => {}), {
    maxSize: [0, undefined],
    maxWaitMs: [-1],
    size: [2],
  });
});

describe('startWorker refuses', () => {
  const { bus } = setUp([handler]);
  refuses((options) => startWorker(bus, options).then((worker) => worker.stop()), {
    concurrency: [0, 1.5, Number.NaN, '10', 100_001],
    queues: [[], 'mail', {}, { mail: 5 }, { mail: { concurrency: 0 } }, { mail: { slots: 2 } }],
    prefetch: [true, 0, 'off'],
    leaseMs: [0, Number.NaN],
    limits: [
      5,
      { mial: {} },
      { default: { concurrency: 0 } },
      { default: { rate: { max: 5 } } },
      { default: { max: 5 } },
      { default: { perTenant: { concurrency: 0 } } },
      { default: { perTenant: { rate: { max: 5 } } } },
    ],
    schedules: [schedule, [{}]],
    id: [''],
    invoke: ['child'],
    limiter: [{}],
  });

  test('a schedule that is declared twice, and what is no bus', async () => {
    await expectRefusal(() => startWorker(bus, { schedules: [schedule, schedule] }), 'used once');
    await expectRefusal(() => startWorker({}), 'what createCommandBus returns');
  });
});

describe('runPending refuses', () => {
  refuses((options) => runPending(setUp([handler]).bus, options), { max: [0], only: [''] });
});

test('stop refuses a bad grace period and goes on working', async () => {
  const worker = await setUp([handler]).start();
  await expectRefusal(() => worker.stop({ graceMs: -1 }), 'graceMs');
  expect(worker.health().status).toBe('up');
});

test('setConcurrency refuses a bad number, and a queue that the worker does not have', async () => {
  const worker = await setUp([handler]).start();
  await expectRefusal(() => worker.setConcurrency(0), 'concurrency');
  await expectRefusal(() => worker.setConcurrency(2, 'mial'), "this worker's queues (default)");
});

test('the memory repository refuses a bad clock', async () => {
  await expectRefusal(() => createMemoryRepository({ now: 5 }), 'now');
  await expectRefusal(() => repository.advance(-1), 'ms');
});

test('a refusal does not show a password that was given in the wrong place', () => {
  const url = 'redis://user:s3cret@127.0.0.1';
  for (const value of [url, new URL(url), { url }, [url], { password: 's3cret' }]) {
    for (const options of [{ repository: value }, { repository, fallback: value }]) {
      const refusal = { code: 'KEELQ_INVALID_OPTION', message: expect.not.stringContaining('s3cret') };
      expect(() => createCommandBus(options)).toThrow(expect.objectContaining(refusal));
    }
  }
});
