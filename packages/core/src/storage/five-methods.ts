import { invalidOption } from '../limits.js';
import type { Keep } from './retention.js';

/** Values that dispatch middleware passes to execute middleware and handlers. */
export type Metadata = Record<string, unknown>;

/** Of several dispatches with one key, only the last runs. */
export interface Debounce {
  /** Its scope is the command's name and tenant, within the queue. */
  readonly key: string;
  /** The command runs once no other with the key has come for this long. */
  readonly waitMs: number;
  /** It runs this long after the first of them at the latest. Default: no bound. */
  readonly maxWaitMs?: number;
}

/** A command with the options it was dispatched with. A repository keeps every field it is given. */
export interface StoredCommand {
  readonly name: string;
  readonly payload: unknown;
  /** Absent for the default queue. */
  readonly queue?: string;
  readonly priority?: number;
  readonly orderingKey?: string;
  readonly tenant?: string;
  /** Milliseconds since the epoch. */
  readonly runAt?: number;
  readonly dedupeMs?: number;
  readonly debounce?: Debounce;
  readonly maxAttempts?: number;
  readonly keep?: Keep;
  readonly metadata?: Metadata;
  /** Set by a bus on a command that waits in a fallback repository. Opaque text. */
  readonly parking?: string;
}

/** The five methods that any database can provide. */
export interface CommandRepository {
  /** Does nothing when the id is already pending in the command's queue. It takes the place of a failed command. */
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

export type FallbackTarget = 'inline' | CommandRepository;

/** Where a dispatch goes when storage fails. A list is tried in order; `false` means nowhere. */
export type Fallback = FallbackTarget | readonly FallbackTarget[] | false;

const METHODS = ['store', 'getPendingCommands', 'findPendingCommand', 'markAsDone', 'markAsFailed'] as const;

export function isRepository(value: unknown): value is CommandRepository {
  return METHODS.every((method) => typeof (value as CommandRepository | undefined)?.[method] === 'function');
}

export function toFallbackChain(fallback: Fallback | undefined): readonly FallbackTarget[] | undefined {
  if (fallback === undefined) return undefined;
  const chain = fallback === false ? [] : [fallback].flat();
  if (chain.every((target) => target === 'inline' || isRepository(target))) return chain;
  throw invalidOption('fallback', "'inline', a repository, a list of those, or false", fallback);
}
