import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, type HandlerContext, handle, handleBatch, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { type RunLine, TENANT_CONCURRENCY } from './evidence.js';
import { featureHandlers } from './feature-handlers.js';
import { TREE_QUEUES } from './features.js';
import { now, openJournal } from './journal.js';
import { Batched, CallApi, Crunch, Invoice, Task, type TaskPayload } from './task.js';

const [url, journal, service] = process.argv.slice(2) as [string, string, 'shop' | 'billing'];
const note = openJournal<RunLine>(journal);
const noteHook = openJournal<string>(join(dirname(journal), `hooks-${basename(journal)}`));

/** The hook takes a moment, so that a fault can strike in the middle of it. */
const hook = {
  async onFailed(_payload: TaskPayload, _error: unknown, { id }: HandlerContext): Promise<void> {
    await sleep(50);
    noteHook(id);
  },
};

async function perform({ tag, failures, sleepMs }: TaskPayload, { id, attempt }: HandlerContext): Promise<void> {
  note([tag, now(), id, attempt]);
  if (sleepMs > 0) await sleep(sleepMs);
  note([tag, now()]);
  if (attempt <= failures) throw new Error('Failed as planned');
}

const crunch = handle(
  Crunch,
  ({ tag, failures, sleepMs }, { id, attempt }) => {
    note([tag, now(), id, attempt]);
    // To the worker this is a busy loop, but it leaves the processor to the other processes.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, sleepMs);
    note([tag, now()]);
    if (attempt <= failures) throw new Error('Failed as planned');
  },
  hook,
);

const batched = handleBatch(
  Batched,
  { maxSize: 20, maxWaitMs: 20 },
  (items) => Promise.all(items.map(({ payload, context, fail }) => perform(payload, context).catch(fail))),
  hook,
);

const SERVICES = {
  shop: () => ({
    handlers: [
      handle(Task, perform, hook),
      crunch,
      batched,
      handle(CallApi, perform, hook),
      ...featureHandlers(openJournal(join(dirname(journal), `features-${basename(journal)}`))),
    ],
    options: {
      queues: [...TREE_QUEUES, 'api', 'quotes', 'exports'],
      limits: { api: { perTenant: { concurrency: TENANT_CONCURRENCY } } },
    },
  }),
  billing: () => ({ handlers: [handle(Task, perform, hook), handle(Invoice, perform, hook)], options: {} }),
};

const { handlers, options } = SERVICES[service]();
const bus = createCommandBus({ repository: createRedisRepository({ url }), handlers });
// A worker that starts during an outage is refused, and tries again as it would under a supervisor.
while (!(await startWorker(bus, { concurrency: 100, ...options }).catch(() => sleep(200))));
console.log('started');
