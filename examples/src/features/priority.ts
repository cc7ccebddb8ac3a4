import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Notify = defineCommand<string>('notify');
const bus = createCommandBus({
  repository: createMemoryRepository(),
  handlers: [handle(Notify, (text) => console.log(text))],
});

await bus.dispatch(Notify('newsletter'), { priority: -1 });
await bus.dispatch(Notify('receipt'));
await bus.dispatch(Notify('login code'), { priority: 10 });
await bus.dispatch(Notify('reminder'), { priority: 10, delayMs: 60_000 });
await runPending(bus);
// => login code
// => receipt
// => newsletter
