// Runs the repository's own statements. Each call is one round trip and one transaction, and leaves nothing behind in
// its session, so it passes through PgBouncer in transaction mode.
import { StorageError } from '@keelq/core';
import pg from 'pg';
import { FORMAT_VERSION, type TableNames } from './schema.js';
import { newerFormatError, toStorageError } from './storage-error.js';

/** The same as a call to Redis may take. It includes the wait for a connection. */
const TIMEOUT_MS = 5000;
/** A relay needs one connection for each queue that it is working on at the moment. */
const OWN_POOL_SIZE = 4;

/** The columns that `Database.checkFormat` takes. */
export interface FormatRow {
  readonly version: number;
  readonly name: string;
}

export function openPool(url: string): pg.Pool {
  return new pg.Pool({
    connectionString: url,
    max: OWN_POOL_SIZE,
    connectionTimeoutMillis: TIMEOUT_MS,
    allowExitOnIdle: true,
  });
}

export class Database {
  readonly pool: pg.Pool;
  readonly table: TableNames;
  /** Selects a `FormatRow`. A database that was made from a template has its tables' content, but a name of its own. */
  readonly formatQuery: string;
  readonly #underWay = new Set<Promise<unknown>>();
  #name: string | undefined;
  #closed = false;
  /** A pool emits an error when an idle connection breaks, and without a listener that ends the process. */
  readonly #onIdleError = (): void => {};

  constructor(pool: pg.Pool, table: TableNames) {
    this.pool = pool.on('error', this.#onIdleError);
    this.table = table;
    this.formatQuery = `SELECT version, name || '/' || current_database() AS name FROM ${table.format}`;
  }

  get closed(): boolean {
    return this.#closed || this.pool.ending;
  }

  /** Resolves with the rows of the last statement. Only a text without values may hold several. */
  async query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    if (this.closed) throw new StorageError('KEELQ_CLOSED', `The repository for table ${this.table.label} is closed`);
    let timer: NodeJS.Timeout | undefined;
    // The pool may be the user's, and wait for a connection for ever. pg's own limit frees a connection that hangs.
    const deadline = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`Postgres did not answer in ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
    });
    const answer = Promise.race([this.#send(text, values), deadline]);
    this.#underWay.add(answer);
    try {
      return ([await answer].flat().at(-1) as pg.QueryResult).rows;
    } catch (error) {
      throw toStorageError(error, this.table);
    } finally {
      clearTimeout(timer);
      this.#underWay.delete(answer);
    }
  }

  /** It is async because a pool with bad settings throws, where any other failure is a rejection. */
  async #send(text: string, values: unknown[] | undefined): Promise<pg.QueryResult> {
    const config = { text, values, query_timeout: TIMEOUT_MS };
    return this.pool.query(config);
  }

  /** The name under which a queue remembers the table's rows. The first call checks the format. */
  async name(): Promise<string> {
    return this.#name ?? this.checkFormat((await this.query<FormatRow>(this.formatQuery))[0]);
  }

  async checkFormat(row: FormatRow | undefined): Promise<string> {
    // A dump of the schema alone, or a test suite that empties every table, leaves no row. The defaults restore it.
    const restore = `INSERT INTO ${this.table.format} DEFAULT VALUES ON CONFLICT DO NOTHING; ${this.formatQuery}`;
    const { version, name } = row ?? ((await this.query<FormatRow>(restore))[0] as FormatRow);
    this.#name = undefined;
    if (Number(version) > FORMAT_VERSION) throw newerFormatError(this.table, version);
    this.#name = name;
    return name;
  }

  async close(endPool: boolean): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#underWay);
    if (endPool) await this.pool.end();
    else this.pool.off('error', this.#onIdleError);
  }
}
