// A replay of parked commands can only finish if no more are parked meanwhile, and if it knows of every dispatch that
// may yet be. So each dispatch passes a gate, which counts those inside and can hold new ones back. It holds them for a
// bounded time only, since a replay that hangs must not hang the application.

/** How long a dispatch is held back. It doubles when it was too short, or a slow replay would never catch up. */
const HOLD_MS = { first: 1000, most: 8000 };

/** Keeps dispatches and replays from overtaking each other. */
export class Gate {
  readonly #closers = new Set<Promise<unknown>>();
  readonly #held: (() => void)[] = [];
  #holdMs = HOLD_MS.first;
  #timer: NodeJS.Timeout | undefined;
  /** The dispatches admitted since the last call of `settled()` that may yet be parked. */
  #admitted: { count: number; onEmpty?: () => void } = { count: 0 };

  /** Starts a dispatch now, or in its turn when the gate opens. It calls `leave` once a replay need not wait for it. */
  admit<T>(dispatch: (leave: () => void) => Promise<T>): Promise<T> {
    if (this.#closers.size === 0) return dispatch(this.#enter());
    this.#timer ??= setTimeout(() => this.#open(Math.min(2 * this.#holdMs, HOLD_MS.most)), this.#holdMs);
    return new Promise((resolve) => this.#held.push(() => resolve(dispatch(this.#enter()))));
  }

  /** Holds new dispatches back until `work` is done, or until one has waited too long. */
  async closeDuring(work: Promise<unknown>): Promise<void> {
    this.#closers.add(work);
    try {
      await work;
    } finally {
      if (this.#closers.delete(work) && this.#closers.size === 0) this.#open(HOLD_MS.first);
    }
  }

  /** Resolves when every dispatch admitted so far has left. One call at a time. */
  async settled(): Promise<void> {
    const admitted = this.#admitted;
    this.#admitted = { count: 0 };
    if (admitted.count === 0) return;
    await new Promise<void>((resolve) => {
      admitted.onEmpty = resolve;
    });
  }

  #enter(): () => void {
    const admitted = this.#admitted;
    let inside = true;
    admitted.count += 1;
    return () => {
      if (inside && --admitted.count === 0) admitted.onEmpty?.();
      inside = false;
    };
  }

  /** Starts them all in one go, so that no new dispatch slips in between. */
  #open(nextHoldMs: number): void {
    this.#holdMs = nextHoldMs;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#closers.clear();
    for (const start of this.#held.splice(0)) start();
  }
}
