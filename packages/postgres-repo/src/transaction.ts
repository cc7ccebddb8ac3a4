import type { Transaction } from '@keelq/core';
import { misuse } from '@keelq/core/storage';

/** Runs one statement inside a transaction. Its only parameter is `$1`, and is text. */
export type Execute = (statement: string, value: string) => PromiseLike<unknown>;

/** A transaction of some library, in the form that `dispatch` takes. */
export interface AdaptedTransaction {
  readonly executeInTransaction: Execute;
}

interface PgClient {
  query(statement: string, values: string[]): Promise<unknown>;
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
    return (statement, value) => (given as PgClient).query(statement, [value]);
  }
  const adapters = 'fromPostgresJs, fromDrizzle, fromKysely, fromPrisma, fromKnex or fromTypeOrm';
  // A library's object may hold a password, so only its type is shown.
  throw misuse(`transaction must be a pg client or the result of ${adapters}, but is ${describe(transaction)}`);
}

function describe(value: unknown): string {
  if (value === null) return 'null';
  return typeof value === 'object' ? `an instance of ${value.constructor?.name ?? 'Object'}` : `a ${typeof value}`;
}
