import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Sync = defineCommand<string>('sync', { backoff: 60_000 });
const sync = handle(Sync, (change, { attempt }) => {
  if (change === 'ada: create' && attempt === 1) throw new Error('The CRM is down');
  console.log(change);
});
const repository = createMemoryRepository();
const bus = createCommandBus({ repository, handlers: [sync] });

await bus.dispatchMany([Sync('ada: create'), Sync('ada: rename')], { orderingKey: 'ada' });
await bus.dispatch(Sync('bob: create'), { orderingKey: 'bob' });
await runPending(bus); // => bob: create
repository.advance(60_000);
await runPending(bus);
// => ada: create
// => ada: rename
