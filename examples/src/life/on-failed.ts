import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Encode = defineCommand<{ video: number }>('encode', { maxAttempts: 2, backoff: 0 });
const encode = handle(
  Encode,
  (_, { attempt }) => {
    console.log(`attempt ${attempt}`);
    throw new Error('Unknown format');
  },
  { onFailed: ({ video }, error) => console.log(`video ${video} is marked as failed. ${error}`) },
);
const bus = createCommandBus({ repository: createMemoryRepository(), handlers: [encode] });

await bus.dispatch(Encode({ video: 7 }));
await runPending(bus);
// => attempt 1
// => attempt 2
// => video 7 is marked as failed. Error: Unknown format
