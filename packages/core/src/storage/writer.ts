import type { Debounce } from './five-methods.js';
import type { Keep } from './retention.js';
import type { Tick } from './schedules.js';

/** A command on its way into storage, already checked and encoded. */
export interface NewCommand {
  readonly id: string;
  /** False for a generated id, which needs no check for duplicates. */
  readonly idGiven: boolean;
  readonly name: string;
  readonly queue: string;
  /** From `encodePayload`, as is `metadata`. */
  readonly payload: string;
  metadata?: string;
  priority?: number;
  /** Its scope is the tenant, within the queue. */
  orderingKey?: string;
  tenant?: string;
  /** Counted from the moment storage takes the command. */
  delayMs?: number;
  runAt?: number;
  dedupeMs?: number;
  /** For a child that is dispatched again: a dedupe window that ends by this time was its own, and does not refuse it. */
  ownWindowUntil?: number;
  /**
   * If the last command with this key is still pending, is not claimed, and has no journal or final error, the new one
   * replaces it and takes over its id and the start of its `maxWaitMs`. Unless they have an `orderingKey`, the commands of a
   * debounce key also run one at a time, as if it were their ordering key. It does not go with a given id or a delay.
   */
  debounce?: Debounce;
  /**
   * How long a debounced command has waited in a database. If it is older than a direct dispatch that the waiting command
   * of its key stands for, it counts as debounced and replaces nothing.
   */
  ageMs?: number;
  /**
   * With `ageMs`: the database's name, and the time of dispatch in microseconds on the producer's clock. Nor does such a
   * command replace one with a later stamp from another database. The rows of one database come in their own order.
   */
  row?: { readonly database: string; readonly stamp: number };
  /** Overrides the definition's. */
  maxAttempts?: number;
  /** The producer's view, for endings that no worker has a part in, such as a cancel. */
  keep?: Keep;
  /** The token of a `Watch` to register in the same step, on this command or on the pending one that it duplicates. */
  watch?: string;
  tick?: Tick;
  /** Names the row that a relay took the command from. See `RelayTarget`. */
  mark?: string;
  /** See `StoredCommand`. */
  parking?: string;
  /** The next two are for commands taken over from another system. Attempts already used. */
  attempts?: number;
  /** The bytes the command was converted from, in base64. */
  original?: string;
}

/** A write that storage took. Commands are named by their positions in the batch, in rising order. */
export interface Write {
  /** On storage's clock. */
  readonly at: number;
  /** Not stored: the id is pending (and not cancelled) or within its `dedupeMs`, or a mark or a tick said so. */
  readonly duplicates: readonly number[];
  /** These took the place of a failed command with the same id. */
  readonly replaced: readonly number[];
  /** These replaced the waiting command of their debounce key, and go by its id. */
  readonly debounced: readonly (readonly [position: number, id: string])[];
}

/** What a bus needs to dispatch. Every method rejects with a `StorageError`. */
export interface CommandWriter {
  readonly closed: boolean;
  /** Stores a batch within `LIMITS`, once and all or nothing. */
  write(queue: string, commands: readonly NewCommand[]): Promise<Write>;
  /**
   * Decides a write whose outcome was unknown, by the `StorageError`'s `writeToken`. Resolves with undefined if it
   * never arrived, in which case it can no longer arrive.
   */
  confirm(queue: string, writeToken: string): Promise<Write | undefined>;
  /** Removes a command if it is waiting and was stored at that time: a later one may have the same id. */
  withdraw(queue: string, id: string, storedAt: number): Promise<void>;
  /** Resolves when storage can be reached. */
  ping(): Promise<void>;
}

/**
 * What a relay needs to move each row of a database into a queue once.
 *
 * Storage keeps the `mark` of every command that `send` was given, duplicates included, and takes a later command with
 * that mark for a duplicate. The relay has it `forget` the mark once the row is deleted. A slower relay may still hold
 * a copy of that row, so every `forget` changes the source's epoch, and `send` is refused unless it names the present
 * one. A relay must therefore know the epoch from before it read the rows that it sends.
 */
export interface RelayTarget {
  /** `source` names the database, and is the same in every process that relays it. The epoch is opaque. */
  epoch(queue: string, source: string): Promise<string>;
  /** As `CommandWriter.write`. Resolves with undefined, and stores nothing, if the epoch is not the present one. */
  send(queue: string, source: string, epoch: string, commands: readonly NewCommand[]): Promise<Write | undefined>;
  /** Takes at most `LIMITS.batchCount` marks, works on a full server, and resolves with the new epoch. */
  forget(queue: string, source: string, marks: readonly string[]): Promise<string>;
  /** The marks kept for a source, a page at a time, to find those that a dead relay left. */
  marks(queue: string, source: string): AsyncIterable<string[]>;
}
