import type { Place } from '../contenders/contender.js';
import { contender } from '../contenders/keelq.js';
import { timed } from '../process/clock.js';
import { addInLists, itemMaker, type Kind } from './items.js';
import { expectCount, rateOf, type Session, withCallers } from './workload.js';

export interface FillParams {
  readonly place: Place;
  readonly kind?: Kind;
}

const STEP = 10_000;
/** Far from the numbers of the commands that a scenario adds. */
const FIRST_NUMBER = 50_000_000;

/** Leaves a backlog on the server. */
export async function open({ place, kind }: FillParams): Promise<Session> {
  const producer = await contender.producer(place, {});
  const makeItems = itemMaker({ kind, from: FIRST_NUMBER });
  return {
    async sample(size) {
      const steps = Array.from({ length: Math.ceil(size / STEP) }, (_, step) => Math.min(STEP, size - step * STEP));
      const spanMs = await timed(() => withCallers(2, steps, (count) => addInLists(producer, makeItems(count))));
      expectCount('stored commands', (await producer.counts()).unfinished, size);
      return rateOf(size, spanMs);
    },
    close: producer.close,
  };
}
