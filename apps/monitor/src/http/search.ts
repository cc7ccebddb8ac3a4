import type { Inspector } from '@keelq/core';
import { guessName, type Near } from '../operations/names.js';
import { statusesOf } from '../operations/statuses.js';
import type { SearchReply } from './wire.js';

/** Reads text as an id, or else as a name. */
export async function search(inspector: Inspector, typed: string, near: Near): Promise<SearchReply> {
  const statuses = await statusesOf(inspector);
  const found = await Promise.all(statuses.map(({ queue }) => inspector.find(queue, typed)));
  const queues = found.flatMap((command) => command?.queue ?? []);
  if (queues.length > 0) return { queues, name: typed };
  return { queues, ...(await guessName(inspector, statuses, typed, near)) };
}
