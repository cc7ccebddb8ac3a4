import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { until } from '@keelq/testkit';
import type { Place } from '../contenders/contender.js';
import { repositoryAt } from '../contenders/keelq.js';
import { timed } from '../process/clock.js';
import { rateOf, type Session } from './workload.js';

const DAY_MS = 86_400_000;
const LIST_LENGTH = 10_000;
const Sleeper = defineCommand<number>('sleeper');

/** Leaves commands on the default queue that have started, and are asleep in a step for a day or more. */
export async function open({ place }: { readonly place: Place }): Promise<Session> {
  const repository = repositoryAt(place);
  const handlers = [handle(Sleeper, (n, { step }) => step.sleep('night', DAY_MS + n))];
  const bus = createCommandBus({ repository, handlers });
  const worker = await startWorker(bus, { concurrency: 1000 });
  const asleep = async (): Promise<number> => (await repository.inspector.status('default')).counts.waiting;

  async function putToSleep(size: number): Promise<void> {
    for (let first = 0; first < size; first += LIST_LENGTH) {
      await bus.dispatchMany(Array.from({ length: Math.min(LIST_LENGTH, size - first) }, (_, n) => Sleeper(first + n)));
    }
    await until(async () => (await asleep()) === size, { what: 'every command to sleep', timeoutMs: 150_000 });
  }

  return {
    sample: async (size) => rateOf(size, await timed(() => putToSleep(size))),
    close: () => worker.stop().then(() => repository.close()),
  };
}
