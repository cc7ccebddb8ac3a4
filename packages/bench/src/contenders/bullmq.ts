import { type Job, type JobsOptions, Queue, type QueueBaseOptions, QueueEvents, Worker } from 'bullmq';
import { Cluster } from 'ioredis';
import { startOf } from '../process/clock.js';
import type { Payload } from '../workloads/payloads.js';
import {
  type Consumer,
  type Contender,
  type Counts,
  DEBOUNCE_MS,
  type Hooks,
  type Item,
  type Place,
  type Producer,
  queueFor,
  type Setup,
  TOP_PRIORITY,
  totalOf,
} from './contender.js';
import { addByQueue, addressOf, queueNames, slotsPerQueue } from './peer.js';

/** The options of one producer or consumer, and its queues. */
interface Access {
  readonly options: QueueBaseOptions;
  readonly queues: readonly Queue[];
  close(others: readonly ({ close(): Promise<void> } | undefined)[]): Promise<void>;
}

async function access(place: Place, names: readonly string[]): Promise<Access> {
  const address = addressOf(place);
  const cluster = place.cluster ? new Cluster([address], { redisOptions: { maxRetriesPerRequest: null } }) : undefined;
  const options: QueueBaseOptions = { connection: cluster ?? address };
  const queues = names.map((name) => new Queue(name, options).setMaxListeners(0));
  await Promise.all(queues.map((queue) => queue.waitUntilReady()));
  return {
    options,
    queues,
    async close(others) {
      await Promise.all([...others, ...queues].map((part) => part?.close()));
      cluster?.disconnect();
    },
  };
}

function optionsOf({ debounceKey, priority, runAt }: Item): JobsOptions | undefined {
  if (debounceKey) {
    return { delay: DEBOUNCE_MS, deduplication: { id: debounceKey, ttl: DEBOUNCE_MS, extend: true, replace: true } };
  }
  if (priority) return { priority: TOP_PRIORITY + 1 - priority };
  if (!runAt) return undefined;
  const timestamp = Date.now();
  return { timestamp, delay: Math.max(1, runAt - timestamp) };
}

async function countsOf(queue: Queue): Promise<Counts> {
  const [waiting, active, failed, kept] = await Promise.all([
    queue.count(),
    queue.getActiveCount(),
    queue.getFailedCount(),
    queue.getCompletedCount(),
  ]);
  return { unfinished: waiting + active, failed, kept };
}

async function producer(place: Place, setup: Setup): Promise<Producer> {
  const { options, queues, close } = await access(place, queueNames(place, setup));
  const first = queues[0] as Queue;
  const events = setup.results ? new QueueEvents(place.name, options) : undefined;
  await events?.waitUntilReady();
  const add = (item: Item): Promise<Job> => queueFor(queues, item).add('job', item.payload, optionsOf(item));
  const addBulk = (queue: Queue, items: readonly Item[]): Promise<unknown> =>
    queue.addBulk(items.map((item) => ({ name: 'job', data: item.payload, opts: optionsOf(item) })));
  return {
    add,
    addMany: (items) => addByQueue(queues, items, addBulk),
    counts: async () => totalOf(await Promise.all(queues.map(countsOf))),
    request: events && (async (item) => (await add(item)).waitUntilFinished(events)),
    payloadOf: async (id) => (await first.getJob(id))?.data,
    schedule: ({ payload }, { everyMs, firstAt }) =>
      first.upsertJobScheduler(`schedule-${payload.n}`, { every: everyMs, startDate: firstAt }, { data: payload }),
    close: () => close([events]),
  };
}

function retentionOf({ keeps, results }: Setup): { count: number } | undefined {
  if (keeps) return undefined;
  // waitUntilFinished rejects for a job that has already been removed.
  return { count: results ? 1000 : 0 };
}

async function consumer(place: Place, setup: Setup, hooks: Hooks): Promise<Consumer> {
  const names = queueNames(place, setup);
  const { options, queues, close } = await access(place, setup.neverPaused ? [] : names);
  const pause = async (): Promise<void> => void (await Promise.all(queues.map((queue) => queue.pause())));
  await pause();
  const workerOptions = { ...options, removeOnComplete: retentionOf(setup), concurrency: slotsPerQueue(setup) };
  const processor = (job: Job<Payload>): Promise<unknown> => hooks.run(job.data);
  const workers = names.map((name) => new Worker(name, processor, workerOptions).on('error', hooks.broke));
  const events = setup.events ? new QueueEvents(place.name, options).on('completed', hooks.settled) : undefined;
  if (!events) for (const worker of workers) worker.on('completed', hooks.settled).on('failed', hooks.settled);
  await Promise.all([events, ...workers].map((part) => part?.waitUntilReady()));
  return {
    resume: () => startOf(() => Promise.all(queues.map((queue) => queue.resume()))),
    pause,
    close: () => close([events, ...workers]),
  };
}

export const contender: Contender = { producer, consumer };
