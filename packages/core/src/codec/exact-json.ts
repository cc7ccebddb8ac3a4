// The fast path for the usual payload, which is a tree of plain objects, arrays and simple values. `PayloadScan` looks
// at everything that this turns down, so this only has to be quick and never wrongly say yes.
import { LIMITS } from '../limits.js';

/** From this length, checking a string for characters to escape takes about half the time of `JSON.stringify`. */
const LONG_STRING = 2048;
/** Writing one value by hand costs about as much as that check saves on this many characters. */
const CHARACTERS_PER_VALUE = 256;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes.
const NEEDS_ESCAPING = /["\\\x00-\x1f\ud800-\udfff]/;

/** What one walk has found so far. */
class Tally {
  values = 0;
  objects = 0;
  longCharacters = 0;
  #first: object | undefined;
  #others: Set<object> | undefined;

  /** The Set is made late, as most payloads are flat. */
  isNew(object: object): boolean {
    if (this.#first === undefined) {
      this.#first = object;
      return true;
    }
    this.#others ??= new Set();
    return object !== this.#first && this.#others.size < this.#others.add(object).size;
  }
}

/** The value as JSON, or undefined unless parsing that would give an equal value of the same shape. */
export function toExactJson(value: unknown): string | undefined {
  const tally = new Tally();
  if (!isExact(value, tally, 0)) return undefined;
  return tally.longCharacters > tally.values * CHARACTERS_PER_VALUE
    ? writeAroundLongStrings(value)
    : JSON.stringify(value);
}

function isExact(value: unknown, tally: Tally, depth: number): boolean {
  tally.values += 1;
  if (typeof value === 'string') {
    if (value.length >= LONG_STRING) tally.longCharacters += value.length;
    return true;
  }
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object') return typeof value === 'boolean';
  if (value === null) return true;
  const position = ++tally.objects;
  if (depth >= LIMITS.payloadDepth || !isExactObject(value, tally, depth + 1)) return false;
  // JSON would write an object that is reached twice as two. Remembering objects is the dearest part of the walk, so
  // only the innermost are: if any object is reached twice, so is one of those. A circle runs into the depth limit.
  return tally.objects > position || tally.isNew(value);
}

function isExactObject(value: object, tally: Tally, depth: number): boolean {
  if (Array.isArray(value)) {
    if (Object.getPrototypeOf(value) !== Array.prototype || 'toJSON' in value) return false;
    // A hole reads as undefined, which is not exact.
    for (let index = 0; index < value.length; index++) if (!isExact(value[index], tally, depth)) return false;
    return true;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype || 'toJSON' in value) return false;
  for (const key in value) {
    if (key === '__proto__' || !isExact((value as Record<string, unknown>)[key], tally, depth)) return false;
  }
  return Object.getOwnPropertySymbols(value).length === 0;
}

/** Gives the same text as `JSON.stringify`, but joins a long string in as it is when it has nothing to escape. */
function writeAroundLongStrings(value: unknown): string {
  if (typeof value === 'string' && value.length >= LONG_STRING && !NEEDS_ESCAPING.test(value)) return `"${value}"`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  let text = '';
  for (const key of isList ? value.keys() : Object.keys(value)) {
    if (text !== '') text += ',';
    if (!isList) text += `${JSON.stringify(key)}:`;
    text += writeAroundLongStrings((value as Record<string, unknown>)[key]);
  }
  return isList ? `[${text}]` : `{${text}}`;
}
