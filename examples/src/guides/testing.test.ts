import { defineCommand, handle } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, test } from 'vitest';

const DAY = 86_400_000;
const Remind = defineCommand<{ to: string }>('remind');

test('a user is reminded after a day', async () => {
  const reminded: string[] = [];
  const bus = createTestBus({ handlers: [handle(Remind, ({ to }) => reminded.push(to))] });

  await bus.dispatch(Remind({ to: 'ada@example.com' }), { delayMs: DAY });
  bus.assertDispatched(Remind({ to: 'ada@example.com' }), { times: 1 });
  await bus.drain();
  expect(reminded).toEqual([]);

  await bus.advance(DAY);
  expect(reminded).toEqual(['ada@example.com']);
});
