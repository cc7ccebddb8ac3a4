import { invalidOption } from '../limits.js';
import type { Spot } from './lines.js';

/** Where a page ended. `range` says in which part, for a listing that has several. */
export interface Cursor extends Spot {
  readonly range: number;
}

export function formatCursor({ rank, line, position }: Spot, range = 0): string {
  return `${range}:${rank}:${position}:${Buffer.from(line).toString('base64url')}`;
}

export function parseCursor(cursor: string | undefined): Cursor | undefined {
  if (cursor === undefined) return undefined;
  const match = /^(\d):(-?[\d.]+):(-?\d+):([\w-]*)$/.exec(cursor);
  if (!match) throw invalidOption('cursor', 'what an earlier page returned', cursor);
  const [, range, rank, position, line = ''] = match;
  return {
    range: Number(range),
    rank: Number(rank),
    position: Number(position),
    line: Buffer.from(line, 'base64url').toString(),
  };
}
