import type { Place } from '../contenders/contender.js';
import { timed } from '../process/clock.js';
import { expectCount, rateOf, type Session } from './workload.js';

const ENGINES = { keelq: () => import('../engines/keelq.js'), BullMQ: () => import('../engines/bullmq.js') };

const WARM_UPS = 3;

export interface FanOutParams {
  readonly engine: keyof typeof ENGINES;
  readonly place: Place;
  /** In place of the scenario's size. */
  readonly children?: number;
}

/** Times a parent from its dispatch until it has the result of every child. The rate is of children. */
export async function open({ engine, place, children }: FanOutParams): Promise<Session> {
  let runs = 0;
  const { fanOut, close } = await (await ENGINES[engine]()).openTree(place, async (input) => {
    runs++;
    return input + 1;
  });
  // A small fan-out in a cold process would be slow, and flatter the large one beside it.
  for (let round = 0; children && round < WARM_UPS; round++) await fanOut(children);
  return {
    async sample(size) {
      const count = children ?? size;
      runs = 0;
      const rightSum = (count * (count + 1)) / 2;
      const spanMs = await timed(async () => expectCount('as the sum of the results', await fanOut(count), rightSum));
      expectCount('runs of children', runs, count);
      return rateOf(count, spanMs);
    },
    close,
  };
}
