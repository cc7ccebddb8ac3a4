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
])('a branch that awaits a query before its first step runs beside a wait, %s middleware', async ([, middleware]) => {
  const parent = handle(Parent, async (_, { id, step }) => {
    const ask = () => step.run('ask', () => bus.notify(Parent, id, 'answer', 'yes'));
    const [answer] = await Promise.all([step.waitFor('answer'), delay(20).then(ask)]);
    await Promise.race([step.waitFor('never'), step.run('quick', () => {})]);
    return delay(20, answer);
  });
  const { bus, start } = setUp([parent], { middleware });
  await start();
  expect(await bus.request(Parent(), { timeoutMs: 5000 })).toBe('yes');
});

test('a step that middleware takes in answer to a suspension does not wake the command', async () => {
  let starts = 0;
  const undoing = { execute: ({ step }, next) => next().catch(() => step.run('undo', () => {})) };
  const parent = handle(Parent, (_, { step }) => step.waitFor(`never ${starts++}`));
  const { bus, counts } = setUp([parent], { middleware: [undoing] });
  await bus.dispatch(Parent());
  await runPending(bus);
  await delay(20);
  expect([starts, (await counts()).waiting]).toEqual([1, 1]);
});

test('a handler that went on and cannot be woken is reported', async () => {
  const warnings = captureWarnings();
  const memory = createMemoryRepository();
  const journals = overriding(memory.journals, { notify: () => Promise.reject(new Error('Storage is away')) });
  const query = gate();
  const parent = handle(Parent, (_, { step }) => Promise.race([step.waitFor('never'), query.opened]));
  const { bus } = setUp([parent], { repository: { ...memory, journals } });
  await bus.dispatch(Parent());
  await runPending(bus);
  await delay(1);
  query.open();
  await until(() => warnings.length > 0);
  expect(warnings).toEqual(['KEELQ_AWAIT_OUTSIDE_STEP']);
});
