import { StorageError, type Transaction } from '@keelq/core';
import { misuse } from '@keelq/core/storage';

/** Runs one statement inside a transaction. Its only parameter is `$1`, and is text. */
export type Execute = (statement: string, value: string) => PromiseLike<unknown>;

/** A transaction of some library, in the form that `dispatch` takes. */
export interface AdaptedTransaction {
  readonly executeInTransaction: Execute;
}

interface PgClient {
  query(statement: string, values?: string[]): Promise<unknown>;
  /** False while a statement is under way. */
  readonly readyForQuery?: boolean;
  /** `'I'` outside a transaction. Older versions of pg cannot tell. */
  getTransactionStatus?(): string | null;
}

/** Throws for anything but a `pg` client or an adapted transaction. */
export function executorOf(transaction: Transaction): Execute {
  const given: Partial<AdaptedTransaction & PgClient> = Object(transaction);
  if (typeof given.executeInTransaction === 'function') return given.executeInTransaction;
  if ('totalCount' in given && 'idleCount' in given) {
    const reason = 'transaction is a pool, whose statements are in no transaction of yours';
    throw misuse(`${reason}. Take a client with pool.connect(), run BEGIN on it, and pass that client`);
  }
  // Many libraries have a `query` method, on their pools too. Only a client of pg has both of these.
  if (typeof given.query === 'function' && 'escapeIdentifier' in given) {
    return (statement, value) => executeOnClient(given as PgClient, statement, value);
  }
  const adapters = 'fromPostgresJs, fromDrizzle, fromKysely, fromPrisma, fromKnex or fromTypeOrm';
  // A library's object may hold a password, so only its type is shown.
  throw misuse(`transaction must be a pg client or the result of ${adapters}, but is ${describe(transaction)}`);
}

/** Outside a transaction the statement would commit at once, even if the caller has just rolled the rest back. */
async function executeOnClient(client: PgClient, statement: string, value: string): Promise<unknown> {
  // The statement under way may be a BEGIN or a ROLLBACK. An empty one waits for it.
  while (client.readyForQuery === false) await client.query('');
  if (client.getTransactionStatus?.() === 'I') throw notInTransaction();
  return client.query(statement, [value]);
}

export function notInTransaction(): StorageError {
  const remedy = 'Dispatch after BEGIN, and await the dispatch before the transaction ends';
  return new StorageError('KEELQ_STORAGE_REFUSED', `The connection given as transaction is not in one. ${remedy}`);
}

function describe(value: unknown): string {
  if (value === null) return 'null';
  return typeof value === 'object' ? `an instance of ${value.constructor?.name ?? 'Object'}` : `a ${typeof value}`;
}
