import { DEFAULT_QUEUE } from '@keelq/core/storage';
import { batchesOf } from '../../bytes.js';
import { FIND_PLACED } from '../../lua/scripts.js';
import type { Server } from '../../run/server.js';

const ENTRIES_PER_READ = 2000;
/** An id that is elsewhere has a live entry if it reaches the list, however many dead ones it has there. */
const PLACED = Number.MAX_SAFE_INTEGER;

/** How many entries each of these ids has in the default queue's `ready` list. An id with none is left out. */
export async function countEntries(server: Server, ids: readonly string[]): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  // These come first, so that an id that enters the list meanwhile is found in one place or the other.
  for (const batch of batchesOf(ids, (id) => id.length)) {
    for (const id of await server.run<Buffer[]>(FIND_PLACED, batch)) counts.set(id.toString(), PLACED);
  }
  const [sought, key] = [new Set(ids), server.redis.keys(DEFAULT_QUEUE).ready];
  // From the tail, since claims would shift positions counted from the head, and entries would be missed.
  for (let last = -1; ; last -= ENTRIES_PER_READ) {
    const entries = await server.read<Buffer[]>(['LRANGE', key, `${last - ENTRIES_PER_READ + 1}`, `${last}`], { key });
    for (const entry of entries) {
      const id = entry.toString();
      if (sought.has(id)) counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    if (entries.length < ENTRIES_PER_READ) return counts;
  }
}
