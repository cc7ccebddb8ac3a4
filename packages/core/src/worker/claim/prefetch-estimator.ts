/*
 * A slot that waits for a round trip to storage is idle, which matters when handlers take only a few round trips. So a
 * worker measures how fast a queue's commands end, and holds as many in reserve as will be needed before the next
 * claim can arrive. Slow commands get no reserve, and stay free for other workers.
 */
import { MAX_UNSTARTED } from './plan-claim.js';

/** Commands end in bursts, as Node's timers do, so the reserve covers this much on top of the round trips. */
const MARGIN_MS = 4;
/** A claim is made when half the reserve is gone, and may first have to wait for the exchange before it. */
const ROUND_TRIPS = 4;
/** A round trip that seems longer was held up by something else. The reserve must also start within `HOLD_MS`. */
const LONGEST_ROUND_TRIP_MS = 6;
/** Fewer commands than this say too little about the next ones. */
const MIN_SAMPLES = 50;
const MAX_BYTES = 4 * 1024 * 1024;
/** Older measurements count half as much after this long at work. */
const HALF_LIFE_MS = 50;

export interface Measurements {
  readonly samples: number;
  readonly endedPerMs: number;
  readonly roundTripMs: number;
  readonly bytesEach: number;
}

export function prefetchTarget({ samples, endedPerMs, roundTripMs, bytesEach }: Measurements): number {
  if (samples < MIN_SAMPLES) return 0;
  const needed = Math.round(endedPerMs * (MARGIN_MS + ROUND_TRIPS * Math.min(roundTripMs, LONGEST_ROUND_TRIP_MS)));
  return Math.min(needed, MAX_UNSTARTED, Math.floor(MAX_BYTES / Math.max(1, bytesEach)));
}

/** Measures how many commands end per millisecond in which any is running. */
export class PrefetchEstimator {
  #samples = 0;
  #ended = 0;
  #bytes = 0;
  #busyMs = 0;
  #busySince: number | undefined;
  #roundTripMs = 0;

  get target(): number {
    return prefetchTarget({
      samples: this.#samples,
      endedPerMs: this.#ended / Math.max(this.#busyMs, 0.001),
      roundTripMs: this.#roundTripMs,
      bytesEach: this.#bytes / Math.max(1, this.#ended),
    });
  }

  started(now: number): void {
    this.#busySince ??= now;
  }

  ended(now: number, bytes: number, idle: boolean): void {
    this.#samples += 1;
    this.#ended += 1;
    this.#bytes += bytes;
    this.#busyMs += now - (this.#busySince ?? now);
    this.#busySince = idle ? undefined : now;
    if (this.#busyMs < 2 * HALF_LIFE_MS) return;
    this.#ended /= 2;
    this.#bytes /= 2;
    this.#busyMs /= 2;
  }

  exchanged(roundTripMs: number): void {
    this.#roundTripMs += (roundTripMs - this.#roundTripMs) / 4;
  }

  /** The reserve was too large, so the commands are measured afresh. */
  reset(): void {
    this.#samples = 0;
    this.#ended = 0;
    this.#bytes = 0;
    this.#busyMs = 0;
  }
}
