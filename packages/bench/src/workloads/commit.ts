import { setTimeout as sleep } from 'node:timers/promises';
import { now } from '../process/clock.js';
import { Fleet } from './fleet.js';
import type { QueueParams } from './rig.js';
import { latencyOf, type Session } from './workload.js';

/** The gaps vary, so that commits do not fall into step with a relay's timer. */
const GAPS_MS = [13, 41, 23, 7, 31];

/** One transaction at a time: times from its `COMMIT` until the handler starts in another process. */
export async function open(params: QueueParams): Promise<Session> {
  const fleet = await Fleet.open({ ...params, timesStarts: true });
  await fleet.resume();
  return {
    async sample(size) {
      const items = fleet.items(size);
      const commits = new Map<number, number>();
      const start = now();
      for (const item of items) {
        await sleep(GAPS_MS[commits.size % GAPS_MS.length]);
        commits.set(item.payload.n, (await fleet.producer.add(item)).commitAt as number);
      }
      await fleet.untilSettled(size);
      const starts = await fleet.check(items);
      const waits = [...commits].map(([n, commitAt]) => (starts.get(n) as number) - commitAt);
      return latencyOf(waits, now() - start);
    },
    close: () => fleet.close(),
  };
}
