/** A first-in, first-out list. `Array.shift` would copy a long one for every item. */
export class Fifo<Item> implements Iterable<Item> {
  #items: (Item | undefined)[] = [];
  #head = 0;

  get length(): number {
    return this.#items.length - this.#head;
  }

  get first(): Item | undefined {
    return this.#items[this.#head];
  }

  push(item: Item): void {
    this.#items.push(item);
  }

  /** Drops the first item, and keeps no reference to it. */
  shift(): void {
    this.#items[this.#head++] = undefined;
    if (this.#head < this.length) return;
    this.#items = this.#items.slice(this.#head);
    this.#head = 0;
  }

  /** Removes and returns the items that match. */
  extract(matches: (item: Item) => boolean): Item[] {
    const all = [...this];
    this.#items = all.filter((item) => !matches(item));
    this.#head = 0;
    return all.filter(matches);
  }

  [Symbol.iterator](): Iterator<Item> {
    return (this.#items.slice(this.#head) as Item[])[Symbol.iterator]();
  }
}
