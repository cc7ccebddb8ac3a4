import { byPlace, type Place, SortedSet } from './sorted-set.js';

/** Its rank is the time at which it expires. */
interface Slot<Value> extends Place {
  readonly key: string;
  readonly value: Value;
}

/** A map whose entries expire on the given clock. It needs no timer, since every call drops what has expired. */
export class ExpiringMap<Value> {
  readonly #now: () => number;
  readonly #slots = new Map<string, Slot<Value>>();
  readonly #byExpiry = new SortedSet<Slot<Value>>(byPlace);
  #added = 0;

  constructor(now: () => number) {
    this.#now = now;
  }

  get size(): number {
    this.#sweep();
    return this.#slots.size;
  }

  get(key: string): Value | undefined {
    this.#sweep();
    return this.#slots.get(key)?.value;
  }

  keys(): string[] {
    this.#sweep();
    return [...this.#slots.keys()];
  }

  set(key: string, value: Value, keepMs: number): void {
    this.#sweep();
    this.delete(key);
    const slot = { key, value, rank: this.#now() + keepMs, position: this.#added++ };
    this.#slots.set(key, slot);
    this.#byExpiry.add(slot);
  }

  delete(key: string): void {
    const slot = this.#slots.get(key);
    if (!slot) return;
    this.#slots.delete(key);
    this.#byExpiry.delete(slot);
  }

  #sweep(): void {
    for (let slot = this.#byExpiry.first; slot && slot.rank <= this.#now(); slot = this.#byExpiry.first) {
      this.delete(slot.key);
    }
  }
}
