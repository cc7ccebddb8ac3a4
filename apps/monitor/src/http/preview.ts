import { inspect, types } from 'node:util';
import { shorten } from '../operations/shown-text.js';
import type { Preview, PreviewEntry } from './wire.js';

const MAX = { values: 2000, characters: 100_000, string: 10_000, entries: 200, bytes: 512, depth: 100 };
/** What a string keeps once the characters are spent, so that keys and short values after a long one stay whole. */
const SHORT_STRING = 100;
/** Printing a BigInt takes more than linear time. */
const HUGE = 10n ** 1000n;

/** Describes any value that a payload can hold, in bounded size. Whatever is left out is counted. */
export function preview(value: unknown): Preview {
  return new Walk().visit(value);
}

class Walk {
  #values = MAX.values;
  #characters = MAX.characters;
  /** The containers that enclose the present value, outermost first. */
  readonly #path: object[] = [];

  visit(value: unknown): Preview {
    this.#values--;
    if (typeof value === 'string') return this.#text('string', value);
    if (typeof value === 'bigint' && (value > HUGE || value < -HUGE)) return note('A BigInt of over 1,000 digits');
    if (typeof value === 'number' || typeof value === 'bigint') return this.#text('number', inspect(value));
    if (typeof value !== 'object' || value === null) return this.#text('literal', inspect(value));
    if (this.#path.includes(value)) return note(`Circular: ${this.#path.length - this.#path.indexOf(value)} up`);
    if (this.#path.length >= MAX.depth) return note('Nested too deeply to show');
    this.#path.push(value);
    const shown = this.#object(value);
    this.#path.pop();
    return shown;
  }

  #object(value: object): Preview {
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (types.isDate(value)) return this.#text('object', `Date(${value.toJSON() ?? 'invalid'})`);
    if (types.isBoxedPrimitive(value)) return this.#items(type, 1, [value.valueOf()]);
    if (types.isAnyArrayBuffer(value)) return this.#bytes(type, Buffer.from(value));
    if (types.isUint8Array(value) || types.isDataView(value)) {
      const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
      return this.#bytes(Buffer.isBuffer(value) ? 'Buffer' : type, bytes);
    }
    if (Array.isArray(value)) return this.#items('', value.length, value);
    if (types.isTypedArray(value)) return this.#items(`${type}(${value.length})`, value.length, value);
    if (types.isSet(value)) return this.#items(`Set(${value.size})`, value.size, value);
    if (types.isMap(value)) {
      const entries = this.#take(value, ([key, item]) => ({ key: this.visit(key), value: this.visit(item) }));
      return { kind: 'map', label: `Map(${value.size})`, entries, omitted: value.size - entries.length };
    }
    return type === 'Object'
      ? this.#record(value as Record<string, unknown>)
      : this.#text('object', `${type}(${value})`);
  }

  #record(fields: Record<string, unknown>): Preview {
    const keys = Object.keys(fields);
    const entries = this.#take(keys, (key) => ({ key: this.#text('string', key), value: this.visit(fields[key]) }));
    return { kind: 'record', label: '', entries, omitted: keys.length - entries.length };
  }

  #items(label: string, size: number, items: Iterable<unknown>): Preview {
    const entries = this.#take(items, (item) => ({ value: this.visit(item) }));
    return { kind: 'list', label, entries, omitted: size - entries.length };
  }

  #take<Item>(items: Iterable<Item>, describe: (item: Item) => PreviewEntry): PreviewEntry[] {
    const entries: PreviewEntry[] = [];
    // The top level is always listed, so that one large field cannot hide the others.
    const isTop = this.#path.length === 1;
    for (const item of items) {
      if (entries.length >= MAX.entries || (this.#values <= 0 && !isTop)) break;
      entries.push(describe(item));
    }
    return entries;
  }

  #text(kind: 'string' | 'number' | 'literal' | 'object', whole: string): Preview {
    const { text, omitted } = shorten(whole, this.#allowance(MAX.string));
    this.#characters -= text.length;
    return omitted === 0 ? { kind, text } : { kind, text, omitted };
  }

  #bytes(label: string, whole: Buffer): Preview {
    const kept = whole.subarray(0, this.#allowance(4 * MAX.bytes) / 4);
    this.#characters -= 4 * kept.length;
    const text = kept.toString('latin1').replace(/[^ -~]/g, '.');
    return { kind: 'bytes', label, hex: kept.toString('hex'), text, size: whole.length };
  }

  #allowance(most: number): number {
    return Math.min(most, Math.max(this.#characters, SHORT_STRING));
  }
}

export function note(text: string): Preview {
  return { kind: 'note', text };
}
