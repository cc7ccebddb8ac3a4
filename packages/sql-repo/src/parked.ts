import { CorruptCommandError } from '@keelq/core';
import {
  type Backlog,
  parkedForMs,
  type RelayRow,
  type RelaySource,
  type RowPage,
  type RowRequest,
  toOperatorError,
} from '@keelq/core/storage';
import type { Sql } from './file.js';
import { countWithin, textOf } from './rows.js';
import type { Transactions } from './transactions.js';

/** One step through the index for each queue, however many rows it has. */
const QUEUES = `
  WITH RECURSIVE found (queue) AS (
    SELECT min(queue) FROM commands WHERE failed_at IS NULL
    UNION ALL
    SELECT (SELECT min(queue) FROM commands WHERE failed_at IS NULL AND queue > found.queue)
    FROM found WHERE queue IS NOT NULL
  )
  SELECT CAST(queue AS BLOB) FROM found WHERE queue IS NOT NULL`;

const OLDEST_ROWS = `
  FROM commands WHERE failed_at IS NULL AND queue = ? AND token NOT IN (SELECT value FROM json_each(?))
  ORDER BY parking, seq LIMIT ?`;

const BACKLOG = `
  SELECT
    (SELECT count(*) FROM commands WHERE failed_at IS NULL),
    (SELECT count(*) FROM commands),
    (SELECT CAST(min(parking) AS BLOB) FROM commands WHERE failed_at IS NULL AND parking >= '{"at":')`;

/** The file's pending rows, as a relay reads them. */
export function parkedRows(transactions: Transactions, onCorrupt: (error: CorruptCommandError) => void): RelaySource {
  return {
    // It is read each time, because a file that was deleted is made again with another name.
    name: () => transactions.run((sql) => texts(sql, 'SELECT CAST(name AS BLOB) FROM source')[0]),
    queues: () => transactions.run((sql) => texts(sql, QUEUES)),
    read: (queue, request) => transactions.run((sql) => readOldest(sql, queue, request)),
    async remove(rows) {
      const tokens = JSON.stringify(rows.map(({ token }) => token));
      await transactions.run((sql) =>
        sql.run('DELETE FROM commands WHERE token IN (SELECT value FROM json_each(?))', tokens),
      );
    },
    async setAside({ token }, error) {
      const update = 'UPDATE commands SET failed_at = ?, error = ? WHERE token = ?';
      await transactions.run((sql) => sql.run(update, Date.now(), JSON.stringify(toOperatorError(error)), token));
      if (error instanceof CorruptCommandError) onCorrupt(error);
    },
    backlog: () => transactions.run(readBacklog),
  };
}

function texts(sql: Sql, statement: string): string[] {
  return sql.rows<[ArrayBuffer]>(statement).map(([bytes]) => Buffer.from(bytes).toString());
}

function readOldest(sql: Sql, queue: string, { count, bytes, skip }: RowRequest): RowPage {
  const values = [queue, JSON.stringify(skip)];
  const sizes = sql.rows<[number]>(`SELECT octet_length(command) ${OLDEST_ROWS}`, ...values, count + 1);
  const taken = countWithin(sizes.slice(0, count), bytes);
  const columns = 'CAST(id AS BLOB), CAST(token AS BLOB), CAST(command AS BLOB)';
  const rows = sql.rows<[ArrayBuffer, ArrayBuffer, ArrayBuffer]>(`SELECT ${columns} ${OLDEST_ROWS}`, ...values, taken);
  return { rows: rows.map(toRelayRow), more: sizes.length > taken };
}

/** A row that is not UTF-8 gets an empty text, which has the relay set it aside. */
function toRelayRow([id, tokenBytes, command]: [ArrayBuffer, ArrayBuffer, ArrayBuffer]): RelayRow {
  const token = Buffer.from(tokenBytes).toString();
  try {
    return { id: textOf(id), token, text: textOf(command) };
  } catch {
    return { id: Buffer.from(id).toString(), token, text: '' };
  }
}

function readBacklog(sql: Sql): Backlog {
  const [count = 0, all = 0, parking] = sql.rows<[number, number, ArrayBuffer | null]>(BACKLOG)[0] ?? [];
  const oldestMs = parking ? parkedForMs(Buffer.from(parking).toString()) : undefined;
  return { count, oldestMs, setAside: all - count };
}
