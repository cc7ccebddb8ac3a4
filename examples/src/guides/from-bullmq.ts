import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';

const Welcome = defineCommand<{ to: string }>('welcome', { queue: 'emails', maxAttempts: 5 });
const repository = createRedisRepository({ url: process.env.REDIS_URL });
const bus = createCommandBus({ repository, handlers: [handle(Welcome, ({ to }) => `Welcomed ${to}`)] });

// In place of new Worker('emails', processor, { concurrency: 50 }).
const worker = await startWorker(bus, { concurrency: 50 });
// In place of queue.add('welcome', data) and job.waitUntilFinished(queueEvents).
console.log(await bus.request(Welcome({ to: 'ada@example.com' }))); // => Welcomed ada@example.com
await worker.stop();
await repository.close();
