// Follows the queues of the main load with `bus.events`, and writes down what it is told of that load.
import { createCommandBus, defineCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import type { Heard } from './evidence.js';
import { openJournal } from './journal.js';
import { Batched, CallApi, Crunch, Invoice, Task } from './task.js';

const QUEUES = ['default', 'api'];
const LOAD = new Set([Task, Crunch, Batched, Invoice, CallApi].map(({ name }) => name));
const CATCH_UP_MS = 45_000;
/** Is cancelled once the run is over. A queue's events come in order, so its event is the last. */
const Last = defineCommand('last');

const [url, journal] = process.argv.slice(2) as [string, string];
const note = openJournal<Heard>(journal);
const repository = createRedisRepository({ url });
const bus = createCommandBus({ repository });
const giveUp = new AbortController();
const events = bus.events({ queues: QUEUES, signal: giveUp.signal });

process.once('SIGTERM', async () => {
  setTimeout(() => giveUp.abort(new Error('The last events never came')), CATCH_UP_MS).unref();
  for (const queue of QUEUES) {
    const { id } = await bus.dispatch(Last(), { queue, delayMs: CATCH_UP_MS });
    await bus.cancel(Last, id, { queue });
  }
});

await events.open();
console.log('started');
const unfinished = new Set(QUEUES);
for await (const event of events) {
  if (event.type === 'missed') note(event);
  else if (LOAD.has(event.name)) note({ type: event.type, id: event.id, attempt: event.attempt });
  else if (event.name === Last.name) unfinished.delete(event.queue);
  if (unfinished.size === 0) break;
}
await repository.close();
