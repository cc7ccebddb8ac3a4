import { isAscii } from 'node:buffer';
import { LIMITS } from '@keelq/core/storage';
import { toBytes } from '../bytes.js';
import { checkDepth } from './depth.js';
import { type PhpDates, toInstant } from './php-date.js';

const PADDING = /(?:\xef\xbb\xbf)?[ \t\r\n]*/y;
const FLOAT = /^-?\d+(\.\d+)?(E[+-]?\d+)?$/i;
const NAMED_FLOATS = new Map([
  ['INF', Number.POSITIVE_INFINITY],
  ['-INF', Number.NEGATIVE_INFINITY],
  ['NAN', Number.NaN],
]);
/** Holds the place of an array whose keys have not yet shown whether it is a list. */
const UNFINISHED = Symbol('unfinished');

type Key = string | number;
type Properties = Record<string, unknown>;

interface PhpCommand {
  readonly name: string;
  readonly payload: Properties;
  readonly truncatedDates?: number;
}

/** Reads what PHP's `serialize` made of an object: its class and its properties. Throws on what it cannot read. */
export function decodePhp(bytes: Buffer, dates: PhpDates): PhpCommand {
  return new PhpReader(bytes, dates).command();
}

class PhpReader {
  readonly #bytes: Buffer;
  /** One character for each byte, since PHP counts lengths in bytes. */
  readonly #text: string;
  readonly #ascii: boolean;
  readonly #dates: PhpDates;
  /** The values so far, which references count from 1. */
  readonly #slots: unknown[] = [];
  #repeatedBytes = 0;
  #truncatedDates = 0;
  #at = 0;

  constructor(bytes: Buffer, dates: PhpDates) {
    this.#bytes = bytes;
    this.#text = bytes.toString('latin1');
    this.#ascii = isAscii(bytes);
    this.#dates = dates;
  }

  command(): PhpCommand {
    this.#skipPadding();
    this.#expect('O:');
    const name = this.#name(':');
    const payload = this.#properties(0);
    this.#skipPadding();
    if (this.#at < this.#text.length) throw this.#malformed();
    return this.#truncatedDates > 0 ? { name, payload, truncatedDates: this.#truncatedDates } : { name, payload };
  }

  #value(depth: number): unknown {
    checkDepth(depth);
    const type = this.#type();
    // Unlike a second mention of an object, a reference to a variable takes no number of its own.
    if (type === 'R') return this.#reference();
    const slot = this.#slots.length;
    const value = this.#valueOf(type, depth);
    this.#slots[slot] = value;
    return value;
  }

  #type(): string | undefined {
    const type = this.#text[this.#at++];
    this.#expect(type === 'N' ? ';' : ':');
    return type;
  }

  #valueOf(type: string | undefined, depth: number): unknown {
    switch (type) {
      case 's':
        return this.#string(';');
      case 'i':
        return this.#integer();
      case 'N':
        return null;
      case 'b':
        return this.#token(';', /^[01]$/) === '1';
      case 'd':
        return this.#float();
      case 'a':
        return this.#array(depth);
      case 'O':
        return this.#object(depth);
      case 'E':
        return this.#enumCase();
      case 'r':
        return this.#reference();
      case 'C':
        throw new Error(`The PHP class ${this.#name(':')} has a serialized form of its own`);
      default:
        throw this.#malformed();
    }
  }

  #integer(): number | bigint {
    const token = this.#token(';', /^[+-]?\d{1,19}$/);
    const value = Number(token);
    return Number.isSafeInteger(value) ? value + 0 : BigInt(token);
  }

  #float(): number {
    const token = this.#token(';', /^/);
    const value = FLOAT.test(token) ? Number(token) : NAMED_FLOATS.get(token);
    if (value === undefined) throw this.#malformed();
    return value;
  }

  #string(end: string): string | Uint8Array {
    const length = this.#count(':');
    this.#expect('"');
    const start = this.#at;
    this.#at += length;
    this.#expect('"');
    this.#expect(end);
    if (this.#ascii) return this.#text.slice(start, start + length);
    const content = toBytes(this.#bytes.subarray(start, start + length));
    return typeof content === 'string' ? content : new Uint8Array(content);
  }

  #name(end: string): string {
    const name = this.#string(end);
    if (typeof name !== 'string') throw new Error('A PHP name or array key is not UTF-8');
    return name;
  }

  #enumCase(): string {
    const [, name] = this.#name(';').split(':');
    if (!name) throw this.#malformed();
    return name;
  }

  #key(): Key {
    const type = this.#type();
    if (type === 's') return this.#name(';');
    if (type !== 'i') throw this.#malformed();
    const key = this.#integer();
    return typeof key === 'bigint' ? String(key) : key;
  }

  #array(depth: number): unknown[] | Properties {
    this.#slots.push(UNFINISHED);
    const list: unknown[] = [];
    let map: Properties | undefined;
    this.#members(depth, (key, value) => {
      if (!map && key === list.length) list.push(value);
      else {
        map ??= Object.fromEntries(list.entries());
        define(map, key, value);
      }
    });
    return map ?? list;
  }

  #object(depth: number): Properties | Date | string {
    this.#name(':');
    const properties = this.#properties(depth);
    const instant = toInstant(properties, this.#dates);
    if (instant?.truncated) this.#truncatedDates += 1;
    return instant?.value ?? properties;
  }

  #properties(depth: number): Properties {
    const properties: Properties = {};
    this.#slots.push(properties);
    this.#members(depth, (key, value) => define(properties, withoutVisibility(String(key)), value));
    return properties;
  }

  #members(depth: number, add: (key: Key, value: unknown) => void): void {
    const count = this.#count(':');
    this.#expect('{');
    for (let index = 0; index < count; index++) add(this.#key(), this.#value(depth + 1));
    this.#expect('}');
  }

  #reference(): unknown {
    const value = this.#slots[this.#count(';') - 1];
    if (value === undefined) throw this.#malformed();
    if (value === UNFINISHED) throw new Error('A PHP array contains itself');
    // Objects stay shared in the payload, but each mention of a string is a copy.
    if (typeof value === 'string') this.#repeatedBytes += value.length;
    if (this.#repeatedBytes > LIMITS.payloadBytes) throw new Error('Its PHP references repeat too much text');
    return value;
  }

  #count(end: string): number {
    const start = this.#at;
    let count = 0;
    for (let digit = this.#digit(); digit >= 0 && digit <= 9; digit = this.#digit()) {
      count = count * 10 + digit;
      this.#at += 1;
    }
    if (this.#at === start || count > this.#text.length) throw this.#malformed();
    this.#expect(end);
    return count;
  }

  #digit(): number {
    return this.#text.charCodeAt(this.#at) - 48;
  }

  #token(end: string, shape: RegExp): string {
    const stop = this.#text.indexOf(end, this.#at);
    const token = this.#text.slice(this.#at, stop);
    if (stop < 0 || !shape.test(token)) throw this.#malformed();
    this.#at = stop + 1;
    return token;
  }

  #expect(text: string): void {
    if (!this.#text.startsWith(text, this.#at)) throw this.#malformed();
    this.#at += text.length;
  }

  #skipPadding(): void {
    PADDING.lastIndex = this.#at;
    PADDING.test(this.#text);
    this.#at = PADDING.lastIndex;
  }

  #malformed(): Error {
    return new Error(`It is not a valid PHP-serialized object, at byte ${Math.min(this.#at, this.#text.length)}`);
  }
}

/** A private property is `\0Class\0name`, and a protected one `\0*\0name`. */
function withoutVisibility(key: string): string {
  return key.startsWith('\0') ? key.slice(key.lastIndexOf('\0') + 1) : key;
}

function define(target: Properties, key: Key, value: unknown): void {
  if (key === '__proto__') throw new Error('A PHP key is named __proto__, which a payload cannot hold');
  if (Object.hasOwn(target, key)) throw new Error('Two PHP properties or array keys have the same name');
  target[key] = value;
}
