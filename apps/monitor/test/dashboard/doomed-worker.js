// A worker whose commands never end, for a test to kill.
import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';

const [url, prefix] = process.argv.slice(2);
const handlers = [handle(defineCommand('send-email'), () => new Promise(() => {}))];
await startWorker(createCommandBus({ repository: createRedisRepository({ url, prefix }), handlers }), { leaseMs: 500 });
