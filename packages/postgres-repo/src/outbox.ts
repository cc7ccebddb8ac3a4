import type { CorruptCommandError, Transaction } from '@keelq/core';
import type { OutboxRow, OutboxTable } from '@keelq/core/storage';
import type { Database } from './database.js';
import type { Hints } from './hints.js';
import { TableRows } from './rows.js';
import { FORMAT_VERSION, type TableNames } from './schema.js';
import { toStorageError } from './storage-error.js';
import { toAdapted } from './transaction.js';

interface OutboxSettings {
  readonly relay: boolean;
  readonly listen: boolean;
  readonly onCorrupt: (error: CorruptCommandError) => void;
}

export class PostgresOutbox extends TableRows implements OutboxTable {
  readonly relays: boolean;
  readonly #listens: boolean;
  readonly #table: TableNames;
  readonly #hints: Hints;
  readonly #insert: string;

  constructor(database: Database, hints: Hints, { relay, listen, onCorrupt }: OutboxSettings) {
    super(database, 'outbox', onCorrupt);
    this.relays = relay;
    this.#listens = listen;
    this.#table = database.table;
    this.#hints = hints;
    // The rows come as one text, because that is the one kind of parameter that every library passes on unchanged.
    // The statement reads no table, so it cannot make a serializable transaction fail.
    this.#insert = `INSERT INTO ${database.table.commands} (key, token, format, queue, command)
      SELECT id, token, ${FORMAT_VERSION}, queue, text
      FROM json_to_recordset($1::text::json) AS given (id text, token text, queue text, text text)`;
  }

  join(transaction: Transaction): Transaction {
    return toAdapted(transaction);
  }

  async insert(transaction: Transaction, rows: readonly OutboxRow[]): Promise<void> {
    try {
      await toAdapted(transaction).executeInTransaction(this.#insert, JSON.stringify(rows));
    } catch (error) {
      throw toStorageError(error, this.#table);
    }
    if (!this.relays) this.#hints.send();
  }

  onHint(onHint: () => void): () => void {
    return this.#listens ? this.#hints.listen(onHint) : () => {};
  }
}
