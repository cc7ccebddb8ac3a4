import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Resize = defineCommand<number>('resize', { queue: 'images' });
const Send = defineCommand<number>('send', { queue: 'mail' });
const handlers = [Resize, Send].map((one) => handle(one, (n, { name }) => console.log(name, n)));
const bus = createCommandBus({ repository: createMemoryRepository(), handlers });

await bus.dispatchMany([Resize(1), Resize(2), Resize(3), Send(1)]);
await runPending(bus, { queues: ['images', 'mail'], concurrency: 1 });
// => resize 1
// => send 1
// => resize 2
// => resize 3
