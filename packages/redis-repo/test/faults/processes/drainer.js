import { createCommandBus, defineCommand, handle, runPending } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { measureOnSignal, print } from './output.js';

const { url, name } = JSON.parse(process.argv[2]);
const bus = createCommandBus({
  repository: createRedisRepository({ url }),
  handlers: [handle(defineCommand(name), () => {})],
});
const outcomes = await runPending(bus);
measureOnSignal(() => ({ outcomes: outcomes.length }));
setInterval(() => {}, 60_000);
print({ type: 'ready' });
