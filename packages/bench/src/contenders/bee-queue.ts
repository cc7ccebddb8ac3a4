import BeeQueue from 'bee-queue';
import type { Payload } from '../workloads/payloads.js';
import {
  type Consumer,
  type Contender,
  type Counts,
  type Hooks,
  type Item,
  type Place,
  type Producer,
  queueFor,
  type Setup,
  totalOf,
} from './contender.js';
import { addByQueue, addressOf, queueNames, slotsPerQueue } from './peer.js';
import { restarting } from './restarting.js';

type Queue = BeeQueue<Payload>;

function open(place: Place, setup: Setup, isWorker: boolean): Promise<Queue[]> {
  // Results travel as events, so only that scenario has them on.
  const settings = {
    redis: addressOf(place),
    isWorker,
    getEvents: setup.results === true && !isWorker,
    storeJobs: false,
    sendEvents: setup.results === true,
    removeOnSuccess: true,
    activateDelayedJobs: setup.delays === true && isWorker,
    delayedDebounce: 0,
  };
  return Promise.all(queueNames(place, setup).map((name) => new BeeQueue<Payload>(name, settings).ready()));
}

async function closeAll(queues: readonly Queue[]): Promise<void> {
  await Promise.all(queues.map((queue) => queue.close()));
}

function jobOf(queue: Queue, { payload, runAt }: Item): BeeQueue.Job<Payload> {
  const job = queue.createJob(payload);
  return runAt ? job.delayUntil(runAt) : job;
}

async function saveAll(queue: Queue, items: readonly Item[]): Promise<void> {
  const [error] = (await queue.saveAll(items.map((item) => jobOf(queue, item)))).values();
  if (error) throw error;
}

async function countsOf(queue: Queue): Promise<Counts> {
  const { waiting, active, delayed, failed } = await queue.checkHealth();
  return { unfinished: waiting + active + delayed, failed };
}

async function producer(place: Place, setup: Setup): Promise<Producer> {
  const queues = await open(place, setup, false);
  const first = queues[0] as Queue;
  // The job's own event is missed if it overtakes the reply to the save, so the id is chosen beforehand.
  const waiting = new Map<string, (result: unknown) => void>();
  first.on('job succeeded', (id, result) => {
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  return {
    add: (item) => jobOf(queueFor(queues, item), item).save(),
    addMany: (items) => addByQueue(queues, items, saveAll),
    counts: async () => totalOf(await Promise.all(queues.map(countsOf))),
    request: (item) =>
      new Promise((resolve, reject) => {
        const id = String(item.payload.n);
        waiting.set(id, resolve);
        jobOf(first, item).setId(id).save().catch(reject);
      }),
    close: () => closeAll(queues),
  };
}

async function consumer(place: Place, setup: Setup, hooks: Hooks): Promise<Consumer> {
  return restarting(async () => {
    const queues = await open(place, setup, true);
    function start(): void {
      for (const queue of queues) {
        queue.on('succeeded', hooks.settled).on('failed', hooks.settled).on('error', hooks.broke);
        queue.process(slotsPerQueue(setup), (job: BeeQueue.Job<Payload>) => hooks.run(job.data));
      }
    }
    return { start, stop: () => closeAll(queues) };
  });
}

export const contender: Contender = { producer, consumer };
