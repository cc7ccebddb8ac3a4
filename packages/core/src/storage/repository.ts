import type { Command } from '../command/definition.js';
import { invalidOption, misuse } from '../limits.js';
import type { Inspector } from './inspector.js';
import type { ResultSource } from './results.js';
import type { WorkSource } from './work.js';
import type { CommandWriter } from './writer.js';

/** Values that dispatch middleware passes to execute middleware and handlers. */
export type Metadata = Record<string, unknown>;

/** A command with the options it was dispatched with. A repository keeps every field it is given. */
export interface StoredCommand extends Command {
  readonly priority?: number;
  readonly orderingKey?: string;
  /** Milliseconds since the epoch. */
  readonly runAt?: number;
  readonly dedupeMs?: number;
  readonly metadata?: Metadata;
  /** Set by a bus on a command that waits in a fallback repository. Opaque text. */
  readonly parking?: string;
}

/** The five methods that any database can provide. */
export interface CommandRepository {
  /** Does nothing when the id is already pending or failed in the command's queue. */
  store(id: string, command: StoredCommand): Promise<void>;
  /** Every unfinished command, each id once. A corrupt value is skipped and reported. */
  getPendingCommands(): Promise<Map<string, StoredCommand>>;
  /** Undefined when absent. Rejects with a `CorruptCommandError` when the value is not a command. */
  findPendingCommand(id: string): Promise<StoredCommand | undefined>;
  /** Removes a pending command, even a running one. An unknown id does nothing. */
  markAsDone(id: string): Promise<void>;
  /** Moves a pending command to the failed ones, even a running one. An unknown id does nothing. */
  markAsFailed(id: string, error?: unknown): Promise<void>;
}

/** A repository that workers can take commands from. Each part serves one kind of caller. */
export interface QueueRepository extends CommandRepository {
  readonly writer: CommandWriter;
  readonly work: WorkSource;
  readonly results: ResultSource;
  readonly inspector: Inspector;
  /** Waits for the writes under way, then releases every connection. */
  close(): Promise<void>;
}

export type FallbackTarget = 'inline' | CommandRepository;

/** Where a dispatch goes when storage fails. A list is tried in order; `false` means nowhere. */
export type Fallback = FallbackTarget | readonly FallbackTarget[] | false;

const METHODS = ['store', 'getPendingCommands', 'findPendingCommand', 'markAsDone', 'markAsFailed'] as const;

export function isRepository(value: unknown): value is CommandRepository {
  return METHODS.every((method) => typeof (value as CommandRepository | undefined)?.[method] === 'function');
}

export function isQueueRepository(repository: CommandRepository): repository is QueueRepository {
  return 'writer' in repository && 'work' in repository;
}

export function requireQueueRepository(repository: CommandRepository, feature: string): QueueRepository {
  if (isQueueRepository(repository)) return repository;
  throw misuse(`For ${feature}, the bus's repository must be a queue, such as the Redis or memory one`);
}

export function toFallbackChain(fallback: Fallback | undefined): readonly FallbackTarget[] | undefined {
  if (fallback === undefined) return undefined;
  const chain = fallback === false ? [] : [fallback].flat();
  if (chain.every((target) => target === 'inline' || isRepository(target))) return chain;
  throw invalidOption('fallback', "'inline', a repository, a list of those, or false", fallback);
}
