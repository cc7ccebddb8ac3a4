/*
 * Tells a handler how its steps have ended, in the order in which they first did. On a later start every recorded step
 * could answer at once, and `Promise.race` would then pick whichever is listed first and not the one that had won.
 *
 * Each ending has a number in the journal. Of the steps that the handler has taken, the one with the lowest is told
 * first, and the handler reacts to it before the next is told, since it may take a step that had ended in between.
 */
import { afterPromiseCallbacks } from '../after-promise-callbacks.js';

interface Turn {
  readonly name: string;
  readonly endOrder: number;
  /** Undefined while a recorded outcome is still being read. */
  tell: (() => void) | undefined;
}

export class EndingOrder {
  /** The lowest number first. */
  readonly #turns: Turn[] = [];
  readonly #reserved = new Map<string, Turn>();
  #untold = 0;
  #scheduled = false;

  /** How many steps the handler has taken and not heard of. */
  get untold(): number {
    return this.#untold;
  }

  /** Whether the handler has taken other steps of which it has not heard, beside the one that asks. */
  get hasCompany(): boolean {
    return this.#untold > 1;
  }

  noteTaken(): void {
    this.#untold += 1;
  }

  /** Holds the place of a step that ended in an earlier run. */
  reserve(name: string, endOrder: number): void {
    this.#reserved.set(name, this.#insert({ name, endOrder, tell: undefined }));
  }

  tell(name: string, endOrder: number, tell: () => void): void {
    const turn = this.#reserved.get(name) ?? this.#insert({ name, endOrder, tell });
    turn.tell = tell;
    // Most handlers take one step at a time, and need not wait for the event loop.
    if (this.hasCompany) this.#tellSoon();
    else this.#tellNext();
  }

  #insert(turn: Turn): Turn {
    this.#turns.splice(this.#turns.findLastIndex(({ endOrder }) => endOrder <= turn.endOrder) + 1, 0, turn);
    return turn;
  }

  #tellSoon(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    afterPromiseCallbacks(() => {
      this.#scheduled = false;
      this.#tellNext();
    });
  }

  #tellNext(): void {
    const [turn] = this.#turns;
    if (!turn?.tell) return;
    this.#turns.shift();
    this.#reserved.delete(turn.name);
    this.#untold -= 1;
    turn.tell();
    if (this.#turns.length > 0) this.#tellSoon();
  }
}
