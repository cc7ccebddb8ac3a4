import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { z } from 'zod';

const SendEmail = defineCommand('send-email', { schema: z.object({ to: z.email() }), maxAttempts: 5 });
const sendEmail = handle(SendEmail, async ({ to }) => console.log(`Mailing ${to}`));
const repository = createRedisRepository({ url: process.env.REDIS_URL });
const bus = createCommandBus({ repository, handlers: [sendEmail] });

const worker = await startWorker(bus, { concurrency: 100 });
process.once('SIGTERM', async () => {
  await worker.stop(); // lets running handlers finish
  await repository.close();
});

await bus.dispatch(SendEmail({ to: 'ada@example.com' })); // => Mailing ada@example.com
