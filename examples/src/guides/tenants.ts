import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Import = defineCommand<number>('import');
const handlers = [handle(Import, (row, { tenant }) => console.log(`${tenant} ${row}`))];
const repository = createMemoryRepository();
const bus = createCommandBus({ repository, handlers });
const limits = { default: { perTenant: { rate: { max: 2, perMs: 60_000 } } } };

await bus.dispatchMany([Import(1), Import(2), Import(3)], { tenant: 'acme' });
await bus.dispatch(Import(1), { tenant: 'zeta' });
await runPending(bus, { limits, concurrency: 1 });
// => acme 1
// => zeta 1
// => acme 2
repository.advance(60_000);
await runPending(bus, { limits }); // => acme 3
