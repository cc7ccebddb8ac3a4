import { type CommandRepository, type CorruptCommandError, deserializeCommand, type StoredCommand } from '@keelq/core';
import { checkId, parkedAt, toOperatorError, toRowFields } from '@keelq/core/storage';
import type { Database } from './database.js';
import { idOf, keyOf } from './schema.js';
import type { StoreBatcher } from './store-batcher.js';

const ROWS_PER_PAGE = 1000;

/** They see both kinds of row, each under its key. */
export function fiveMethods(
  database: Database,
  batcher: StoreBatcher,
  onCorrupt: (error: CorruptCommandError) => void,
): CommandRepository {
  const table = database.table.commands;
  const query = async <Row>(text: string, ...values: unknown[]): Promise<Row[]> => {
    await database.name();
    return database.query<Row>(text, values);
  };

  return {
    async store(id, command) {
      const { queue, parking, text } = toRowFields(id, command);
      await batcher.store({ key: keyOf(id), queue, command: text, parked_at: parkedAt(parking) });
    },

    async getPendingCommands() {
      const pending = new Map<string, StoredCommand>();
      const select = `SELECT key, command FROM ${table} WHERE failed_at IS NULL AND key > $1 ORDER BY key LIMIT $2`;
      for (let after: string | undefined = ''; after !== undefined; ) {
        const page: { key: string; command: string }[] = await query(select, after, ROWS_PER_PAGE);
        for (const { key, command } of page) {
          try {
            pending.set(idOf(key), deserializeCommand(idOf(key), command));
          } catch (error) {
            onCorrupt(error as CorruptCommandError);
          }
        }
        after = page[ROWS_PER_PAGE - 1]?.key;
      }
      return pending;
    },

    async findPendingCommand(id) {
      const select = `SELECT command FROM ${table} WHERE key = $1 AND failed_at IS NULL`;
      const [row] = await query<{ command: string }>(select, keyOf(checkId('id', id)));
      return row && deserializeCommand(id, row.command);
    },

    async markAsDone(id) {
      await query(`DELETE FROM ${table} WHERE key = $1 AND failed_at IS NULL`, keyOf(checkId('id', id)));
    },

    async markAsFailed(id, error) {
      const update = `UPDATE ${table} SET failed_at = now(), error = $2 WHERE key = $1 AND failed_at IS NULL`;
      await query(update, keyOf(checkId('id', id)), JSON.stringify(toOperatorError(error)));
    },
  };
}
