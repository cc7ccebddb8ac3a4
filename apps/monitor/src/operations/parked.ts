import type { CommandRepository } from '@keelq/core';
import { parkedSourceOf } from '@keelq/core/storage';
import { plural } from '../cli/terminal/text.js';
import type { KeelqConfig } from '../config/config.js';

/** How many commands wait in the config's fallback repositories, or undefined if it has none. */
export async function countParked({ fallback, handlers = [] }: KeelqConfig): Promise<number | undefined> {
  const targets = [fallback, ...handlers.map(({ policy }) => policy.fallback)].flat();
  const databases = new Set<CommandRepository>(targets.filter((target) => typeof target === 'object'));
  if (databases.size === 0) return undefined;
  let count = 0;
  for (const database of databases) count += (await parkedSourceOf(database).backlog()).count;
  return count;
}

export function describeParked(count: number): string {
  const subject = plural(count, 'command is', 'commands are');
  return `${subject} parked in the fallback, and not yet in a queue`;
}
