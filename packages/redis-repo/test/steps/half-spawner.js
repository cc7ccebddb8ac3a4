// A worker whose handler records a step, dispatches the first 500 of its children, and then hangs.
import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';

const Child = defineCommand('child');

async function* children() {
  for (let n = 0; n < 600; n++) yield Child(n);
  await new Promise(() => {});
}

const parent = handle(defineCommand('parent'), async (_, { step }) => {
  await step.run('first', () => 'by the first worker');
  await step.callMany('all', children(), { queue: 'other' });
});
const repository = createRedisRepository(JSON.parse(process.argv[2]));
await startWorker(createCommandBus({ repository, handlers: [parent] }), { id: 'doomed' });
