import { EventEmitter } from 'node:events';
import { Logger, makeWorkerUtils, type Runner, run, type WorkerEvents } from 'graphile-worker';
import type { Payload } from '../workloads/payloads.js';
import type { Consumer, Contender, Hooks, Item, Place, Producer, Setup } from './contender.js';
import { inTransaction, openPool, vacuum } from './postgres.js';
import { restarting } from './restarting.js';

/** The batched mode, with the values that its page on performance gives as the fastest. */
const BATCHED = { concurrentJobs: 24, localQueue: { size: 500 }, completeJobBatchDelay: 0, failJobBatchDelay: 0 };

const JOBS = 'graphile_worker._private_jobs';
const COUNT = `SELECT count(*)::int AS total, count(last_error)::int AS failed FROM ${JOBS}`;
const ADD_JOB = { name: 'add_job', text: "SELECT FROM graphile_worker.add_job('job', $1::json)" };

const logger = new Logger(() => () => {});

async function producer(place: Place, { outbox }: Setup): Promise<Producer> {
  const pgPool = await openPool(place);
  const { addJob, addJobs, migrate, release } = await makeWorkerUtils({ pgPool, logger });
  await migrate();
  const addInTransaction = ({ payload }: Item): ReturnType<Producer['add']> =>
    inTransaction(pgPool, (client) => client.query({ ...ADD_JOB, values: [JSON.stringify(payload)] }));
  return {
    add: outbox ? addInTransaction : ({ payload }) => addJob('job', payload),
    addMany: (items) => addJobs(items.map(({ payload }) => ({ identifier: 'job', payload }))),
    async counts() {
      const { total, failed } = (await pgPool.query(COUNT)).rows[0];
      return { unfinished: total - failed, failed };
    },
    async close() {
      await release();
      await pgPool.end();
    },
  };
}

async function consumer(place: Place, _setup: Setup, hooks: Hooks): Promise<Consumer> {
  const pgPool = await openPool(place);
  const taskList = { job: async (payload: unknown): Promise<void> => void (await hooks.run(payload as Payload)) };
  const worker = restarting(async () => {
    await vacuum(pgPool, JOBS);
    // It has no event for a batch that has been recorded. This one comes a moment earlier, which is to its advantage.
    const events = new EventEmitter().on('job:complete', hooks.settled) as WorkerEvents;
    let runner: Runner | undefined;
    return {
      async start() {
        const options = { pgPool, logger, events, taskList, parsedCronItems: [], noHandleSignals: true };
        runner = await run({ ...options, preset: { worker: BATCHED } });
        runner.promise.catch(hooks.broke);
      },
      stop: async () => runner?.stop(),
    };
  });
  return { ...worker, close: () => worker.close().then(() => pgPool.end()) };
}

export const contender: Contender = { producer, consumer };
