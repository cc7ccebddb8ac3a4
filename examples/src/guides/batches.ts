import {
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  handleBatch,
  PermanentError,
  runPending,
} from '@keelq/core';

const Index = defineCommand<string>('index');
const index = handleBatch(Index, { maxSize: 3, maxWaitMs: 1000 }, (items) => {
  console.log(items.map(({ payload }) => payload).join(' '));
  for (const { payload, fail } of items) if (payload === '?') fail(new PermanentError('Unreadable'));
});
const bus = createCommandBus({ repository: createMemoryRepository(), handlers: [index] });

await bus.dispatchMany(['a', 'b', 'c', 'd', '?', 'f'].map((text) => Index(text)));
const outcomes = await runPending(bus);
// => a b c
// => d ? f
console.log(outcomes.filter(({ type }) => type === 'failed').length); // => 1
