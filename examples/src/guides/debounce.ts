import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Reindex = defineCommand<{ doc: string; text: string }>('reindex');
const repository = createMemoryRepository();
const bus = createCommandBus({ repository, handlers: [handle(Reindex, ({ text }) => console.log(text))] });

for (const text of ['H', 'Hel', 'Hello']) {
  await bus.dispatch(Reindex({ doc: 'd1', text }), { debounce: { key: 'd1', waitMs: 2000, maxWaitMs: 30_000 } });
}
repository.advance(2000);
await runPending(bus); // => Hello
