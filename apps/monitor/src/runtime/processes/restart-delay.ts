const FIRST_MS = 250;
const LONGEST_MS = 10_000;

/** A process that ran this long starts its backoff afresh. */
export const STABLE_MS = 10_000;

/** How long to wait before the next start, after this many failures in a row. */
export function restartDelayMs(failures: number): number {
  return Math.min(LONGEST_MS, FIRST_MS * 2 ** (failures - 1));
}
