import { fileURLToPath } from 'node:url';
import { type Child, startNode, until } from '@keelq/testkit';
import type { Place } from '../contenders/contender.js';
import { contender, repositoryAt } from '../contenders/keelq.js';
import { timed } from '../process/clock.js';
import { addInLists, itemMaker } from './items.js';
import { startKeelq, stop } from './keelq-bin.js';
import { expectCount, rateOf, type Session } from './workload.js';

export interface MonitorParams {
  readonly place: Place;
  readonly worker: 'monitor' | 'library';
}

function start({ place: { url, name }, worker }: MonitorParams): Child {
  if (worker === 'library') return startNode(new URL('./bare-worker.js', import.meta.url), { args: [url, name] });
  const config = fileURLToPath(new URL('./monitor-config.js', import.meta.url));
  return startKeelq(url, ['monitor', '--config', config, '--prefix', name, '--metrics', '--port', '0']);
}

/** Times a worker in another process from the outside: from resuming a full queue until it is empty. */
export async function open(params: MonitorParams): Promise<Session> {
  const { inspector, close } = repositoryAt(params.place);
  const producer = await contender.producer(params.place, {});
  const makeItems = itemMaker({});
  const child = start(params);
  await child.waitForOutput('started');
  let dispatched = 0;
  return {
    async sample(size) {
      await inspector.setPaused('default', true);
      await addInLists(producer, makeItems(size));
      dispatched += size;
      const spanMs = await timed(async () => {
        await inspector.setPaused('default', false);
        await until(async () => (await producer.counts()).unfinished === 0, { what: 'the drain', timeoutMs: 60_000 });
      });
      expectCount('failed commands', (await producer.counts()).failed, 0);
      return rateOf(size, spanMs);
    },
    async close() {
      await stop(child);
      const history = await inspector.history('default');
      await Promise.all([close(), producer.close()]);
      const succeeded = history.reduce((sum, point) => sum + point.succeeded, 0);
      expectCount('successful runs', succeeded, dispatched);
    },
  };
}
