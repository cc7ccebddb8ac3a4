import { createCommandBus, createMemoryRepository, defineCommand, handle, startWorker } from '@keelq/core';

const Send = defineCommand('send', { queue: 'mail', backoff: 10 });
const send = handle(Send, (_, { attempt }) => {
  if (attempt === 1) throw new Error('Mailbox busy');
});
const repository = createMemoryRepository();
const worker = await startWorker(createCommandBus({ repository, handlers: [send] }));

// The reader needs no handlers, and on Redis it may be in any process.
const bus = createCommandBus({ repository });
const events = bus.events({ queues: ['mail'] });
await events.open();
await bus.dispatch(Send());
for await (const event of events) {
  console.log(event.type === 'missed' ? `missed ${event.count}` : `${event.name} ${event.type}`);
  if (event.type === 'succeeded') break;
}
// => send retrying
// => send succeeded
await worker.stop();
