import type { Item } from '../contenders/contender.js';
import { now } from '../process/clock.js';
import { type QueueParams, Rig } from './rig.js';
import { expectCount, rateOf, type Session, withCallers } from './workload.js';

export interface FlowParams extends QueueParams {
  readonly callers: number;
}

/** Dispatches to a running worker. Times from the first dispatch to the last settlement, or the last result. */
export async function open(params: FlowParams): Promise<Session> {
  const rig = await Rig.open({ ...params, answers: params.results });
  const { producer, consumer, ledger } = rig;

  async function request(item: Item): Promise<void> {
    expectCount('as the result', (await producer.request?.(item)) as number, item.payload.n);
  }

  return rig.session(async (size) => {
    const items = rig.items(size);
    const settled = ledger.untilSettled(size);
    await consumer.resume();
    const start = now();
    await withCallers(params.callers, items, params.results ? request : producer.add);
    await settled;
    return rateOf(size, now() - start);
  });
}
