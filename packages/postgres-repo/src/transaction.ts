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
  /** A pool makes this function anew each time that it lends the client. */
  readonly release?: unknown;
}

/** Throws for anything but a `pg` client or an adapted transaction. */
export function toAdapted(transaction: Transaction): AdaptedTransaction {
  const given: Partial<AdaptedTransaction> = Object(transaction);
  if (typeof given.executeInTransaction === 'function') return given as AdaptedTransaction;
  if ('totalCount' in given && 'idleCount' in given) {
    const reason = 'transaction is a pool, whose statements are in no transaction of yours';
    throw misuse(`${reason}. Take a client with pool.connect(), run BEGIN on it, and pass that client`);
  }
  if (isPgClient(given)) return loanOf(given);
  const adapters = 'fromPostgresJs, fromDrizzle, fromKysely, fromPrisma, fromKnex or fromTypeOrm';
  // A library's object may hold a password, so only its type is shown.
  throw misuse(`transaction must be a pg client or the result of ${adapters}, but is ${describe(transaction)}`);
}

/** Many libraries have a `query` method, on their pools too. Only a client of pg has both of these. */
export function isPgClient(value: unknown): value is PgClient {
  return typeof (value as PgClient | undefined)?.query === 'function' && 'escapeIdentifier' in (value as object);
}

/** A client from the moment that its pool lends it until it is given back, or a client of no pool for all its life. */
class Loan implements AdaptedTransaction {
  readonly #client: PgClient;
  readonly #release: unknown;
  #latest: Promise<unknown> = Promise.resolve();

  constructor(client: PgClient) {
    this.#client = client;
    this.#release = client.release;
  }

  get isCurrent(): boolean {
    return this.#client.release === this.#release;
  }

  /** One at a time, or two that both wait for the client would keep it busy for each other for ever. */
  readonly executeInTransaction: Execute = (statement, value) => {
    const execute = (): Promise<unknown> => this.#execute(statement, value);
    this.#latest = this.#latest.then(execute, execute);
    return this.#latest;
  };

  /**
   * A dispatch may get here after its caller has rolled back, as when it was one branch of a `Promise.all`. The
   * statement would then commit by itself, or with the transaction of the client's next borrower.
   */
  async #execute(statement: string, value: string): Promise<unknown> {
    const client = this.#client;
    // The statement under way may be a BEGIN or a ROLLBACK. An empty one waits for it.
    while (this.isCurrent && client.readyForQuery === false) await client.query('');
    if (!this.isCurrent || client.getTransactionStatus?.() === 'I') throw notInTransaction();
    return client.query(statement, [value]);
  }
}

const loans = new WeakMap<PgClient, Loan>();

function loanOf(client: PgClient): Loan {
  const known = loans.get(client);
  const loan = known?.isCurrent ? known : new Loan(client);
  loans.set(client, loan);
  return loan;
}

export function notInTransaction(): StorageError {
  const remedy = 'Dispatch after BEGIN, and await the dispatch before the transaction ends';
  return new StorageError(
    'KEELQ_STORAGE_REFUSED',
    `The connection given as transaction is not in one, or that one has ended. ${remedy}`,
  );
}

function describe(value: unknown): string {
  if (value === null) return 'null';
  return typeof value === 'object' ? `an instance of ${value.constructor?.name ?? 'Object'}` : `a ${typeof value}`;
}
