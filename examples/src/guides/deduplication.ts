import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Charge = defineCommand<{ order: number }>('charge');
const repository = createMemoryRepository();
const bus = createCommandBus({ repository, handlers: [handle(Charge, () => console.log('charged'))] });

async function onWebhook(order: number): Promise<void> {
  const { duplicate } = await bus.dispatch(Charge({ order }), { id: `charge:${order}`, dedupeMs: 3_600_000 });
  console.log(duplicate ? 'duplicate' : 'stored');
}

await onWebhook(7); // => stored
await runPending(bus); // => charged
await onWebhook(7); // => duplicate
repository.advance(3_600_000);
await onWebhook(7); // => stored
