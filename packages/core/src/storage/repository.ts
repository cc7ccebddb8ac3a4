import { misuse } from '../limits.js';
import type { CommandRepository } from './five-methods.js';
import type { Inspector } from './inspector.js';
import type { JournalStore } from './journal.js';
import type { ResultSource } from './results.js';
import type { ScheduleStore } from './schedules.js';
import type { WorkSource } from './work.js';
import type { CommandWriter, RelayTarget } from './writer.js';

/** A repository that workers can take commands from. Each part serves one kind of caller. */
export interface QueueRepository extends CommandRepository {
  readonly writer: CommandWriter;
  readonly relay: RelayTarget;
  readonly work: WorkSource;
  readonly results: ResultSource;
  readonly schedules: ScheduleStore;
  readonly journals: JournalStore;
  readonly inspector: Inspector;
  /** Waits for the writes under way, then releases every connection. */
  close(): Promise<void>;
}

export function isQueueRepository(repository: CommandRepository): repository is QueueRepository {
  return 'writer' in repository && 'work' in repository;
}

export function requireQueueRepository(repository: CommandRepository, feature: string): QueueRepository {
  if (isQueueRepository(repository)) return repository;
  throw misuse(`For ${feature}, the bus's repository must be a queue, such as the Redis or memory one`);
}
