import { setTimeout as delay } from 'node:timers/promises';
import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';
import { expect, test } from 'vitest';
import { captureWarnings, gate, overriding, setUp, until } from './setup.js';

const HOUR = 3_600_000;
const Parent = defineCommand('parent', { keepCompleted: { count: 2 } });
const Child = defineCommand('child', { queue: 'children', maxAttempts: 1 });

const child = handle(Child, (result) => result || Promise.reject(new Error('No')));

test('a sleep suspends its command even if it falls due while it is recorded', async () => {
  const repository = createMemoryRepository();
  let starts = 0;
  const parent = handle(Parent, (_, { step }) => {
    starts += 1;
    const sleep = step.sleep('short', HOUR);
    repository.advance(HOUR);
    return sleep;
  });
  const bus = createCommandBus({ repository, handlers: [parent] });
  await bus.dispatch(Parent());
  await runPending(bus);
  expect(starts).toBe(2);
});

test.for([
  ['a notification', (step) => step.waitFor('note')],
  ['a result', (step) => step.call('child', Child('a result'))],
  ['a failure', (step) => step.call('child', Child('')).catch(() => 'a failure')],
  ['a shorter sleep', (step) => step.sleep('shorter', HOUR / 2).then(() => 'a shorter sleep')],
  ['a notification', (step) => step.run('recorded', () => {}).then(() => step.waitFor('note'))],
  ['the deadline', (step) => step.waitFor('never')],
])('a race with a sleep is won by %s, though the run starts only after the sleep', async ([winner, other]) => {
  const repository = createMemoryRepository();
  const parent = handle(Parent, (_, { step }) =>
    Promise.race([step.sleep('deadline', HOUR).then(() => 'the deadline'), other(step)]),
  );
  const bus = createCommandBus({ repository, handlers: [parent] });
  const { id } = await bus.dispatch(Parent());
  await runPending(bus);
  await bus.notify(Parent, id, 'note', 'a notification');
  await runPending(createCommandBus({ repository, handlers: [child] }));
  repository.advance(2 * HOUR);
  await runPending(bus);
  expect(await bus.status(Parent, id)).toMatchObject({ state: 'succeeded', result: winner });
});

test('a notification that comes after the timeout is left for a later wait, though the run starts late', async () => {
  const parent = handle(Parent, async (_, { step }) => [
    await step.waitFor('first', { topic: 'vote', timeoutMs: HOUR }).catch(({ code }) => code),
    await step.waitFor('second', { topic: 'vote', timeoutMs: 0 }).catch(({ code }) => code),
  ]);
  const { bus, repository } = setUp([parent]);
  const [early, late] = await bus.dispatchMany([Parent(), Parent()]);
  await runPending(bus);
  await bus.notify(Parent, early.id, 'vote', 'in time');
  repository.advance(2 * HOUR);
  await bus.notify(Parent, late.id, 'vote', 'too late');
  const results = Promise.all([early, late].map(({ id }) => bus.result(Parent, id)));
  await runPending(bus);
  expect(await results).toEqual([
    ['in time', 'KEELQ_WAIT_TIMEOUT'],
    ['KEELQ_WAIT_TIMEOUT', 'too late'],
  ]);
});

test.for([
  ['without', []],
  ['with', [{ execute: (_, next) => next().finally(() => delay(5)) }]],
])('a branch that awaits a query between its steps runs beside a wait, %s middleware', async ([, middleware]) => {
  const parent = handle(Parent, async (_, { id, step }) => {
    async function ask() {
      await step.run('draft', () => {});
      await delay(20);
      await step.run('ask', () => bus.notify(Parent, id, 'answer', 'yes'));
    }
    const [answer] = await Promise.all([step.waitFor('answer'), ask()]);
    await Promise.race([step.waitFor('never'), step.run('quick', () => {})]);
    return delay(20, answer);
  });
  const { bus, start } = setUp([parent], { middleware });
  await start();
  expect(await bus.request(Parent(), { timeoutMs: 15_000 })).toBe('yes');
});

/** Leaves a step waiting that has lost a race. */
const race = (step) => Promise.race([step.waitFor('go'), step.run('quick', () => {})]);

test('a handler whose query is slower on the next start is given more time', async () => {
  const durations = [10, 600];
  const parent = handle(Parent, (_, { step }) => race(step).then(() => delay(durations.shift() ?? 600, 'done')));
  const { bus, start } = setUp([parent]);
  await start();
  expect(await bus.request(Parent(), { timeoutMs: 15_000 })).toBe('done');
});

test('a handler that no longer goes on where it once did soon gives its slot back', async () => {
  let starts = 0;
  const query = gate();
  const parent = handle(Parent, async (_, { step }) => {
    const isFirst = ++starts === 1;
    const warm = () => query.opened.then(() => isFirst && step.run('warm', () => {}));
    await Promise.all([step.waitFor('go'), step.run('look', () => {}).then(warm)]);
  });
  const { bus, start, counts } = setUp([parent]);
  await start();
  await bus.dispatch(Parent());
  await until(async () => (await counts()).waiting === 1);
  query.open();
  await until(async () => starts === 2 && (await counts()).waiting === 1);
  expect(starts).toBe(2);
});

test.for([
  ['a plain promise that races a step', (step, plain) => Promise.race([step.waitFor('go'), plain]), []],
  [
    'a step that middleware takes in answer to a suspension',
    (step) => Promise.all([step.waitFor('go'), step.run('quick', () => {})]),
    [{ execute: ({ step }, next) => next().catch(() => step.run('undo', () => {})) }],
  ],
])('%s does not wake the command', async ([, run, middleware]) => {
  const plain = gate();
  const { bus, counts } = setUp([handle(Parent, (_, { step }) => run(step, plain.opened))], { middleware });
  await bus.dispatch(Parent());
  await runPending(bus);
  await delay(1);
  plain.open();
  await delay(20);
  expect(await counts()).toMatchObject({ waiting: 1, ready: 0 });
});

test('steps in a row read the journal for nothing but themselves', async () => {
  const memory = createMemoryRepository();
  const prefixes = new Set();
  const read = (...call) => prefixes.add(call[2]) && memory.journals.read(...call);
  const parent = handle(Parent, async (_, { step }) => [await step.waitFor('a'), await step.waitFor('b')]);
  const { bus } = setUp([parent], { repository: { ...memory, journals: overriding(memory.journals, { read }) } });
  const { id } = await bus.dispatch(Parent());
  await bus.notify(Parent, id, 'a');
  await runPending(bus);
  expect([...prefixes]).toEqual(['step/', 'note/a/', 'note/b/']);
});

test('a handler that went on and cannot be woken is reported', async () => {
  const warnings = captureWarnings();
  const memory = createMemoryRepository();
  const journals = overriding(memory.journals, { notify: () => Promise.reject(new Error('Storage is away')) });
  const query = gate();
  const parent = handle(Parent, (_, { step }) => race(step).then(() => query.opened));
  const { bus } = setUp([parent], { repository: { ...memory, journals } });
  await bus.dispatch(Parent());
  await runPending(bus);
  await delay(1);
  query.open();
  await until(() => warnings.length > 0);
  expect(warnings).toEqual(['KEELQ_AWAIT_OUTSIDE_STEP']);
});
