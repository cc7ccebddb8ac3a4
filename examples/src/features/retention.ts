import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Invoice = defineCommand('invoice', { keepCompleted: { ageMs: 3_600_000, count: 2 } });
const repository = createMemoryRepository();
const bus = createCommandBus({ repository, handlers: [handle(Invoice, () => {})] });
const ids = ['a', 'b', 'c'];

async function printStates(): Promise<void> {
  const statuses = await Promise.all(ids.map((id) => bus.status(Invoice, id)));
  console.log(statuses.map((status) => status?.state ?? 'gone').join(' '));
}

for (const id of ids) {
  await bus.dispatch(Invoice(), { id });
  await runPending(bus);
  repository.advance(1000);
}
await printStates(); // => gone succeeded succeeded
repository.advance(3_600_000);
await printStates(); // => gone gone gone
