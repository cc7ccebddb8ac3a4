// Whether a queue is keeping up. The page bundles this file, so that it and `keelq status` judge by the same rules.
import type { HistoryPoint, QueueStatus } from '@keelq/core';

const BEHIND_MS = 60_000;
const FAILING = { share: 0.1, errors: 5 };
const MINUTE_MS = 60_000;
/** As `HISTORY.stepMs`, which the page cannot import. */
const STEP_MS = 10_000;

/** The worst first. */
export const CONDITIONS = ['stalled', 'behind', 'failing', 'unhandled', 'paused', 'idle', 'keeping-up'] as const;
export type Condition = (typeof CONDITIONS)[number];

/** The attempts that ended in about the last minute. */
export interface Minute {
  readonly seconds: number;
  readonly succeeded: number;
  readonly retried: number;
  readonly failed: number;
}

export function minuteOf(history: readonly HistoryPoint[], now: number): Minute {
  const since = Math.floor((now - MINUTE_MS) / STEP_MS) * STEP_MS;
  const sum = (kind: 'succeeded' | 'retried' | 'failed'): number =>
    history.reduce((total, point) => total + (point.at >= since ? point[kind] : 0), 0);
  return { seconds: (now - since) / 1000, succeeded: sum('succeeded'), retried: sum('retried'), failed: sum('failed') };
}

export function failedShare({ succeeded, retried, failed }: Minute): number {
  return (retried + failed) / (succeeded + retried + failed);
}

/** Under a limit, more workers may not shorten a wait. */
export function isLimited({ limits }: QueueStatus): boolean {
  return [limits, limits?.perTenant].some((one) => one?.concurrency !== undefined || one?.rate !== undefined);
}

/** All that hold, the worst first. */
export function conditionsOf(status: QueueStatus, minute: Minute | undefined): Condition[] {
  const { counts, stalled, unhandled, oldestReadyMs = 0, pausedReady } = status;
  const paused = status.paused || status.pausedUntil !== undefined;
  // A worker with no slots is there only to fire schedules.
  const worked = status.workers.some(({ concurrency }) => concurrency > 0);
  const holds: Record<Condition, boolean> = {
    stalled: !worked && (stalled > 0 || (counts.ready > pausedReady && !paused)),
    behind: !paused && oldestReadyMs > BEHIND_MS,
    failing: !!minute && minute.retried + minute.failed >= FAILING.errors && failedShare(minute) >= FAILING.share,
    unhandled: unhandled.length > 0,
    paused,
    idle: !worked,
    'keeping-up': true,
  };
  return CONDITIONS.filter((condition) => holds[condition]);
}
