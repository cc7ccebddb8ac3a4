import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import Database from 'libsql';
import AsyncDatabase from 'libsql/promise';

export type Value = string | number | Buffer;

/** Runs statements inside a transaction. Tables are in the schema `keelq`. */
export interface Sql {
  script(statements: string): void;
  run(statement: string, ...values: Value[]): void;
  rows<Row extends unknown[]>(statement: string, ...values: Value[]): Row[];
}

/*
 * The file keeps SQLite's default rollback journal: the SQLite in libsql predates 3.51.3, before which WAL mode
 * can lose commits when two processes write. With that journal only EXTRA is durable, and macOS needs fullfsync.
 * With every lock taken at BEGIN, no later statement can be busy, which libsql would leave unfinished.
 */
const BEGIN = 'PRAGMA keelq.synchronous = EXTRA; PRAGMA fullfsync = ON; BEGIN EXCLUSIVE';

/**
 * A database file that is open only during a transaction. It is attached to a connection in memory, because
 * libsql's `close()` leaves a file open for as long as a prepared statement exists.
 */
export class DatabaseFile implements Sql {
  readonly path: string;
  readonly #connection = new Database(':memory:', { timeout: 0 });
  readonly #statements = new Map<string, Database.Statement<[Value[]]>>();

  constructor(path: string) {
    this.path = path;
  }

  /** Resolves once the changes are on disk. Rejects with `SQLITE_BUSY` at once if another connection holds a lock. */
  async transact(work: () => void): Promise<void> {
    createPrivately(this.path);
    this.run('ATTACH ? AS keelq', this.path);
    try {
      this.script(BEGIN);
      work();
      await this.#commit();
    } finally {
      if (this.#connection.inTransaction) this.script('ROLLBACK');
      this.script('DETACH keelq');
    }
  }

  script(statements: string): void {
    this.#connection.exec(statements);
  }

  run(statement: string, ...values: Value[]): void {
    this.#prepare(statement).run(values);
  }

  rows<Row extends unknown[]>(statement: string, ...values: Value[]): Row[] {
    return this.#prepare(statement).raw().all(values) as Row[];
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  /**
   * Waits for the disk on one of libsql's threads, or a steady producer would keep the event loop in fsync. Its two
   * APIs wrap the same handle.
   */
  async #commit(): Promise<void> {
    if (isMainThread) await AsyncDatabase.prototype.exec.call(this.#connection, 'COMMIT');
    // Only a bundled program gets here. libsql would end the process if the thread were terminated during the wait.
    else this.script('COMMIT');
  }

  #prepare(statement: string): Database.Statement<[Value[]]> {
    const prepared = this.#statements.get(statement) ?? this.#connection.prepare<[Value[]]>(statement);
    this.#statements.set(statement, prepared);
    return prepared;
  }
}

/** SQLite would let everyone read it. Its journal takes the same mode. */
function createPrivately(path: string): void {
  // Closing a descriptor drops every lock that this process has on the file, so an existing one is not opened.
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, 'a', 0o600));
}
