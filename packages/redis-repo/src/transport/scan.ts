import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ScriptClient } from './script-client.js';

type Page<Item> = [cursor: Item, items: Item[]];

/** The pages of a SCAN or HSCAN. The server reads the next page while the caller works on this one. */
export async function* scanPages<Item>(read: (cursor: string) => Promise<Page<Item>>): AsyncGenerator<Item[]> {
  for (let next: Promise<Page<Item>> | undefined = read('0'); next; ) {
    const [cursor, items]: Page<Item> = await next;
    next = `${cursor}` === '0' ? undefined : read(`${cursor}`);
    // The caller may stop before it awaits that page.
    next?.catch(() => {});
    // node-redis writes the request on the next turn of the event loop.
    if (next) await nextTurn();
    yield items;
  }
}

/** Pages of a hash, as field, value, field, value. A field can come more than once. */
export function scanHash(redis: ScriptClient, key: string): AsyncGenerator<string[]> {
  return scanPages((cursor) => redis.read(['HSCAN', key, cursor, 'COUNT', '500']) as Promise<Page<string>>);
}

export function pairsOf(flat: readonly string[]): [string, string][] {
  return Array.from({ length: flat.length / 2 }, (_, index) => [
    flat[2 * index] as string,
    flat[2 * index + 1] as string,
  ]);
}
