// One table holds two kinds of row. Those that an application wrote in its transaction have no `parked_at`, and are
// relayed in the order of `seq`. Those stored through the five methods are relayed in the order of their dispatch.
// A second table, of one row, holds the format's version and the name under which a queue remembers the rows.
import { checkKnown, invalidOption } from '@keelq/core/storage';

export const FORMAT_VERSION = 1;

/** Postgres cuts a name at 63 bytes, and the longest suffix used here has 8. */
const TABLE_NAME = /^(?:([a-z_][a-z0-9_]{0,62})\.)?([a-z_][a-z0-9_]{0,54})$/;

export interface TableNames {
  /** As the user knows it. */
  readonly label: string;
  /** Without schema or quotes. The names of indexes start with it. */
  readonly stem: string;
  /** The next two are quoted, for use in statements. */
  readonly commands: string;
  readonly format: string;
}

/** Case is ignored, as Postgres ignores it in a name without quotes. */
export function tableNames(table: unknown = 'keelq_commands'): TableNames {
  const [label, schema, stem] = TABLE_NAME.exec(typeof table === 'string' ? table.trim().toLowerCase() : '') ?? [];
  if (!label || !stem) {
    throw invalidOption('table', 'a name of up to 55 letters, digits and underscores, or schema.name', table);
  }
  const prefix = schema ? `"${schema}".` : '';
  return { label, stem, commands: `${prefix}"${stem}"`, format: `${prefix}"${stem}_format"` };
}

/** The statements that `setUp()` runs, for a migration tool. They do nothing where the tables exist. */
export function setUpSql(options: { readonly table?: string } = {}): string {
  checkKnown('setUpSql', options, ['table']);
  const { commands, format, stem } = tableNames(options.table);
  return `CREATE TABLE IF NOT EXISTS ${commands} (
  key text COLLATE "C" CONSTRAINT "${stem}_pkey" PRIMARY KEY,
  token text COLLATE "C" NOT NULL,
  seq bigint GENERATED ALWAYS AS IDENTITY,
  format smallint NOT NULL CONSTRAINT keelq_format CHECK (format = ${FORMAT_VERSION}),
  queue text COLLATE "C" NOT NULL,
  command text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  parked_at bigint,
  failed_at timestamptz,
  error text
) WITH (
  -- Rows live for moments, so the table is vacuumed by their number and at full speed.
  autovacuum_vacuum_scale_factor = 0,
  autovacuum_vacuum_threshold = 1000,
  autovacuum_vacuum_cost_delay = 0
);
CREATE INDEX IF NOT EXISTS "${stem}_outbox" ON ${commands} (queue, seq)
  WHERE parked_at IS NULL AND failed_at IS NULL;
CREATE INDEX IF NOT EXISTS "${stem}_parked" ON ${commands} (queue, parked_at, seq)
  WHERE parked_at IS NOT NULL AND failed_at IS NULL;
CREATE TABLE IF NOT EXISTS ${format} (
  version integer NOT NULL DEFAULT ${FORMAT_VERSION},
  name uuid NOT NULL DEFAULT gen_random_uuid(),
  only_row boolean CONSTRAINT "${stem}_one_row" PRIMARY KEY DEFAULT true CHECK (only_row)
);
INSERT INTO ${format} DEFAULT VALUES ON CONFLICT DO NOTHING;
`;
}

/** An id may hold a NUL, which Postgres's text cannot. */
export function keyOf(id: string): string {
  return id.replaceAll('\\', '\\\\').replaceAll('\0', '\\0');
}

export function idOf(key: string): string {
  return key.includes('\\') ? key.replace(/\\(.)/g, (_, escaped) => (escaped === '0' ? '\0' : escaped)) : key;
}
