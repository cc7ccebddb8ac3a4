// Finds out which fields of a payload a schema reads. The schema is given a copy whose fields are getters, and each
// getter notes that it was called. The copy is made as it is read, so an entity's unread relations cost nothing.
// Getters are used and not a Proxy, because a schema may pass its input to `structuredClone`.
import { LIMITS } from '../limits.js';
import { collectionLike, type Fields, isInstance, isPlainObject, itemsOf } from './fields.js';
import type { PayloadCodec } from './payload.js';

/** One object of the payload, and those of its fields that have been read so far. */
interface Watched {
  readonly copy: Fields;
  readonly read: Set<string>;
}

export class ReadWatch {
  /** What to give the schema. */
  readonly copy: unknown;
  readonly #input: unknown;
  readonly #codec: PayloadCodec;
  readonly #watched = new Map<unknown, Watched>();

  constructor(input: unknown, codec: PayloadCodec) {
    this.#input = input;
    this.#codec = codec;
    this.copy = this.#watch(input, 0);
  }

  /** A plain copy of the input with only the fields that were read. `keepUnopened` spares objects of which none was. */
  whatWasRead(keepUnopened: boolean): unknown {
    if (keepUnopened) for (const [fields, { read }] of this.#watched) if (read.size === 0) this.#watched.delete(fields);
    return this.#collect(this.#input, new Map(), 0);
  }

  #watch(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null || depth > LIMITS.payloadDepth) return value;
    // An instance with a codec is stored whole, and any other as a plain object.
    if (isPlainObject(value) || (isInstance(value) && !this.#codec.hasCodecFor(value))) {
      return (this.#watched.get(value) ?? this.#watchFields(value)).copy;
    }
    const items = itemsOf(value)?.map((item) => this.#watch(item, depth + 1));
    return items ? collectionLike(value, items) : value;
  }

  #watchFields(fields: Fields): Watched {
    const watched: Watched = { copy: {}, read: new Set() };
    for (const key of fieldNames(fields)) {
      const settle = (value: unknown): unknown => {
        Object.defineProperty(watched.copy, key, { value, writable: true });
        return value;
      };
      const get = (): unknown => {
        watched.read.add(key);
        return settle(this.#watch(fields[key], 0));
      };
      const enumerable = Object.prototype.propertyIsEnumerable.call(fields, key);
      Object.defineProperty(watched.copy, key, { get, set: settle, enumerable, configurable: true });
    }
    this.#watched.set(fields, watched);
    return watched;
  }

  #collect(value: unknown, made: Map<unknown, Fields>, depth: number): unknown {
    if (typeof value !== 'object' || depth > LIMITS.payloadDepth) return value;
    const read = this.#watched.get(value)?.read;
    if (!read) {
      const items = itemsOf(value)?.map((item) => this.#collect(item, made, depth + 1));
      return items ? collectionLike(value, items) : value;
    }
    if (made.has(value)) return made.get(value);
    const fields: Fields = {};
    made.set(value, fields);
    for (const key of read) {
      const field = this.#collect((value as Fields)[key], made, depth + 1);
      Object.defineProperty(fields, key, { value: field, enumerable: true, writable: true, configurable: true });
    }
    return fields;
  }
}

/** An object's own fields, and the getters of its classes, which is how some ORMs expose columns. */
function fieldNames(fields: Fields): Set<string> {
  const names = new Set(Object.getOwnPropertyNames(fields));
  for (
    let type = Object.getPrototypeOf(fields);
    type && Object.getPrototypeOf(type);
    type = Object.getPrototypeOf(type)
  ) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(type))) if (get) names.add(name);
  }
  return names;
}
