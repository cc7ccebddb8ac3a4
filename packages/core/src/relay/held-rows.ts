// A queue may refuse one row and take the others, for example a row that is larger than the server allows. Such a row
// is held: it stays in its database, reads leave it out, and after a while it is tried again. Later rows that must not
// overtake it are held with it. Nothing is ever given up, because a refusal may look like this by chance.
import type { NewCommand } from '../storage/writer.js';
import type { Redeemed } from './ticket.js';

/** Doubles for as long as rows keep being refused, so that trying them again takes an ever smaller share of the time. */
const HOLD_MS = { first: 2000, most: 60_000 };
/** Every read names the held rows, so their number is bounded. */
const MOST_HELD = 10_000;

export class HeldRows {
  readonly #tokens = new Set<string>();
  readonly #sequences = new Set<string>();
  #holdMs = HOLD_MS.first;
  #releaseAt = 0;

  get size(): number {
    return this.#tokens.size;
  }

  get tokens(): string[] {
    return [...this.#tokens];
  }

  hold({ row, command }: Redeemed): void {
    if (this.size === 0) this.#releaseAt = performance.now() + this.#holdMs;
    if (this.size < MOST_HELD) this.#tokens.add(row.token);
    for (const sequence of sequencesOf(command)) this.#sequences.add(sequence);
  }

  /** Returns the rows that may be sent, and holds the others. */
  sift<Row extends Redeemed>(rows: Row[]): Row[] {
    if (this.size === 0) return rows;
    return rows.filter((row) => {
      const follows = sequencesOf(row.command).some((sequence) => this.#sequences.has(sequence));
      if (follows) this.hold(row);
      return !follows;
    });
  }

  /** They are all released together, which keeps them in order. */
  releaseIfDue(): void {
    if (this.size === 0 || performance.now() < this.#releaseAt) return;
    this.#tokens.clear();
    this.#sequences.clear();
    this.#holdMs = Math.min(2 * this.#holdMs, HOLD_MS.most);
  }

  /** Called when nothing is left to send but held rows, if any. */
  noteDrained(): void {
    if (this.size === 0) this.#holdMs = HOLD_MS.first;
  }
}

/** Names each group of commands within which this one's place matters. */
function sequencesOf({ id, name, tenant, orderingKey, debounce }: NewCommand): string[] {
  const sequences: unknown[] = [['id', id]];
  if (orderingKey !== undefined) sequences.push(['order', tenant, orderingKey]);
  if (debounce !== undefined) sequences.push(['debounce', tenant, name, debounce.key]);
  return sequences.map((sequence) => JSON.stringify(sequence));
}
