const CHUNK = 512;

/** Distinct items in order, kept in short arrays so that a change moves few of them. */
export class SortedSet<Item extends Key, Key = Item> {
  size = 0;
  readonly #compare: (a: Key, b: Key) => number;
  readonly #chunks: Item[][] = [];

  constructor(compare: (a: Key, b: Key) => number) {
    this.#compare = compare;
  }

  get first(): Item | undefined {
    return this.#chunks[0]?.[0];
  }

  add(item: Item): void {
    const [at, index] = this.#after(item);
    const chunk = this.#chunks[at];
    if (!chunk) this.#chunks.push([item]);
    else chunk.splice(index, 0, item);
    if (chunk && chunk.length > CHUNK) this.#chunks.splice(at + 1, 0, chunk.splice(CHUNK / 2));
    this.size += 1;
  }

  /** The item must sort as it did when it was added. */
  delete(item: Item): void {
    const [at, index] = this.#after(item);
    const chunk = this.#chunks[at];
    if (chunk?.[index - 1] !== item) return;
    chunk.splice(index - 1, 1);
    if (chunk.length === 0) this.#chunks.splice(at, 1);
    this.size -= 1;
  }

  /** The first `count` items, or the first that sort after `key`. */
  page(count: number, key?: Key): Item[] {
    const items: Item[] = [];
    let [at, index] = key === undefined ? [0, 0] : this.#after(key);
    for (; at < this.#chunks.length && items.length < count; at++, index = 0) {
      items.push(...(this.#chunks[at] as Item[]).slice(index, index + count - items.length));
    }
    return items;
  }

  /** Every item, or those that sort after `key`. The set must not change meanwhile. */
  *from(key?: Key): Generator<Item> {
    let [at, index] = key === undefined ? [0, 0] : this.#after(key);
    for (; at < this.#chunks.length; at++, index = 0) yield* (this.#chunks[at] as Item[]).slice(index);
  }

  /** How many items sort before `key` or with it. */
  countThrough(key: Key): number {
    const [at, index] = this.#after(key);
    return this.#chunks.slice(0, at).reduce((sum, chunk) => sum + chunk.length, index);
  }

  /** The chunk and the index just past the last item that does not sort after `key`. */
  #after(key: Key): [number, number] {
    const reached = (item: Item | undefined): boolean => this.#compare(item as Item, key) <= 0;
    const at = Math.max(0, countLeading(this.#chunks, (chunk) => reached(chunk[0])) - 1);
    return [at, countLeading(this.#chunks[at] ?? [], reached)];
  }
}

function countLeading<T>(list: readonly T[], holds: (item: T) => boolean): number {
  let low = 0;
  for (let high = list.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (holds(list[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where something sorts: by rank, then by position. */
export interface Place {
  rank: number;
  position: number;
}

export function byPlace(a: Place, b: Place): number {
  return a.rank - b.rank || a.position - b.position;
}

/** The place behind everything of a rank. */
export function lastOf(rank: number): Place {
  return { rank, position: Number.MAX_SAFE_INTEGER };
}
