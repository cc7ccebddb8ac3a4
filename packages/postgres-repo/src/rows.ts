import { CorruptCommandError } from '@keelq/core';
import {
  type Backlog,
  type RelayRow,
  type RelaySource,
  type RowPage,
  type RowRequest,
  toOperatorError,
} from '@keelq/core/storage';
import pg from 'pg';
import type { Database, FormatRow } from './database.js';
import { idOf, keyOf } from './schema.js';

/** Each matches one of the table's partial indexes. */
const KINDS = {
  outbox: { condition: 'parked_at IS NULL', order: 'seq' },
  parked: { condition: 'parked_at IS NOT NULL', order: 'parked_at, seq' },
};

/**
 * The table swings between empty and huge faster than its statistics follow, and a plan made for the one is ruinous
 * for the other. Walking an index also has two relays lock rows in the same order. A stricter isolation level, if it
 * is the database's default, would only make relays abort each other.
 */
const THROUGH_AN_INDEX = `
  SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off;`;

/** The queue forgets a row once it is deleted, so a crash must not undo that, whatever the database's default. */
const DURABLY = `
  SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';`;

const AGE_MS = "(date_part('epoch', now() - created_at) * 1000)::bigint";

interface SelectedRow {
  readonly key: string;
  /** Null where it equals the key. */
  readonly token: string | null;
  readonly command: string | null;
  readonly age_ms: string;
}

/** One kind of the table's rows, as a relay reads them. */
export class TableRows implements RelaySource {
  readonly #database: Database;
  readonly #kind: keyof typeof KINDS;
  readonly #onCorrupt: (error: CorruptCommandError) => void;
  /** The text that follows FROM, up to the end of a condition. */
  readonly #waiting: string;

  constructor(database: Database, kind: keyof typeof KINDS, onCorrupt: (error: CorruptCommandError) => void) {
    this.#database = database;
    this.#kind = kind;
    this.#onCorrupt = onCorrupt;
    this.#waiting = `${database.table.commands} WHERE ${KINDS[kind].condition} AND failed_at IS NULL`;
  }

  /** Each kind has a name of its own, because a relay has the queue forget the marks of its name that it has no row for. */
  async name(): Promise<string> {
    return `${await this.#database.name()}/${this.#kind}`;
  }

  /** This is the poll. It takes one step through the index for each queue, and checks the format on the way. */
  async queues(): Promise<string[]> {
    const rows = await this.#database.query<Partial<FormatRow> & { queue: string | null }>(`
      WITH RECURSIVE found (queue) AS (
        SELECT (SELECT queue FROM ${this.#waiting} ORDER BY queue LIMIT 1)
        UNION ALL
        SELECT (SELECT queue FROM ${this.#waiting} AND queue > found.queue ORDER BY queue LIMIT 1)
        FROM found WHERE found.queue IS NOT NULL
      )
      SELECT * FROM found LEFT JOIN (${this.#database.formatQuery} LIMIT 1) AS format ON true`);
    await this.#database.checkFormat(rows[0]?.name ? (rows[0] as FormatRow) : undefined);
    return rows.flatMap(({ queue }) => queue ?? []);
  }

  /** Rows beyond the size limit are selected without their text, which shows that there are more. */
  async read(queue: string, { count, bytes, skip }: RowRequest): Promise<RowPage> {
    const selected = await this.#database.query<SelectedRow>(`${THROUGH_AN_INDEX}
      SELECT key, nullif(token, key) AS token, ${AGE_MS} AS age_ms,
        CASE WHEN sum(octet_length(command)) OVER earlier - octet_length(command) < ${bytes} THEN command END AS command
      FROM ${this.#waiting} AND queue = ${pg.escapeLiteral(queue)} AND token <> ALL (${arrayOf(skip)})
      WINDOW earlier AS (ORDER BY ${KINDS[this.#kind].order} ROWS UNBOUNDED PRECEDING)
      ORDER BY ${KINDS[this.#kind].order} LIMIT ${count + 1}`);
    const rows: RelayRow[] = [];
    for (const { key, token, command, age_ms } of selected) {
      if (command === null || rows.length === count) break;
      // A parked command may have waited for the queue long before its row was made. Its ticket knows better.
      rows.push({
        id: idOf(key),
        token: token ?? key,
        text: command,
        waitedMs: this.#kind === 'outbox' ? Number(age_ms) : undefined,
      });
    }
    return { rows, more: selected.length > rows.length };
  }

  async remove(rows: readonly RelayRow[]): Promise<void> {
    const keys = arrayOf(rows.map(({ id }) => keyOf(id)));
    // A key that is also the token is never used again. Any other may have been taken by a later row.
    const reusable = rows.some(({ id, token }) => id !== token);
    const sameRows = reusable ? `AND token = ANY (${arrayOf(rows.map(({ token }) => token))})` : '';
    await this.#database.query(`${THROUGH_AN_INDEX} ${DURABLY}
      DELETE FROM ${this.#database.table.commands} WHERE key = ANY (${keys}) ${sameRows}`);
  }

  async setAside({ id, token }: RelayRow, error: Error): Promise<void> {
    const update = `UPDATE ${this.#database.table.commands} SET failed_at = now(), error = $3 WHERE key = $1 AND token = $2`;
    await this.#database.query(update, [keyOf(id), token, JSON.stringify(toOperatorError(error))]);
    if (error instanceof CorruptCommandError) this.#onCorrupt(error);
  }

  async backlog(): Promise<Backlog> {
    await this.name();
    const [row] = await this.#database.query<{ count: string; oldest_ms: number | null; set_aside: string }>(`
      SELECT count(*) FILTER (WHERE failed_at IS NULL) AS count, count(failed_at) AS set_aside,
        (extract(epoch FROM clock_timestamp() - min(created_at) FILTER (WHERE failed_at IS NULL)) * 1000)::float8 AS oldest_ms
      FROM ${this.#database.table.commands} WHERE ${KINDS[this.#kind].condition}`);
    const count = Number(row?.count);
    const oldestMs = count > 0 ? Math.max(0, Math.round(Number(row?.oldest_ms))) : undefined;
    return { count, oldestMs, setAside: Number(row?.set_aside) };
  }
}

/** A text with several statements takes no parameters, so the values are written into it. */
function arrayOf(texts: readonly string[]): string {
  // One literal is parsed several times faster than a list of them. Generated ids need no quoting inside it.
  const plain = texts.every((text) => /^[a-z0-9]{5,}$/.test(text));
  return `${plain ? `'{${texts.join(',')}}'` : `ARRAY[${texts.map(pg.escapeLiteral).join(',')}]`}::text[]`;
}
