import type { CommandBus, DispatchManyError, Receipt } from '@keelq/core';
import { hasCode, messageOf } from '@keelq/core/storage';
import { type Defaults, type Entry, toEntry } from './entries.js';
import { parseJson } from './json.js';
import { type Line, LineError } from './lines.js';

/** Dispatches lines in their order and stops at the first bad one, so that the input can be taken up from there. */
export class Feed {
  dispatched = 0;
  duplicates = 0;
  readonly #bus: CommandBus;
  readonly #defaults: Defaults;

  constructor(bus: CommandBus, defaults: Defaults) {
    this.#bus = bus;
    this.#defaults = defaults;
  }

  async send(lines: readonly Line[]): Promise<void> {
    try {
      this.#count(await this.#bus.dispatchMany(lines.map((line) => this.#entryOf(line))));
    } catch (error) {
      if (hasCode(error, 'KEELQ_DISPATCH_FAILED')) throw this.#interrupted(lines, error as DispatchManyError);
      // None of the list was stored. Halving it finds the line, and stores those before it.
      const [first] = lines as [Line];
      if (lines.length === 1) throw new LineError(first.number, messageOf(error).replace(/ \(at index 0 of .*\)$/, ''));
      await this.send(lines.slice(0, lines.length >> 1));
      await this.send(lines.slice(lines.length >> 1));
    }
  }

  #entryOf({ text }: Line): Entry {
    if (text === '[' || text === '{') throw new Error(`JSON Lines has a whole value on each line. "jq -c" writes that`);
    return toEntry(parseJson(text), this.#defaults);
  }

  #count(receipts: readonly Receipt[]): void {
    for (const { duplicate } of receipts) {
      if (duplicate) this.duplicates++;
      else this.dispatched++;
    }
  }

  #interrupted(lines: readonly Line[], { commands, cause }: DispatchManyError): LineError {
    const first = commands.findIndex(({ outcome }) => outcome !== 'stored');
    const last = commands.findLastIndex(({ outcome }) => outcome !== 'not-stored');
    this.dispatched += first;
    const doubt = last >= first ? `. Lines from here to ${lines[last]?.number} may or may not be stored` : '';
    return new LineError((lines[first] as Line).number, messageOf(cause) + doubt);
  }
}
