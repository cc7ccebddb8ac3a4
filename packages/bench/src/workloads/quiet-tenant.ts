import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@keelq/testkit';
import { now, startOf } from '../process/clock.js';
import { type QueueParams, Rig } from './rig.js';
import { latencyOf, type Session } from './workload.js';

/** The gaps vary, so that dispatches do not fall into step with the handlers. */
const GAPS_MS = [3, 11, 7, 17, 5];
/** Long enough for the worker to fill its slots, and to claim ahead if it will. */
const LEAD_MS = 100;

/** While a worker is busy with one tenant's backlog, times how long each command of another takes to start. */
export async function open(params: QueueParams): Promise<Session> {
  const rig = await Rig.open({ ...params, timesStarts: true });
  const { producer, consumer, ledger } = rig;
  return rig.session(async (size) => {
    const waits: number[] = [];
    const start = await consumer.resume();
    await sleep(LEAD_MS);
    for (const { payload } of rig.items(size)) {
      await sleep(GAPS_MS[waits.length % GAPS_MS.length]);
      const calledAt = await startOf(() => producer.add({ payload, tenant: 'quiet' }));
      const startedAt = (): number | undefined => ledger.startedAt[ledger.seen.lastIndexOf(payload.n)];
      waits.push((await until(startedAt, { what: "the quiet tenant's command" })) - calledAt);
    }
    const { unfinished } = await producer.counts();
    if (unfinished <= 2 * (params.concurrency ?? 0)) throw new Error("The busy tenant's backlog ran out");
    return latencyOf(waits, now() - start);
  });
}
