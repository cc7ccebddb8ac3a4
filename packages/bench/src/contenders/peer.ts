import { concurrencyOf, type Item, type Place, queueFor, queueTags, type Setup } from './contender.js';

/** The form that ioredis and node_redis both take. */
export function addressOf({ url }: Place): { host: string; port: number } {
  const { hostname, port } = new URL(url);
  return { host: hostname, port: Number(port) };
}

export function queueNames({ name }: Place, { queues }: Setup): string[] {
  return queues ? queueTags(queues).map((tag) => `${name}{${tag}}`) : [name];
}

/** A peer's worker serves one queue, so several queues share out the slots. */
export function slotsPerQueue(setup: Setup): number {
  return Math.ceil(concurrencyOf(setup) / (setup.queues ?? 1));
}

/** Sends a list with one call to each queue. */
export async function addByQueue<Queue>(
  queues: readonly Queue[],
  items: readonly Item[],
  add: (queue: Queue, items: readonly Item[]) => Promise<unknown>,
): Promise<void> {
  const shareOf = (queue: Queue): readonly Item[] =>
    queues.length === 1 ? items : items.filter((item) => queueFor(queues, item) === queue);
  await Promise.all(queues.map((queue) => add(queue, shareOf(queue))));
}
