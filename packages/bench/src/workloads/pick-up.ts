import { setTimeout as sleep } from 'node:timers/promises';
import type { Item } from '../contenders/contender.js';
import { fromEpoch, now, startOf } from '../process/clock.js';
import { type QueueParams, Rig } from './rig.js';
import { latencyOf, type Session } from './workload.js';

export interface PickUpParams extends QueueParams {
  /** The moment from which a command could start. */
  readonly after: 'dispatch' | 'due';
}

/** Long enough for a worker to be back in its blocking wait. */
const IDLE_MS = 2;
/** A machine wakes more slowly the longer it has slept, so all get the same gap, however soon they record an outcome. */
const APART_MS = 15;
const DELAY_MS = 15;
/** The fractions of its multiples are spread evenly. */
const GOLDEN_RATIO = 1.618_033_988_749_895;

/** One command at a time for an idle worker: times how long each takes to reach its handler. */
export async function open(params: PickUpParams): Promise<Session> {
  const rig = await Rig.open(params);
  const { producer, consumer, ledger } = rig;

  /** Each resolves with the time from which the wait is counted. */
  const offers: Record<PickUpParams['after'], (item: Item) => Promise<number>> = {
    dispatch: (item) => startOf(() => producer.add(item)),
    async due(item) {
      const runAt = Date.now() + DELAY_MS;
      const dueAt = fromEpoch(runAt);
      // That returns just as a millisecond begins. Timers count whole milliseconds from when they are set, so the
      // dispatches are spread over a millisecond, as real ones are.
      for (const until = now() + ((item.payload.n * GOLDEN_RATIO) % 1); now() < until; );
      await producer.add({ ...item, runAt });
      return dueAt;
    },
  };

  return rig.session(async (size) => {
    const waits: number[] = [];
    await consumer.resume();
    const start = now();
    let from = start;
    for (const item of rig.items(size)) {
      await sleep(Math.max(IDLE_MS, from + APART_MS - now()));
      const settled = ledger.untilSettled(1);
      from = await offers[params.after](item);
      await settled;
      waits.push(ledger.firstCallAt - from);
    }
    return latencyOf(waits, now() - start);
  });
}
