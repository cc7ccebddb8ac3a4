/** Attempts that ended in some span of time. */
export interface Totals {
  succeeded: number;
  /** Failed attempts with another to come. */
  retried: number;
  failed: number;
  /** The sum over all three. */
  durationMs: number;
}

/** The attempts of one command name. */
export interface Tally extends Totals {
  readonly name: string;
  /** How many attempts took how long, by `bucketOf` their duration. */
  readonly buckets: Record<string, number>;
}

/** Each bucket is this much wider than the one before, so a percentile is right to within about a tenth. */
const BUCKETS_PER_DOUBLING = 4;
/** Anything quicker shares the first bucket. */
const SHORTEST_MS = 1 / 16;

export function emptyTally(name: string): Tally {
  return { name, succeeded: 0, retried: 0, failed: 0, durationMs: 0, buckets: {} };
}

export function bucketOf(durationMs: number): number {
  return durationMs <= SHORTEST_MS ? 0 : Math.round(Math.log2(durationMs / SHORTEST_MS) * BUCKETS_PER_DOUBLING);
}

/** The duration that this share of the attempts kept within. */
function percentileMs(buckets: Record<string, number>, share: number): number {
  const sorted = Object.entries(buckets).sort(([a], [b]) => Number(a) - Number(b));
  let left = share * sorted.reduce((sum, [, count]) => sum + count, 0);
  for (const [bucket, count] of sorted) {
    left -= count;
    if (left <= 0) return SHORTEST_MS * 2 ** (Number(bucket) / BUCKETS_PER_DOUBLING);
  }
  return 0;
}

export interface NameActivity extends Totals {
  readonly name: string;
  readonly medianMs: number;
  readonly p95Ms: number;
}

/** Sums up tallies for each name, the busiest first. */
export function summarize(tallies: Iterable<Tally>): NameActivity[] {
  const sums = new Map<string, Tally>();
  for (const tally of tallies) {
    const sum = sums.get(tally.name) ?? emptyTally(tally.name);
    sums.set(tally.name, sum);
    for (const field of ['succeeded', 'retried', 'failed', 'durationMs'] as const) sum[field] += tally[field];
    for (const [bucket, count] of Object.entries(tally.buckets))
      sum.buckets[bucket] = (sum.buckets[bucket] ?? 0) + count;
  }
  const attemptsOf = ({ succeeded, retried, failed }: Totals): number => succeeded + retried + failed;
  return [...sums.values()]
    .sort((a, b) => attemptsOf(b) - attemptsOf(a) || a.name.localeCompare(b.name))
    .map(({ buckets, ...totals }) => ({
      ...totals,
      medianMs: percentileMs(buckets, 0.5),
      p95Ms: percentileMs(buckets, 0.95),
    }));
}
