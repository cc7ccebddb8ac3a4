import type { CommandRepository } from '@keelq/core';
import { parkingMethodsOf } from '@keelq/core/storage';
import { plural } from '../cli/terminal/text.js';
import type { KeelqConfig } from '../config/config.js';

/** Counting stops here, since a fallback repository can only be counted by reading it. */
const MOST_COUNTED = 10_000;

/** How many commands wait in the config's fallback repositories, or undefined if it has none. */
export async function countParked({ fallback, handlers = [] }: KeelqConfig): Promise<number | undefined> {
  const targets = [fallback, ...handlers.map(({ policy }) => policy.fallback)].flat();
  const databases = new Set<CommandRepository>(targets.filter((target) => typeof target === 'object'));
  if (databases.size === 0) return undefined;
  let count = 0;
  for (const database of databases) {
    for await (const _ of parkingMethodsOf(database).listParked()) if (++count === MOST_COUNTED) return count;
  }
  return count;
}

export function describeParked(count: number): string {
  const subject = plural(count, 'command is', 'commands are');
  return `${count === MOST_COUNTED ? 'At least ' : ''}${subject} parked in the fallback, and not yet in a queue`;
}
