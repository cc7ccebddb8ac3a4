import { fromEpoch, now, timed } from '../process/clock.js';
import { addInLists } from './items.js';
import { type QueueParams, Rig } from './rig.js';
import { expectNotEarly, rateOf, type Session } from './workload.js';

const MARGIN = { factor: 1.25, ms: 40 };
const TRIES = 6;

/** Delays every command until one moment, and times from that moment until the last is settled. */
export async function open(params: QueueParams): Promise<Session> {
  const rig = await Rig.open({ ...params, delays: true });
  const { producer, consumer, ledger } = rig;
  let fillMsEach = 0.1;
  let inTime = false;

  const session = rig.session(async (size) => {
    const runAt = Math.ceil(Date.now() + size * fillMsEach * MARGIN.factor + MARGIN.ms);
    const dueAt = fromEpoch(runAt);
    const settled = ledger.untilSettled(size);
    const fillMs = await timed(async () => {
      const items = rig.items(size).map((item) => ({ ...item, runAt }));
      await addInLists(producer, items);
      await consumer.resume();
    });
    inTime = now() < dueAt;
    fillMsEach = inTime ? fillMs / size : (2 * fillMs) / size;
    const sample = rateOf(size, (await settled) - dueAt);
    expectNotEarly(ledger.firstCallAt - dueAt);
    return { ...sample, spanMs: Math.max(sample.spanMs, fillMs) };
  });

  return {
    // A sample counts only if all its commands were stored, and the worker was waiting, before they fell due.
    async sample(size) {
      for (let tries = 0; tries < TRIES; tries++) {
        const sample = await session.sample(size);
        if (inTime) return sample;
      }
      throw new Error('The commands kept falling due before all were stored');
    },
    close: session.close,
  };
}
