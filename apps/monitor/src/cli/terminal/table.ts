import Table from 'cli-table3';
import { colors } from './text.js';

export interface Column<Row> {
  readonly title: string;
  /** Returns text that is already printable. */
  readonly cell: (row: Row) => string;
  readonly right?: boolean;
}

const BORDERS = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const CHARS = Object.fromEntries(
  [...BORDERS, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'].map((part) => [part, '']),
);

/** Aligned columns with no borders, so that `grep` and `awk` work on them. */
export function formatColumns(rows: readonly string[][], colAligns: Table.HorizontalAlignment[] = []): string {
  const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 0 };
  const table = new Table({ chars: { ...CHARS, middle: '  ' }, style, colAligns });
  table.push(...rows);
  return table
    .toString()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n');
}

export function formatTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string {
  const head = columns.map(({ title }) => colors.dim(title));
  const body = rows.map((row) => columns.map(({ cell }) => cell(row)));
  return formatColumns(
    [head, ...body],
    columns.map(({ right }) => (right ? 'right' : 'left')),
  );
}
