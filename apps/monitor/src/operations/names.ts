import { COMMAND_STATES, type CommandState, type Inspector, type NameActivity } from '@keelq/core';
import { LIMITS } from '@keelq/core/storage';
import { statusesOf } from './statuses.js';

/** Producers can invent any number of names. */
const MOST_MATCHES = 500;

/** The commands of one name in one state of one queue. */
export interface NameMatch {
  readonly name: string;
  readonly queue: string;
  readonly state: CommandState;
  count: number;
}

export interface NameSearch {
  readonly matches: readonly NameMatch[];
  /** Whether there were more matches than are listed. */
  readonly cut: boolean;
  readonly searched: number;
  readonly total: number;
}

/**
 * Finds the stored commands whose names hold the text, in any letter case. Storage has no index by name, so this reads
 * every list in bounded steps, and yields what it has after each. Short lists come first: most answers are then in
 * before a large backlog is begun.
 */
export async function* searchNames(
  inspector: Inspector,
  text: string,
  queues?: readonly string[],
): AsyncGenerator<NameSearch> {
  const lists = (await statusesOf(inspector, queues))
    .flatMap(({ queue, counts }) => COMMAND_STATES.map((state) => ({ queue, state, size: counts[state] })))
    .filter(({ size }) => size > 0)
    .sort((a, b) => a.size - b.size);
  const total = lists.reduce((sum, { size }) => sum + size, 0);
  const search = { matches: [] as NameMatch[], cut: false, searched: 0, total };
  const wanted = text.toLowerCase();
  yield search;
  for (const { queue, state } of lists) {
    const byName = new Map<string, NameMatch>();
    let cursor: string | undefined;
    do {
      const page = await inspector.list({ queue, state, cursor, limit: LIMITS.batchCount });
      for (const { name } of page.commands.filter((command) => command.name.toLowerCase().includes(wanted))) {
        const match = byName.get(name);
        if (match) match.count++;
        else if (search.matches.length === MOST_MATCHES) search.cut = true;
        else search.matches.push(byName.set(name, { name, queue, state, count: 1 }).get(name) as NameMatch);
      }
      search.searched += page.commands.length;
      cursor = page.cursor;
      yield search;
    } while (cursor !== undefined);
  }
}

export interface NameReport extends NameActivity {
  readonly queue: string;
  /** Attempts that ended in a second, on average. */
  readonly perSecond: number;
}

/** What each name has done in the last quarter of an hour, the busiest first. */
export async function readNames(inspector: Inspector, queues: readonly string[]): Promise<NameReport[]> {
  const readOne = async (queue: string): Promise<NameReport[]> => {
    const { since, now, names } = await inspector.activity(queue);
    const seconds = Math.max(1, (now - since) / 1000);
    return names.map((one) => ({ ...one, queue, perSecond: (one.succeeded + one.retried + one.failed) / seconds }));
  };
  return (await Promise.all(queues.map(readOne))).flat().sort((a, b) => b.perSecond - a.perSecond);
}
