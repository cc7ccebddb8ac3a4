/** A repository's time. It stands still during a change, as a Redis script's does, so that a change has one time. */
export class Clock {
  readonly #read: () => number;
  #aheadMs = 0;
  #stoppedAt: number | undefined;

  constructor(read: () => number) {
    this.#read = read;
  }

  readonly now = (): number => this.#stoppedAt ?? Math.floor(this.#read() + this.#aheadMs);

  readonly atOneMoment = <Result>(change: () => Result): Result => {
    const before = this.#stoppedAt;
    this.#stoppedAt = this.now();
    try {
      return change();
    } finally {
      this.#stoppedAt = before;
    }
  };

  advance(ms: number): void {
    this.#aheadMs += ms;
  }
}
