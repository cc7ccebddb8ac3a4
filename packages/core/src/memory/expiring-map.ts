import { byPlace, type Place, SortedSet } from './sorted-set.js';

/** Its rank is the time at which it expires. */
interface Item<Value> extends Place {
  readonly key: string;
  readonly value: Value;
}

/** A map whose entries expire on the given clock. It needs no timer, since every call drops what has expired. */
export class ExpiringMap<Value> {
  readonly #now: () => number;
  readonly #items = new Map<string, Item<Value>>();
  readonly #byExpiry = new SortedSet<Item<Value>>(byPlace);
  #added = 0;

  constructor(now: () => number) {
    this.#now = now;
  }

  get size(): number {
    this.#sweep();
    return this.#items.size;
  }

  get(key: string): Value | undefined {
    this.#sweep();
    return this.#items.get(key)?.value;
  }

  keys(): string[] {
    this.#sweep();
    return [...this.#items.keys()];
  }

  set(key: string, value: Value, keepMs: number): void {
    this.#sweep();
    this.delete(key);
    const item = { key, value, rank: this.#now() + keepMs, position: this.#added++ };
    this.#items.set(key, item);
    this.#byExpiry.add(item);
  }

  delete(key: string): void {
    const item = this.#items.get(key);
    if (!item) return;
    this.#items.delete(key);
    this.#byExpiry.delete(item);
  }

  #sweep(): void {
    for (let item = this.#byExpiry.first; item && item.rank <= this.#now(); item = this.#byExpiry.first) {
      this.delete(item.key);
    }
  }
}
