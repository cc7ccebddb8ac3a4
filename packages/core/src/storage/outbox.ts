import type { RelayRow, RelaySource } from './relay-source.js';

/** An open transaction of the application's database: a `pg` client, or what an adapter such as `fromDrizzle` returns. */
export type Transaction = object;

export interface OutboxRow extends Omit<RelayRow, 'waitedMs'> {
  readonly queue: string;
}

/** The rows that applications write in their own transactions. */
export interface OutboxTable extends RelaySource {
  /** False in a process that leaves relaying to others. */
  readonly relays: boolean;
  /**
   * Called as a dispatch begins, and returns what to give `insert` for it. Throws for what is not a transaction. The
   * dispatches of one transaction share a statement only if they get the same object.
   */
  join(transaction: Transaction): Transaction;
  /** Adds the rows in order, with one statement inside the transaction. Rejects with a `StorageError`. */
  insert(transaction: Transaction, rows: readonly OutboxRow[]): Promise<void>;
  /**
   * Calls `onHint` when a process that does not relay is about to commit rows. Hints may be lost, or never come.
   * Returns a function that ends them.
   */
  onHint(onHint: () => void): () => void;
}

/** A database that takes dispatches inside the application's transactions, such as `@keelq/postgres-repo`. */
export interface Outbox {
  readonly outbox: OutboxTable;
}

export function isOutbox(value: unknown): value is Outbox {
  return typeof (value as Outbox | undefined)?.outbox?.insert === 'function';
}
