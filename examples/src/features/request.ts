import {
  createCommandBus,
  createMemoryRepository,
  defineCommand,
  handle,
  PermanentError,
  startWorker,
} from '@keelq/core';

const Quote = defineCommand<{ kg: number }>('quote').returning<{ cents: number }>();
const quote = handle(Quote, ({ kg }) => {
  if (kg > 30) throw new PermanentError('Too heavy');
  return { cents: kg * 150 };
});
const bus = createCommandBus({ repository: createMemoryRepository(), handlers: [quote] });
const worker = await startWorker(bus);

const { cents } = await bus.request(Quote({ kg: 2 }), { timeoutMs: 10_000 });
console.log(cents); // => 300
await bus.request(Quote({ kg: 50 })).catch((error) => console.log(error.message)); // => Too heavy
await worker.stop();
