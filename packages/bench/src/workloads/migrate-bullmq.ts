import { migrateFromBullMQ } from '@keelq/migrator';
import { contender as bullmq } from '../contenders/bullmq.js';
import { contender as keelq } from '../contenders/keelq.js';
import { timed } from '../process/clock.js';
import { addInLists, itemMaker } from './items.js';
import { expectCount, rateOf, type Session } from './workload.js';

/** Moves the waiting jobs of a queue that BullMQ wrote. */
export async function open({ url }: { readonly url: string }): Promise<Session> {
  const source = await bullmq.producer({ url, name: 'source' }, {});
  const target = await keelq.producer({ url, name: 'command' }, {});
  const makeItems = itemMaker({});
  return {
    async sample(size) {
      await addInLists(source, makeItems(size));
      const before = await target.counts();
      const spanMs = await timed(() => migrateFromBullMQ({ url, source: 'source' }));
      expectCount('jobs left', (await source.counts()).unfinished, 0);
      expectCount('moved jobs', (await target.counts()).unfinished - before.unfinished, size);
      return rateOf(size, spanMs);
    },
    close: () => source.close().then(() => target.close()),
  };
}
