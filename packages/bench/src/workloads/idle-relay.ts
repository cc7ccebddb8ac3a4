import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { timed } from '../process/clock.js';
import { type QueueParams, Rig } from './rig.js';
import { perSecond, type Session } from './workload.js';

const SETTLE_SHARE = 0.3;

/** Counts the queries of a relay that has nothing to do. The size is the window's length in milliseconds. */
export async function open(params: QueueParams): Promise<Session> {
  // Every query of a pool or of a lone connection passes through this method.
  const { query } = pg.Client.prototype;
  let queries = 0;
  pg.Client.prototype.query = function (this: pg.Client, ...args: unknown[]) {
    queries++;
    return Reflect.apply(query, this, args);
  };
  const rig = await Rig.open(params);
  let windowMs = 0;

  const session = rig.session(async (size) => {
    await rig.consumer.resume();
    await sleep(windowMs * SETTLE_SHARE);
    queries = 0;
    const spanMs = await timed(() => sleep(windowMs));
    const readings = { queries: perSecond(queries, spanMs) };
    // A relay that had died would be the quietest of all, so it must still move a row.
    const settled = rig.ledger.untilSettled(size);
    await rig.producer.addMany(rig.items(size));
    queries = 0;
    await settled;
    if (queries === 0) throw new Error("The relay's queries are not being counted");
    return { spanMs, readings };
  });

  return {
    sample(size) {
      windowMs = size;
      return session.sample(1);
    },
    async close() {
      pg.Client.prototype.query = query;
      await session.close();
    },
  };
}
