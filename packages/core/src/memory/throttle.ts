import type { Limits } from '../storage/queue-limits.js';
import { byPlace, type Place, SortedSet } from './sorted-set.js';

/** The starts that count against a rate limit, which is a sliding window. */
export class Throttle {
  /** Each start within the window, ranked by its time. */
  readonly #starts = new SortedSet<Place>(byPlace);
  #started = 0;

  /** When the next command may start, or undefined if it may now. */
  opensAt({ max, perMs }: NonNullable<Limits['rate']>, now: number): number | undefined {
    const starts = this.#starts;
    while (starts.first && starts.first.rank <= now - perMs) starts.delete(starts.first);
    return starts.size < max ? undefined : (starts.first as Place).rank + perMs;
  }

  noteStart(now: number): void {
    this.#starts.add({ rank: now, position: this.#started++ });
  }
}
