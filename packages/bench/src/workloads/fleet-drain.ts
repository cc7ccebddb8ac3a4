import { Fleet } from './fleet.js';
import { addInLists } from './items.js';
import type { QueueParams } from './rig.js';
import { rateOf, type Session } from './workload.js';

export interface FleetDrainParams extends QueueParams {
  readonly processes: number;
}

/** Fills a paused queue, and times several worker processes from its resumption until the last command is settled. */
export async function open(params: FleetDrainParams): Promise<Session> {
  const fleet = await Fleet.open(params, params.processes);
  return {
    async sample(size) {
      const items = fleet.items(size);
      await addInLists(fleet.producer, items);
      const resumedAt = await fleet.resume();
      const { lastSettledAt } = await fleet.untilSettled(size);
      await fleet.pause();
      await fleet.check(items);
      return rateOf(size, lastSettledAt - resumedAt);
    },
    close: () => fleet.close(),
  };
}
