import type { FailureGroup } from '../storage/inspector.js';
import type { Retention } from '../storage/retention.js';
import type { StoredError } from '../storage/stored-error.js';
import type { Entry } from './entry.js';
import { NEVER } from './limiter.js';
import { Lines } from './lines.js';
import { byPlace, type Place, SortedSet } from './sorted-set.js';

/** The records of one name and kind, oldest first. Its rank is the time at which the oldest expires. */
interface Shelf extends Place {
  retention: Retention;
  readonly entries: SortedSet<Entry>;
}

/** The records of commands that have ended, and when each must go. Their positions fall, so the newest sort first. */
export class Records {
  readonly failed = new Lines<Entry>();
  readonly completed = new Lines<Entry>();
  readonly failureGroups = new Map<string, FailureGroup>();
  readonly #shelves = new Map<string, Shelf>();
  readonly #shelvesByExpiry = new SortedSet<Shelf, Place>(byPlace);

  /** A retention takes the place of the earlier one for the record's name and kind. */
  add(entry: Entry, retention: Retention | undefined): void {
    const shelf = this.#shelves.get(shelfKey(entry)) ?? newShelf(entry);
    this.#shelves.set(shelfKey(entry), shelf);
    shelf.retention = retention ?? shelf.retention;
    shelf.entries.add(entry);
    this.#schedule(shelf);
    (entry.state === 'failed' ? this.failed : this.completed).add(entry);
    if (entry.state === 'failed') this.#countFailure(entry, 1);
  }

  delete(entry: Entry): void {
    const shelf = this.#shelves.get(shelfKey(entry)) as Shelf;
    shelf.entries.delete(entry);
    if (shelf.entries.size === 0) this.#shelves.delete(shelfKey(entry));
    this.#schedule(shelf);
    (entry.state === 'failed' ? this.failed : this.completed).delete(entry);
    if (entry.state === 'failed') this.#countFailure(entry, -1);
  }

  /** A record that is too old, or one too many. */
  expired(now: number): Entry | undefined {
    const shelf = this.#shelvesByExpiry.first;
    return shelf && shelf.rank <= now ? shelf.entries.first : undefined;
  }

  #schedule(shelf: Shelf): void {
    this.#shelvesByExpiry.delete(shelf);
    const { first, size } = shelf.entries;
    if (!first) return;
    const { ageMs, count = size } = shelf.retention;
    if (size > count) shelf.rank = 0;
    else shelf.rank = ageMs === undefined ? NEVER : first.movedAt + ageMs;
    this.#shelvesByExpiry.add(shelf);
  }

  #countFailure({ command: { name }, error }: Entry, change: number): void {
    const { group } = error as StoredError;
    const key = `${name}\n${group}`;
    const count = (this.failureGroups.get(key)?.count ?? 0) + change;
    if (count === 0) this.failureGroups.delete(key);
    else this.failureGroups.set(key, { name, group, count });
  }
}

function shelfKey({ state, command }: Entry): string {
  return `${state}\n${command.name}`;
}

function newShelf({ position }: Entry): Shelf {
  return { retention: {}, entries: new SortedSet((a, b) => b.position - a.position), rank: NEVER, position };
}
