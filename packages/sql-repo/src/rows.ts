import { CorruptCommandError, deserializeCommand, type StoredCommand } from '@keelq/core';
import type { Sql, Value } from './file.js';

const PAGE = { count: 1000, bytes: 4 * 1024 * 1024 };

/** Text is read as bytes: libsql cuts it at a NUL, and ends the process on text that is not UTF-8. */
const COLUMNS = 'CAST(id AS BLOB), CAST(command AS BLOB), CAST(parking AS BLOB), seq';

export type Row = [id: ArrayBuffer, command: ArrayBuffer, parking: ArrayBuffer, seq: number];

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Throws for bytes that are not UTF-8. */
export function textOf(bytes: ArrayBuffer): string {
  return utf8.decode(bytes);
}

/** How many rows of these sizes make a page: it ends with the one that takes it past `maxBytes`. */
export function countWithin(sizes: readonly [size: number][], maxBytes: number): number {
  let bytes = 0;
  for (const [index, [size]] of sizes.entries()) {
    bytes += size;
    if (bytes >= maxBytes) return index + 1;
  }
  return sizes.length;
}

export function findRow(sql: Sql, id: string): Row | undefined {
  return sql.rows<Row>(`SELECT ${COLUMNS} FROM commands WHERE id = ? AND failed_at IS NULL`, id)[0];
}

/** The pending rows that follow `last`, oldest first. Empty at the end. */
export function pageAfter(sql: Sql, last: Row | undefined): Row[] {
  const parking = last ? Buffer.from(last[2]) : '';
  // Comparing (parking, seq) as a pair would scan every row without a ticket for each page.
  const tied = pageWhere(sql, 'parking = CAST(? AS TEXT) AND seq > ?', [parking, last?.[3] ?? 0]);
  return tied.length > 0 ? tied : pageWhere(sql, 'parking > CAST(? AS TEXT)', [parking]);
}

function pageWhere(sql: Sql, condition: string, values: Value[]): Row[] {
  const from = `FROM commands WHERE failed_at IS NULL AND ${condition} ORDER BY parking, seq LIMIT ?`;
  const sizes = sql.rows<[number]>(`SELECT octet_length(command) ${from}`, ...values, PAGE.count);
  return sql.rows<Row>(`SELECT ${COLUMNS} ${from}`, ...values, countWithin(sizes, PAGE.bytes));
}

export function decodeRow([idBytes, commandBytes]: Row): [id: string, command: StoredCommand] | CorruptCommandError {
  try {
    const id = textOf(idBytes);
    return [id, deserializeCommand(id, textOf(commandBytes))];
  } catch (cause) {
    if (cause instanceof CorruptCommandError) return cause;
    return new CorruptCommandError(Buffer.from(idBytes).toString(), cause);
  }
}
