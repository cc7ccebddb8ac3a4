// Compares a schema's input with its output, and makes copies of the input with fewer fields. No function here changes
// its arguments. Each stops at the depth past which a payload is refused anyway.
import { isDeepStrictEqual } from 'node:util';
import { LIMITS } from '../limits.js';
import { tagOf } from './payload-scan.js';

export type Fields = Record<string, unknown>;

/** True for an object literal of any realm, and for an object with no prototype. */
export function isPlainObject(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.hasOwn(prototype, 'isPrototypeOf');
}

/** True for an instance of a class that extends no built-in. */
export function isInstance(value: unknown): value is Fields {
  return typeof value === 'object' && !isPlainObject(value) && tagOf(value) === 'Object';
}

/** The items of an array, a Set or a Map, whose items are pairs. Undefined for any other value. */
export function itemsOf(value: unknown): readonly unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const tag = tagOf(value);
  return tag === 'Set' || tag === 'Map' ? [...(value as Iterable<unknown>)] : undefined;
}

/** A collection of the same kind as `model`, with other items. */
export function collectionLike(model: unknown, items: unknown[]): unknown {
  if (Array.isArray(model)) return items;
  return tagOf(model) === 'Set' ? new Set(items) : new Map(items as [unknown, unknown][]);
}

/** True when the output has each field of the input in the same place, and has made no instance plain. */
export function hasEveryField(input: unknown, output: unknown, depth = 0): boolean {
  if (input === output || typeof input !== 'object' || input === null || depth > LIMITS.payloadDepth) return true;
  if (isPlainObject(input)) {
    if (typeof output !== 'object' || output === null) return false;
    for (const key in input) {
      if (!Object.hasOwn(output, key) || !hasEveryField(input[key], (output as Fields)[key], depth + 1)) return false;
    }
    return true;
  }
  const items = itemsOf(input);
  if (!items) return !isInstance(input) && !isPlainObject(output);
  const made = itemsOf(output);
  return items.every((item, index) => hasEveryField(item, made?.[index], depth + 1));
}

/** The input's own values, in only those fields that the output has too. Instances become plain objects. */
export function trimTo(input: unknown, output: unknown, depth = 0): unknown {
  if (input === output || typeof input !== 'object' || input === null || depth > LIMITS.payloadDepth) return input;
  // The last case is a built-in, such as an Error, from which the schema picks fields.
  if (isPlainObject(input) || isInstance(input) || (isPlainObject(output) && !itemsOf(input))) {
    const made: Fields = Object(output);
    const keys = Object.keys(made).filter((key) => hasField(input, key));
    return Object.fromEntries(keys.map((key) => [key, trimTo((input as Fields)[key], made[key], depth + 1)]));
  }
  const made = itemsOf(output);
  const items = itemsOf(input)?.map((item, index) => trimTo(item, made?.[index], depth + 1));
  return items ? collectionLike(input, items) : input;
}

/** The fields of an ORM's entity are often getters of its class. */
function hasField(holder: object, key: string): boolean {
  return Object.hasOwn(holder, key) || (key in holder && !(key in Object.prototype));
}

/**
 * A copy without the fields that `drops` picks. It is asked about each field that holds no further fields, with a path
 * that is the same for every item of a list.
 */
export function withoutFields(root: unknown, drops: (path: string, value: unknown) => boolean): unknown {
  const enclosing = new Set<unknown>();
  function copy(value: unknown, path: string): unknown {
    if (typeof value !== 'object' || enclosing.has(value) || enclosing.size > LIMITS.payloadDepth) return value;
    enclosing.add(value);
    const items = itemsOf(value)?.map((item) => copy(item, `${path}[]`));
    const made = isPlainObject(value) ? copyFields(value, path) : items ? collectionLike(value, items) : value;
    enclosing.delete(value);
    return made;
  }
  function copyFields(fields: Fields, path: string): Fields {
    const kept = Object.entries(fields).filter(
      ([key, value]) => isPlainObject(value) || !drops(`${path}.${key}`, value),
    );
    return Object.fromEntries(kept.map(([key, value]) => [key, copy(value, `${path}.${key}`)]));
  }
  return copy(root, '');
}

/** Deep equality that never calls two instances equal, since they may differ in private fields. */
export function sameData(a: unknown, b: unknown, depth = 0): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || isInstance(a) || tagOf(a) !== tagOf(b) || depth > LIMITS.payloadDepth) return false;
  if (isPlainObject(a)) {
    const other = b as Fields;
    const keys = Object.keys(a);
    const same = (key: string): boolean => Object.hasOwn(other, key) && sameData(a[key], other[key], depth + 1);
    return keys.length === Object.keys(other).length && keys.every(same);
  }
  const [items, others] = [itemsOf(a), itemsOf(b)];
  if (!items || !others) return isDeepStrictEqual(a, b);
  return items.length === others.length && items.every((item, index) => sameData(item, others[index], depth + 1));
}

/** Reads every value within another, and returns them all. It does not look into those of `closed`. */
export function valuesIn(root: unknown, closed?: ReadonlySet<unknown>): Set<unknown> {
  const values = new Set([root]);
  // A Set's iterator also reaches what is added on the way.
  for (const value of values) {
    if (closed?.has(value)) continue;
    const inner = isPlainObject(value) || isInstance(value) ? Object.values(value) : itemsOf(value);
    for (const item of Object.values(inner ?? [])) values.add(item);
  }
  return values;
}

/** True for a value that does not show what it holds: a function, or an instance with no public field. */
export function isOpaque(value: unknown): boolean {
  return typeof value === 'function' || (isInstance(value) && Object.keys(value).length === 0);
}

/** True for a value that has no fields for a schema to drop. */
function isSingleValue(value: unknown): boolean {
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value) || tagOf(value) === 'Date';
}

/**
 * A copy of the input with the defaults that differ between two of its outputs, as the first has them. Those are the single
 * values in places where the input has no field.
 */
export function withChangingDefaults(input: unknown, first: unknown, second: unknown, depth = 0): unknown {
  if (input === first || Object(first) !== first || Object(second) !== second || depth > LIMITS.payloadDepth)
    return input;
  const [made, madeAgain] = [first as Fields, second as Fields];
  const descend = (value: unknown, key: string | number): unknown =>
    withChangingDefaults(value, made[key], madeAgain[key], depth + 1);
  if (Array.isArray(input)) return input.map(descend);
  if (!isPlainObject(input)) return input;
  const given = Object.entries(input).map(([key, value]) => [key, descend(value, key)]);
  const defaults = Object.entries(made).filter(
    ([key, value]) => input[key] === undefined && isSingleValue(value) && !sameData(value, madeAgain[key]),
  );
  return Object.fromEntries([...given, ...defaults]);
}

/** The instances that the output has in a place where the input has that very instance or a single value. */
export function instancesInPlace(input: unknown, output: unknown): Set<unknown> {
  const found = new Set<unknown>();
  const visited = new Set<unknown>();
  function visit(given: unknown, made: unknown, depth: number): void {
    if (isInstance(made) && (given === made || isSingleValue(given))) found.add(made);
    if (Object(given) !== given || visited.has(made) || depth > LIMITS.payloadDepth) return;
    visited.add(made);
    if (!isPlainObject(made) && !Array.isArray(made)) return;
    for (const [key, value] of Object.entries(made)) visit((given as Fields)[key], value, depth + 1);
  }
  visit(input, output, 0);
  return found;
}
