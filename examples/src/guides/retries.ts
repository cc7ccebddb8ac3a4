import { defineCommand, handle, PermanentError } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';

const Charge = defineCommand<string>('charge', { maxAttempts: 5, backoff: { delayMs: 10_000 }, timeoutMs: 30_000 });
const charge = handle(
  Charge,
  (card, { attempt }) => {
    if (card === 'expired') throw new PermanentError('The card has expired');
    if (attempt < 3) throw new Error('The bank is busy');
    console.log(`charged on attempt ${attempt}`);
  },
  { onFailed: (_, error) => console.log(`gave up. ${error}`) },
);
const bus = createTestBus({ handlers: [charge] });

await bus.dispatch(Charge('valid'));
await bus.advance(60_000); // => charged on attempt 3
await bus.dispatch(Charge('expired'));
await bus.drain(); // => gave up. PermanentError: The card has expired
