// The commands that wait in a fallback or an outbox database, and are not yet in a queue.

import type { BusOptions, CommandRepository } from '@keelq/core';
import { isOutbox, messageOf, parkedSourceOf } from '@keelq/core/storage';
import type { DatabaseReport } from './database-report.js';
import { shared, within } from './deadline.js';

/** As long as a scrape gives Redis. */
const READ_MS = 2000;

export interface Databases {
  /** Never rejects: one database that is down must hide neither Redis nor the others. */
  read(): Promise<DatabaseReport[]>;
}

export function watchDatabases({
  fallback,
  outbox,
  handlers = [],
}: Pick<BusOptions, 'fallback' | 'outbox' | 'handlers'>): Databases {
  const targets = [fallback, ...handlers.map(({ policy }) => policy.fallback)].flat();
  const fallbacks = [...new Set<CommandRepository>(targets.filter((target) => typeof target === 'object'))];
  const sources = fallbacks.map((database, index) => ({
    database: index === 0 ? 'fallback' : `fallback ${index + 1}`,
    count: shared(async () => parkedSourceOf(database).backlog()),
  }));
  if (isOutbox(outbox)) sources.unshift({ database: 'outbox', count: shared(() => outbox.outbox.backlog()) });
  const readOne = ({ database, count }: (typeof sources)[number]): Promise<DatabaseReport> =>
    within(READ_MS, count(), 'The database').then(
      (backlog) => ({ database, ...backlog }),
      (error) => ({ database, error: messageOf(error) }),
    );
  return { read: () => Promise.all(sources.map(readOne)) };
}
