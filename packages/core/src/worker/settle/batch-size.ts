import { LIMITS } from '../../limits.js';
import type { Verdict } from '../job.js';

/** What each kind costs storage, in plain successes. One that reads and rewrites a record costs about four. */
const WEIGHTS: Readonly<Record<Verdict['kind'], number>> = {
  done: 1,
  release: 1,
  succeeded: 1.5,
  report: 2,
  journal: 2,
  suspend: 2,
  retry: 4,
  failed: 4,
  failing: 4,
  corrupt: 4,
};

/** How many of the oldest verdicts one exchange may carry, so that no script holds the server for long. At least one. */
export function batchSize(verdicts: readonly Verdict[]): number {
  let weight = 0;
  let bytes = 0;
  for (let index = 0; index < verdicts.length; index++) {
    const verdict = verdicts[index] as Verdict;
    weight += WEIGHTS[verdict.kind] + (verdict.kind === 'journal' ? (verdict.spawn?.children.length ?? 0) * 1.9 : 0);
    bytes += bytesOf(verdict);
    if (index > 0 && (weight > LIMITS.batchCount || bytes > LIMITS.batchBytes)) return index;
  }
  return verdicts.length;
}

function bytesOf(verdict: Verdict): number {
  const { state, abortReason } = verdict.job;
  switch (verdict.kind) {
    case 'done':
    case 'release':
      // Storage reads the record of a cancelled command, to keep what its settings ask for.
      return abortReason ? state.bytes : 0;
    case 'succeeded':
      return verdict.result?.length ?? 0;
    case 'report':
      return (verdict.progress?.length ?? 0) + sum(verdict.logs, ({ message }) => message.length);
    case 'journal':
      return (
        sum(verdict.put, ([, value]) => value.length) +
        sum(verdict.spawn?.children, ({ payload, metadata }) => payload.length + (metadata?.length ?? 0)) +
        (verdict.resetAttempts ? state.bytes : 0)
      );
    case 'suspend':
      return state.claimed.heldInCrash ? state.bytes : 0;
    default:
      return state.bytes + (verdict.error?.stack?.length ?? 0);
  }
}

function sum<Item>(items: readonly Item[] | undefined, sizeOf: (item: Item) => number): number {
  return items?.reduce((total, item) => total + sizeOf(item), 0) ?? 0;
}
