// The queries with which a relay reads the file.
import { type Backlog, parkedForMs, type RelayRow, type RowPage, type RowRequest } from '@keelq/core/storage';
import type { Sql } from './file.js';
import { countWithin, textOf } from './rows.js';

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

export function readName(sql: Sql): string | undefined {
  return texts(sql, 'SELECT CAST(name AS BLOB) FROM source')[0];
}

export function readQueues(sql: Sql): string[] {
  return texts(sql, QUEUES);
}

function texts(sql: Sql, statement: string): string[] {
  return sql.rows<[ArrayBuffer]>(statement).map(([bytes]) => Buffer.from(bytes).toString());
}

export function readOldest(sql: Sql, queue: string, { count, bytes, skip }: RowRequest): RowPage {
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

export function readBacklog(sql: Sql): Backlog {
  const [count = 0, all = 0, parking] = sql.rows<[number, number, ArrayBuffer | null]>(BACKLOG)[0] ?? [];
  const oldestMs = parking ? parkedForMs(Buffer.from(parking).toString()) : undefined;
  return { count, oldestMs, setAside: all - count };
}
