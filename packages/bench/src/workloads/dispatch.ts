import { loadContender } from '../contenders/index.js';
import { timed } from '../process/clock.js';
import { addInLists, itemMaker } from './items.js';
import type { QueueParams } from './rig.js';
import { openServerInfo } from './server-info.js';
import { expectCount, perSecond, type Session, withCallers } from './workload.js';

export interface DispatchParams extends QueueParams {
  /** Default: lists of 1,000. */
  readonly callers?: number;
}

/** Times dispatches with no worker running, and weighs what they leave on the server. */
export async function open(params: DispatchParams): Promise<Session> {
  const { place, callers } = params;
  const producer = await (await loadContender(params)).producer(place, params);
  const server = await openServerInfo(place.url);
  const makeItems = itemMaker(params);
  return {
    async sample(size) {
      const items = makeItems(size);
      const before = await producer.counts();
      const bytesBefore = await server.memoryBytes();
      const spanMs = await timed(() =>
        callers ? withCallers(callers, items, producer.add) : addInLists(producer, items),
      );
      expectCount('stored commands', (await producer.counts()).unfinished - before.unfinished, size);
      const bytes = ((await server.memoryBytes()) - bytesBefore) / size;
      return { spanMs, readings: { rate: perSecond(size, spanMs), each: (1000 * spanMs) / size, bytes } };
    },
    close: () => producer.close().then(() => server.close()),
  };
}
