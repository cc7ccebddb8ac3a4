import { isDeepStrictEqual } from 'node:util';
import { loadContender } from '../contenders/index.js';
import { timed } from '../process/clock.js';
import { itemMaker } from './items.js';
import type { QueueParams } from './rig.js';
import { expectCount, rateOf, type Session, withCallers } from './workload.js';

const CALLERS = 100;

/** Times dispatches that mostly replace a waiting command. Each key must be left with one, and with its last payload. */
export async function open(params: QueueParams): Promise<Session> {
  const producer = await (await loadContender(params)).producer(params.place, params);
  const makeItems = itemMaker({ kind: 'debounced' });
  const keys = new Set<string | undefined>();
  return {
    async sample(size) {
      const items = makeItems(size);
      const last = items.at(-1);
      let lastId = '';
      const spanMs = await timed(() =>
        withCallers(CALLERS, items, async (item) => {
          const { id } = await producer.add(item);
          if (item === last) lastId = id as string;
        }),
      );
      for (const { debounceKey } of items) keys.add(debounceKey);
      expectCount('waiting commands', (await producer.counts()).unfinished, keys.size);
      if (!isDeepStrictEqual(await producer.payloadOf?.(lastId), last?.payload)) throw new Error('An old payload won');
      return rateOf(size, spanMs);
    },
    close: producer.close,
  };
}
