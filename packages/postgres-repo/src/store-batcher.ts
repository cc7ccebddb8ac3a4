// Calls of `store` go to Postgres in order and one statement at a time. Those that come meanwhile share the next.
import { generateId, LIMITS } from '@keelq/core/storage';
import type { Database } from './database.js';
import { FORMAT_VERSION } from './schema.js';

export interface NewRow {
  readonly key: string;
  readonly queue: string;
  readonly command: string;
  readonly parked_at: number;
}

interface Call {
  readonly row: NewRow;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

export class StoreBatcher {
  readonly #database: Database;
  readonly #statement: string;
  readonly #calls: Call[] = [];
  #writing: Promise<void> | undefined;

  constructor(database: Database) {
    this.#database = database;
    this.#statement = `
      INSERT INTO ${database.table.commands} AS existing (key, token, format, queue, command, parked_at)
      SELECT key, token, ${FORMAT_VERSION}, queue, command, parked_at
      FROM json_to_recordset($1::json) AS given (key text, token text, queue text, command text, parked_at bigint)
      ON CONFLICT (key) DO UPDATE SET
        token = excluded.token, seq = DEFAULT, queue = excluded.queue, command = excluded.command,
        created_at = DEFAULT, parked_at = excluded.parked_at, failed_at = NULL, error = NULL
      WHERE existing.failed_at IS NOT NULL`;
  }

  store(row: NewRow): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#calls.push({ row, resolve, reject });
      this.#writing ??= Promise.resolve().then(() => this.#writeAll());
    });
  }

  /** Resolves when no call is waiting. */
  async idle(): Promise<void> {
    await this.#writing;
  }

  async #writeAll(): Promise<void> {
    while (this.#calls.length > 0) {
      const batch = this.#takeBatch();
      // One statement may not touch a row twice, and the first store of an id is the one that counts.
      const rows = new Map<string, NewRow & { token: string }>();
      for (const { row } of batch) if (!rows.has(row.key)) rows.set(row.key, { ...row, token: generateId() });
      try {
        await this.#database.query(this.#statement, [JSON.stringify([...rows.values()])]);
        for (const { resolve } of batch) resolve();
      } catch (error) {
        // Waiting their turn to meet the same fault would multiply the time that callers hang.
        for (const { reject } of [...batch, ...this.#calls.splice(0)]) reject(error);
      }
    }
    this.#writing = undefined;
  }

  #takeBatch(): Call[] {
    let count = 0;
    let bytes = 0;
    for (const { row } of this.#calls) {
      bytes += row.command.length;
      if (++count === LIMITS.batchCount || bytes >= LIMITS.batchBytes) break;
    }
    return this.#calls.splice(0, count);
  }
}
