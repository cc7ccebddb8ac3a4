import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Export = defineCommand<string>('export', { keepCompleted: { ageMs: 86_400_000 } }).returning<{ url: string }>();
const exportTable = handle(Export, (table, { log }) => {
  log('Exporting %s', table);
  return { url: `/files/${table}.csv` };
});
const bus = createCommandBus({ repository: createMemoryRepository(), handlers: [exportTable] });

const { id } = await bus.dispatch(Export('orders'));
console.log((await bus.status(Export, id))?.state); // => ready
await runPending(bus);
console.log((await bus.result(Export, id)).url); // => /files/orders.csv
for await (const { state, logs } of bus.watch(Export, id)) {
  console.log(`${state}: ${logs[0]?.message}`); // => succeeded: Exporting orders
}
