import { startNode } from '@keelq/testkit';
import { loadContender } from '../contenders/index.js';
import { timed } from '../process/clock.js';
import { outputOf, WITHOUT_EXTRA_CERTIFICATES } from './keelq-bin.js';
import type { QueueParams } from './rig.js';
import { expectCount, type Session } from './workload.js';

const PROGRAM = new URL('./cold-process.js', import.meta.url);

/** Times a process that dispatches once, from its start to its exit. */
export async function open({ library, place }: QueueParams): Promise<Session> {
  const { counts, close } = await (await loadContender({ library })).producer(place, {});
  const options = { args: [library, place.url, place.name], env: WITHOUT_EXTRA_CERTIFICATES };
  return {
    async sample() {
      const before = await counts();
      const spanMs = await timed(() => outputOf(startNode(PROGRAM, options)));
      expectCount('stored commands', (await counts()).unfinished - before.unfinished, 1);
      return { spanMs, readings: { duration: spanMs } };
    },
    close,
  };
}
