// A command keeps its ordering key while it waits for its children, so a descendant with that key could never start.
import type { BusConfig } from '../bus/config.js';
import { requireQueueRepository } from '../storage/repository.js';
import type { NewCommand } from '../storage/writer.js';
import { STEP_LIMITS } from './steps.js';

/** An ordering key with its scope, as one text. */
export function scopedKey({
  queue,
  tenant,
  orderingKey,
}: Pick<NewCommand, 'queue' | 'tenant' | 'orderingKey'>): string {
  return JSON.stringify([queue, tenant, orderingKey]);
}

/** The scoped keys of a command and its ancestors. It costs a read for each, so only a child with a key asks. */
export async function readHeldKeys(bus: BusConfig, command: { queue: string; id: string }): Promise<string[]> {
  const { inspector } = requireQueueRepository(bus.repository, 'steps');
  const keys: string[] = [];
  let next: typeof command | undefined = command;
  for (let depth = 0; next && depth <= STEP_LIMITS.depth; depth++) {
    const found = await inspector.find(next.queue, next.id, { content: false });
    // An ancestor that has ended holds no key, and nobody waits for it.
    if (!found || found.state === 'failed' || found.state === 'completed') break;
    if (found.orderingKey !== undefined) keys.push(scopedKey(found));
    next = found.parent;
  }
  return keys;
}
