import { SortedSet } from './sorted-set.js';

/** Where a command waits: in the line of that rank and name, at that position. */
export interface Spot {
  rank: number;
  line: string;
  position: number;
}

export function bySpot(a: Spot, b: Spot): number {
  return a.rank - b.rank || compareText(a.line, b.line) || a.position - b.position;
}

export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** The spot behind everything of a rank, where lines have no names. */
export function endOf(rank: number): Spot {
  return { rank, line: '', position: Number.MAX_SAFE_INTEGER };
}

/**
 * The one kind of waiting line. The commands of a state are sorted by spot, so each line is a stretch of the set. A
 * line therefore needs no upkeep of its own, and a listing is a walk through the set.
 */
export class Lines<Item extends Spot> extends SortedSet<Item, Spot> {
  constructor() {
    super(bySpot);
  }

  head(rank: number, line: string): Item | undefined {
    const [item] = this.page(1, { rank, line, position: Number.MIN_SAFE_INTEGER });
    return item?.rank === rank && item.line === line ? item : undefined;
  }
}
