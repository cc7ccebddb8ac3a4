import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { Export } from './commands.js';

const PAGE_SIZE = 500;

/** Stands in for a slow query. */
async function readPage(from: number, to: number, signal: AbortSignal): Promise<string[]> {
  await sleep(150, undefined, { signal });
  return Array.from({ length: to - from }, (_, index) => `${from + index + 1},customer-${from + index + 1}`);
}

const exportCustomers = handle(Export, async ({ rows }, { progress, log, signal }) => {
  log('Exporting %d rows', rows);
  const lines = ['id,name'];
  for (let done = 0; done < rows; done += PAGE_SIZE) {
    progress(done / rows);
    lines.push(...(await readPage(done, Math.min(rows, done + PAGE_SIZE), signal)));
  }
  // A result lives in Redis. For a file of more than a few megabytes, store it elsewhere and return its address.
  return { csv: `${lines.join('\n')}\n` };
});

const repository = createRedisRepository({ url: process.env.REDIS_URL });
const worker = await startWorker(createCommandBus({ repository, handlers: [exportCustomers] }));
console.log('Working');

process.once('SIGTERM', async () => {
  await worker.stop();
  await repository.close();
});
