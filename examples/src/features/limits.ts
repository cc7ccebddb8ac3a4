import {
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  handle,
  RetryLaterError,
  runPending,
} from '@keelq/core';

const CallApi = defineCommand<number>('call-api', { queue: 'api' });
const statuses = [200, 429, 200, 200];
const callApi = handle(CallApi, (page, { attempt }) => {
  if (statuses.shift() === 429) throw new RetryLaterError(30_000);
  console.log(`page ${page}, attempt ${attempt}`);
});
const repository = createMemoryRepository();
const bus = createCommandBus({ repository, handlers: [callApi] });
const limits = { api: { concurrency: 5, rate: { max: 2, perMs: 60_000 } } };

await bus.dispatchMany([CallApi(1), CallApi(2), CallApi(3)]);
await runPending(bus, { limits }); // => page 1, attempt 1
repository.advance(60_000);
await runPending(bus, { limits });
// => page 3, attempt 1
// => page 2, attempt 1
