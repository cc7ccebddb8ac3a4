import { FlowProducer, type Job, Worker } from 'bullmq';
import { addressOf } from '../contenders/peer.js';
import { AT_ONCE, type OpenTreeEngine, sumOf } from './engine.js';

export const openTree: OpenTreeEngine = async (place, child) => {
  const connection = addressOf(place);
  const [parents, children] = [`${place.name}-parents`, `${place.name}-children`];
  const options = { connection, concurrency: AT_ONCE, removeOnComplete: { count: 0 } };
  const sumChildren = async (job: Job): Promise<number> => sumOf(Object.values(await job.getChildrenValues<number>()));
  const parentWorker = new Worker(parents, sumChildren, options);
  const childWorker = new Worker(children, (job: Job<number>) => child(job.data), options);
  const flows = new FlowProducer({ connection });
  const parts = [parentWorker, childWorker, flows];
  await Promise.all(parts.map((part) => part.waitUntilReady()));
  return {
    fanOut: (count) =>
      new Promise((resolve, reject) => {
        parentWorker.once('completed', (_job, sum) => resolve(sum));
        const jobs = Array.from({ length: count }, (_, data) => ({ name: 'child', queueName: children, data }));
        flows.add({ name: 'parent', queueName: parents, children: jobs }).catch(reject);
      }),
    close: async () => void (await Promise.all(parts.map((part) => part.close()))),
  };
};
