// Each adapter takes the transaction object of one library, without importing that library. Each refuses the library's
// pool or root object, which looks much the same but would commit the command whatever becomes of the transaction.
import { misuse } from '@keelq/core/storage';
import { type AdaptedTransaction, type Execute, isPgClient, notInTransaction, toAdapted } from './transaction.js';

function adapt(isTransaction: unknown, expected: string, executeInTransaction: Execute): AdaptedTransaction {
  if (isTransaction) return { executeInTransaction };
  throw misuse(`${expected}. A pool or a whole database would write outside your transaction`);
}

interface PostgresJsTransaction {
  unsafe(statement: string, values: string[]): PromiseLike<unknown>;
  readonly savepoint: unknown;
}

export function fromPostgresJs(sql: PostgresJsTransaction): AdaptedTransaction {
  const expected = 'fromPostgresJs takes the argument of the callback of sql.begin()';
  return adapt(sql?.savepoint, expected, (statement, value) => sql.unsafe(statement, [value]));
}

interface DrizzleTransaction {
  execute(query: never): PromiseLike<unknown>;
  readonly rollback: unknown;
  readonly _?: { readonly session: object };
}

export function fromDrizzle(tx: DrizzleTransaction): AdaptedTransaction {
  // On pg, Drizzle goes on running statements after the transaction has ended. The client itself can tell that it has.
  const { client } = (tx?._?.session ?? {}) as { client?: object };
  if (tx?.rollback && isPgClient(client)) return toAdapted(client);
  return adapt(tx?.rollback, 'fromDrizzle takes the argument of the callback of db.transaction()', (sql, value) => {
    // Drizzle asks a query for its SQL object, and that for the text and the parameters.
    const query = { getSQL: () => ({ toQuery: () => ({ sql, params: [value] }) }) };
    return tx.execute(query as never);
  });
}

interface KyselyTransaction {
  executeQuery(query: never): PromiseLike<unknown>;
  readonly isTransaction: boolean;
}

export function fromKysely(trx: KyselyTransaction): AdaptedTransaction {
  const expected = 'fromKysely takes a transaction from db.transaction() or db.startTransaction()';
  return adapt(trx?.isTransaction, expected, (sql, value) => {
    // This has the shape of Kysely's CompiledQuery.raw().
    const query = { kind: 'RawNode', sqlFragments: [sql], parameters: [] };
    return trx.executeQuery({ sql, parameters: [value], query, queryId: { queryId: 'keelq' } } as never);
  });
}

interface PrismaTransaction {
  $executeRawUnsafe(statement: string, ...values: string[]): PromiseLike<unknown>;
  readonly $connect?: unknown;
}

export function fromPrisma(tx: PrismaTransaction): AdaptedTransaction {
  const isTransaction = typeof tx?.$executeRawUnsafe === 'function' && tx.$connect === undefined;
  const expected = 'fromPrisma takes the argument of the callback of prisma.$transaction()';
  return adapt(isTransaction, expected, (statement, value) => tx.$executeRawUnsafe(statement, value));
}

interface KnexTransaction {
  raw(statement: string, values: string[]): PromiseLike<unknown>;
  readonly isTransaction?: boolean;
}

export function fromKnex(trx: KnexTransaction): AdaptedTransaction {
  const expected = 'fromKnex takes a transaction from knex.transaction()';
  return adapt(trx?.isTransaction, expected, (statement, value) => trx.raw(statement.replace('$1', '?'), [value]));
}

/** An entity manager, or a query runner. */
interface TypeOrmTransaction {
  query(statement: string, values: string[]): PromiseLike<unknown>;
  readonly isTransactionActive?: boolean;
  readonly queryRunner?: { readonly isTransactionActive: boolean };
}

export function fromTypeOrm(manager: TypeOrmTransaction): AdaptedTransaction {
  const isActive = (): boolean | undefined => (manager?.queryRunner ?? manager)?.isTransactionActive;
  const expected = 'fromTypeOrm takes the entity manager or the query runner of a transaction that has started';
  return adapt(isActive(), expected, (statement, value) =>
    isActive() ? manager.query(statement, [value]) : Promise.reject(notInTransaction()),
  );
}
