// A command keeps its ordering key while it waits for its children, so a descendant with that key could never start.
// Without one, its debounce key has the same effect.
import type { BusConfig } from '../bus/config.js';
import { requireQueueRepository } from '../storage/repository.js';
import type { NewCommand } from '../storage/writer.js';
import { STEP_LIMITS } from './steps.js';

/** The key under which commands run one at a time, with its scope, as one text. Undefined if there is none. */
export function scopedKey(
  { queue, tenant, name, orderingKey }: Pick<NewCommand, 'queue' | 'tenant' | 'name' | 'orderingKey'>,
  debounceKey: string | undefined,
): string | undefined {
  if (orderingKey !== undefined) return JSON.stringify([queue, tenant, orderingKey]);
  return debounceKey && JSON.stringify([queue, tenant, name, debounceKey]);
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
    const key = scopedKey(found, found.debounceKey);
    if (key !== undefined) keys.push(key);
    next = found.parent;
  }
  return keys;
}
