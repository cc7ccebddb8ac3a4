import { type Figure, NO_PREFETCH, NO_QUEUE, type Row, type Target } from './results.js';

/** `level` is a shortfall from parity that is smaller than the spread of the two figures, and than 5%. */
export type Verdict = 'met' | 'level' | 'missed';

export interface Comparison {
  /** How many times better the subject is. */
  readonly ratio: number;
  readonly rival: Figure;
}

interface Sides {
  /** Default: the row's subject. */
  readonly of?: string;
  /** Default: the best peer. */
  readonly against?: string;
}

const MOST_NOISE = 0.05;
/** Two counts over the same short window can differ by one beat of a timer. */
const SAME_WITHIN = 1.2;

function figureOf(row: Row | undefined, name = row?.subject): Figure | undefined {
  return row?.figures.find((figure) => figure.name === name);
}

/** keelq is compared with itself under other conditions only where no other library takes part. */
function rivalsOf({ figures, subject }: Row, against: string | undefined): Figure[] {
  if (against !== undefined) return figures.filter(({ name }) => name === against);
  const others = figures.filter(({ name }) => ![subject, NO_PREFETCH, NO_QUEUE].includes(name));
  const peers = others.filter(({ name }) => !name.includes('keelq'));
  return peers.length > 0 ? peers : others;
}

/** Undefined if either side did not run. */
export function compare(row: Row, { of, against }: Sides = {}): Comparison | undefined {
  const subject = figureOf(row, of);
  if (!subject) return undefined;
  return rivalsOf(row, against)
    .map((rival) => ({
      rival,
      ratio: row.unit === '/s' ? subject.median / rival.median : rival.median / subject.median,
    }))
    .sort((a, b) => a.ratio - b.ratio)[0];
}

/** `siblings` are the rows of the same scenario. */
export function judge(row: Row, target: Target, siblings: readonly Row[] = []): Verdict | undefined {
  const subject = figureOf(row, 'of' in target ? target.of : undefined);
  if (!subject) return undefined;
  if ('under' in target) return subject.median < target.under ? 'met' : 'missed';
  if ('atMost' in target) return subject.median <= target.atMost ? 'met' : 'missed';
  if ('sameAs' in target) {
    const other = figureOf(siblings.find(({ title }) => title === target.sameAs));
    if (!other) return undefined;
    if (subject.median <= other.median) return 'met';
    return row.unit === '/day' && subject.median <= other.median * SAME_WITHIN ? 'level' : 'missed';
  }
  const comparison = compare(row, target);
  if (!comparison) return undefined;
  if (comparison.ratio >= target.ratio) return 'met';
  const noise = Math.min(MOST_NOISE, subject.spread + comparison.rival.spread);
  return target.ratio === 1 && comparison.ratio >= 1 - noise ? 'level' : 'missed';
}
