import { Queue, Worker } from 'groupmq';
import { Redis } from 'ioredis';
import type { Payload } from '../workloads/payloads.js';
import { type Contender, concurrencyOf, type Item, type Place } from './contender.js';
import { addressOf } from './peer.js';
import { restarting } from './restarting.js';

function open(place: Place): Queue<Payload> {
  const redis = new Redis({ ...addressOf(place), maxRetriesPerRequest: null });
  return new Queue({ redis, namespace: place.name, keepCompleted: 0, autoBatch: { size: 100, maxWaitMs: 1 } });
}

export const contender: Contender = {
  async producer(place) {
    const queue = open(place);
    const add = ({ payload, orderingKey = '', tenant = orderingKey }: Item): Promise<{ id: string }> =>
      queue.add({ groupId: tenant, data: payload });
    return {
      add,
      addMany: (items) => Promise.all(items.map(add)),
      async counts() {
        const { waiting, active, delayed, failed } = await queue.getJobCounts();
        return { unfinished: waiting + active + delayed, failed };
      },
      close: () => queue.close(),
    };
  },
  consumer: async (place, setup, hooks) =>
    restarting(async () => {
      const queue = open(place);
      const handler = ({ data }: { data: Payload }): Promise<unknown> => hooks.run(data);
      await queue.redis.ping();
      const worker = new Worker({ queue, handler, concurrency: concurrencyOf(setup), onError: hooks.broke });
      return {
        start: () => void worker.on('completed', hooks.settled).run().catch(hooks.broke),
        stop: () => worker.close().then(() => queue.close()),
      };
    }),
};
