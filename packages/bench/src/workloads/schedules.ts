// Many schedules fall due in the same moment. That moment has to be chosen before they are stored, so the pace of
// storing is tried first. If storing still runs late, it starts again with a later moment.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Item, Producer } from '../contenders/contender.js';
import { loadContender } from '../contenders/index.js';
import { fromEpoch, timed } from '../process/clock.js';
import { itemMaker } from './items.js';
import { Ledger } from './ledger.js';
import type { QueueParams } from './rig.js';
import { expectCount, expectNotEarly, type Session, withCallers } from './workload.js';

interface Timing {
  readonly everyMs: number;
  readonly firstAt: number;
}

const CALLERS = 500;
const HOUR_MS = 3_600_000;
const TRIAL_SIZE = 3000;
const MARGIN = { factor: 1.25, ms: 1500 };
/** What must be left of the margin, for the worker to start. */
const START_MS = 700;
const TRIES = 3;

/** keelq's ticks fall on multiples of the interval, so this finds one of hours with a multiple just after `time`. */
export function timingAfter(time: number): Timing {
  for (let everyMs = 2 * HOUR_MS; ; everyMs++) {
    const firstAt = Math.ceil(time / everyMs) * everyMs;
    if (firstAt - time < 100) return { everyMs, firstAt };
  }
}

export async function storeSchedules({ schedule }: Producer, items: readonly Item[], timing: Timing): Promise<void> {
  if (!schedule) throw new Error('This contender has no schedules');
  await withCallers(CALLERS, items, (item) => schedule(item, timing));
}

/** Resolves with the time of the tick. */
async function storeInTime(producer: Producer, items: readonly Item[]): Promise<number> {
  const msEachOf = async (some: readonly Item[], timing: Timing): Promise<number> =>
    (await timed(() => storeSchedules(producer, some, timing))) / some.length;
  const trial = items.slice(0, TRIAL_SIZE);
  // The first trial only warms the process up.
  await msEachOf(trial, timingAfter(Date.now() + HOUR_MS));
  let msEach = await msEachOf(trial, timingAfter(Date.now() + HOUR_MS));
  for (let tries = 0; tries < TRIES; tries++) {
    const timing = timingAfter(Date.now() + items.length * msEach * MARGIN.factor + MARGIN.ms);
    msEach = await msEachOf(items, timing);
    if (Date.now() + START_MS < timing.firstAt) return timing.firstAt;
  }
  throw new Error('The schedules kept falling due before all were stored');
}

/** Times from the tick until the command of every schedule has been settled. */
export async function open(params: QueueParams): Promise<Session> {
  const contender = await loadContender(params);
  const producer = await contender.producer(params.place, params);
  const makeItems = itemMaker({});
  return {
    async sample(size) {
      const tickAt = await storeInTime(producer, makeItems(size));
      const ledger = new Ledger({});
      const consumer = await contender.consumer(params.place, params, ledger.hooks);
      await consumer.resume();
      await sleep(Math.max(0, tickAt - Date.now() - START_MS));
      expectCount('runs before the tick', ledger.seen.length, 0);
      const dueAt = fromEpoch(tickAt);
      const spanMs = (await ledger.untilSettled(size)) - dueAt;
      await consumer.close();
      expectNotEarly(ledger.firstCallAt - dueAt);
      expectCount('handler calls', ledger.seen.length, size);
      expectCount('different schedules', new Set(ledger.seen).size, size);
      return { spanMs, readings: { duration: spanMs } };
    },
    close: producer.close,
  };
}
