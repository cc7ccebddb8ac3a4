// Writes commands into the outbox, inside the caller's transaction. The dispatches that one transaction is given in
// one tick, such as those of a `dispatchMany`, share a statement. Its statements go one after another, so that its
// commands keep their order whatever the database's library does with concurrent calls.
import { DispatchError, type StorageError } from '../errors.js';
import { toOutboxRow } from '../relay/ticket.js';
import type { OutboxRow, OutboxTable, Transaction } from '../storage/outbox.js';
import type { NewCommand } from '../storage/writer.js';
import type { Receipt } from './options.js';

interface Statement {
  /** Takes more rows until it is sent. */
  rows: OutboxRow[] | undefined;
  readonly done: Promise<void>;
}

export class TransactionWriter {
  readonly #table: OutboxTable;
  readonly #onWritten: (token: string) => void;
  readonly #latest = new WeakMap<Transaction, Statement>();

  /** `onWritten` gets the token of the last row of each statement. */
  constructor(table: OutboxTable, onWritten: (token: string) => void) {
    this.#table = table;
    this.#onWritten = onWritten;
  }

  async add(transaction: Transaction, command: NewCommand): Promise<Receipt> {
    const latest = this.#latest.get(transaction);
    const statement = latest?.rows ? latest : this.#open(transaction, latest);
    statement.rows?.push(toOutboxRow(command));
    try {
      await statement.done;
    } catch (error) {
      throw new DispatchError(command, (error as StorageError).outcome ?? 'unknown', error);
    }
    return { id: command.id, duplicate: false, route: 'database' };
  }

  #open(transaction: Transaction, previous: Statement | undefined): Statement {
    const rows: OutboxRow[] = [];
    const send = async (): Promise<void> => {
      statement.rows = undefined;
      await this.#table.insert(transaction, rows);
      this.#onWritten((rows.at(-1) as OutboxRow).token);
    };
    const statement: Statement = { rows, done: (previous?.done ?? Promise.resolve()).then(send, send) };
    this.#latest.set(transaction, statement);
    return statement;
  }
}
