/*
 * A command's timeout counts its own run, and not the time in which other handlers kept the event loop from it. This
 * clock adds that time up. The runner says how long each handler blocked as it started. Blocking that comes later,
 * after an await, shows as a gap between two signs of life, and a timer makes sure that those come often enough.
 */

/** Shorter blocking is the ordinary cost of sharing a thread. Counting it would stretch every timeout on a busy worker. */
const NOTICEABLE_MS = 10;
const PROBE_EVERY_MS = 40;

export class BlockingClock {
  /** It only grows. */
  blockedMs = 0;
  readonly #running: () => number;
  #seenAt = 0;
  #blockedBeforeStartMs = 0;
  #probe: NodeJS.Timeout | undefined;

  constructor(running: () => number) {
    this.#running = running;
  }

  /** A handler is about to start. */
  beforeStart(now: number): void {
    this.observe(now);
    this.#blockedBeforeStartMs = this.blockedMs;
  }

  /** That handler has kept the event loop for this long, until now. Returns how much more the clock shows for it. */
  afterStart(tookMs: number, now: number): number {
    // A job that ends as it starts may have shown part of that as a gap already.
    const shownMs = this.blockedMs - this.#blockedBeforeStartMs;
    const countedMs = tookMs < NOTICEABLE_MS ? 0 : Math.max(0, tookMs - shownMs);
    this.blockedMs += countedMs;
    this.#blockedBeforeStartMs = this.blockedMs;
    this.#seenAt = now;
    if (!this.#probe && this.#running() > 1) this.#probe = setInterval(this.#onProbe, PROBE_EVERY_MS).unref();
    return countedMs;
  }

  /** A sign of life. With one job running, any blocking is its own. */
  observe(now: number): void {
    const gapMs = now - this.#seenAt - PROBE_EVERY_MS;
    if (this.#probe && gapMs >= NOTICEABLE_MS && this.#running() > 1) this.blockedMs += gapMs;
    this.#seenAt = now;
  }

  readonly #onProbe = (): void => {
    this.observe(performance.now());
    if (this.#running() <= 1) this.close();
  };

  close(): void {
    clearInterval(this.#probe);
    this.#probe = undefined;
  }
}
