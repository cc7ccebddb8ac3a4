import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';
import { expect, test } from 'vitest';

const HOUR = 3_600_000;
const Parent = defineCommand('parent', { keepCompleted: { count: 1 } });
const Child = defineCommand('child', { queue: 'children', maxAttempts: 1 });

const child = handle(Child, (result) => result || Promise.reject(new Error('No')));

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
