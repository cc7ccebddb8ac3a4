import type { CommandRepository, CorruptCommandError, Outbox } from '@keelq/core';
import {
  checkKnown,
  checkTypes,
  corruptionReporter,
  invalidOption,
  misuse,
  type RelaySource,
} from '@keelq/core/storage';
import pg from 'pg';
import { Database, openPool } from './database.js';
import { fiveMethods } from './five-methods.js';
import { Hints } from './hints.js';
import { PostgresOutbox } from './outbox.js';
import { TableRows } from './rows.js';
import { setUpSql, tableNames } from './schema.js';
import { StoreBatcher } from './store-batcher.js';

/** A `Pool` of `pg`. It is described here, so that a program that gives a `url` needs no types for `pg`. */
export interface PostgresPool {
  readonly totalCount: number;
  connect(): Promise<unknown>;
}

export interface PostgresRepositoryOptions {
  /** Your application's pool, which `close()` leaves open. Give this or `url`. */
  readonly pool?: PostgresPool;
  /** For a small pool of the repository's own. */
  readonly url?: string;
  /** A name, or `schema.name`. Default `keelq_commands`. */
  readonly table?: string;
  /** False leaves the outbox's rows to other processes. Default true. */
  readonly relay?: boolean;
  /** False saves the connection on which a relay hears of rows from processes that do not relay. Default true. */
  readonly listen?: boolean;
  /** Called once for each row that is not a command. Default: a process warning. */
  readonly onCorrupt?: (error: CorruptCommandError) => void;
}

export interface PostgresRepository extends CommandRepository, Outbox, AsyncDisposable {
  /** What a bus relays when this is its fallback. `parked.backlog()` and `outbox.backlog()` tell what waits. */
  readonly parked: RelaySource;
  /** Makes the tables unless they exist. Any number of processes may call it at once. */
  setUp(): Promise<void>;
  /** Waits for the calls under way. Later ones reject. */
  close(): Promise<void>;
}

/** Keeps commands in the application's Postgres: as a bus's `outbox`, as its `fallback`, or as both. */
export function createPostgresRepository(options: PostgresRepositoryOptions): PostgresRepository {
  if (isPool(options)) throw misuse('Pass the pool as createPostgresRepository({ pool })');
  checkKnown('createPostgresRepository', options, ['pool', 'url', 'table', 'relay', 'listen', 'onCorrupt']);
  const { relay = true, listen = true } = options;
  checkTypes('boolean', { relay, listen });
  const table = tableNames(options.table);
  const onCorrupt = corruptionReporter(`table ${table.label}`, options.onCorrupt);
  const database = new Database(poolOf(options), table);
  const batcher = new StoreBatcher(database);
  const hints = new Hints(database);

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= batcher.idle().then(() => {
      hints.stop();
      return database.close(options.pool === undefined);
    });
    return closing;
  };
  return {
    ...fiveMethods(database, batcher, onCorrupt),
    parked: new TableRows(database, 'parked', onCorrupt),
    outbox: new PostgresOutbox(database, hints, { relay, listen, onCorrupt }),
    setUp: () => setUp(database),
    close,
    [Symbol.asyncDispose]: close,
  };
}

function isPool(value: unknown): value is pg.Pool {
  return typeof (value as PostgresPool | undefined)?.totalCount === 'number';
}

function poolOf({ pool, url }: PostgresRepositoryOptions): pg.Pool {
  if ((pool === undefined) === (url === undefined)) throw misuse('createPostgresRepository needs either pool or url');
  if (isPool(pool)) return pool;
  if (pool !== undefined) throw misuse('pool must be a Pool of the pg package. With another library, give url');
  if (typeof url === 'string' && /^\s*postgres(ql)?:\/\//i.test(url)) return openPool(url.trim());
  // A mistyped URL may still hold a password, so it is not shown.
  throw typeof url === 'string' ? misuse('url must start with postgres://') : invalidOption('url', 'text', url);
}

/**
 * Even where the index exists, CREATE INDEX waits for every open transaction that has dispatched and blocks new ones,
 * and it needs rights that an application may lack. So it is run only if a table is missing.
 */
async function setUp(database: Database): Promise<void> {
  const { commands, format, label } = database.table;
  const bothExist = 'SELECT WHERE to_regclass($1) IS NOT NULL AND to_regclass($2) IS NOT NULL';
  if ((await database.query(bothExist, [commands, format])).length === 0) {
    // IF NOT EXISTS alone does not keep two sessions from colliding.
    const lock = `SELECT pg_advisory_xact_lock(hashtext(${pg.escapeLiteral(`keelq ${label}`)}))`;
    await database.query(`SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ${lock}; ${setUpSql({ table: label })}`);
  }
  await database.name();
}
