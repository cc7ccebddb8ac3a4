// A codec carries instances of one of the user's classes through storage. What is stored is the codec's name and the
// value that its `encode` returned. Code that has no codecs, such as a repository or the dashboard, holds that pair as
// a `CodecValue`, and writes it back unchanged.
import { checkKnown, checkName, invalidOption, misuse } from '../limits.js';

/** What `defineCodec` returns. */
export interface Codec {
  readonly name: string;
  readonly prototype: object;
  readonly encode: (instance: never) => unknown;
  readonly decode: (value: never) => unknown;
}

export interface CodecFunctions<Instance, Value> {
  /** Returns anything that a payload may hold, instances of other codecs' classes included. */
  readonly encode: (instance: Instance) => Value;
  readonly decode: (value: Value) => Instance;
}

/**
 * Lets payloads, results, progress and metadata hold instances of a class and of its subclasses. The name is stored
 * with each value, so every process that reads the value needs a codec of that name.
 */
export function defineCodec<Instance extends object, Value>(
  name: string,
  type: { readonly prototype: Instance },
  functions: CodecFunctions<Instance, Value>,
): Codec;
/** For a library that hides its class behind a function, as dayjs does. */
export function defineCodec<Instance extends object, Value>(
  name: string,
  type: (...parameters: never[]) => unknown,
  functions: CodecFunctions<Instance, Value>,
): Codec;
export function defineCodec(name: string, type: unknown, functions: Pick<Codec, 'encode' | 'decode'>): Codec {
  checkName("A codec's name", name);
  if (typeof type !== 'function' || !type.prototype || type === Object || type === Array) {
    throw invalidOption(`The class of the codec "${name}"`, 'a class other than Object and Array', type);
  }
  checkKnown('defineCodec', functions, ['encode', 'decode']);
  const { encode, decode } = functions;
  for (const [role, given] of Object.entries({ encode, decode })) {
    if (typeof given !== 'function') throw invalidOption(`${role} of the codec "${name}"`, 'a function', given);
  }
  return { name, prototype: type.prototype, encode, decode };
}

/** A bus's codecs, found by name when decoding and by class when encoding. */
export class CodecSet {
  readonly #byName = new Map<string, Codec>();
  readonly #byPrototype = new Map<object, Codec>();

  constructor(codecs: readonly Codec[]) {
    if (!Array.isArray(codecs)) throw invalidOption('codecs', 'a list', codecs);
    for (const codec of codecs as readonly Codec[]) {
      if (!codec?.prototype || !codec.decode) throw invalidOption('Each codec', 'what defineCodec returns', codec);
      if (this.#byName.has(codec.name)) throw misuse(`Two codecs are named "${codec.name}"`);
      const rival = this.#byPrototype.get(codec.prototype);
      if (rival) throw misuse(`The codecs "${rival.name}" and "${codec.name}" are for the same class`);
      this.#byName.set(codec.name, codec);
      this.#byPrototype.set(codec.prototype, codec);
    }
  }

  named(name: string): Codec | undefined {
    return this.#byName.get(name);
  }

  /** The codec of the instance's own class, or else of its nearest ancestor that has one. */
  for(instance: object): Codec | undefined {
    for (let type = Object.getPrototypeOf(instance); type !== null; type = Object.getPrototypeOf(type)) {
      const codec = this.#byPrototype.get(type);
      if (codec) return codec;
    }
    return undefined;
  }
}

/** A registered symbol, so that another copy of this package knows a `CodecValue` too. */
const BRAND = Symbol.for('keelq.codecValue');

/** An instance of a user's class as it is stored: the name of its codec, and what that codec made of it. */
export class CodecValue {
  readonly codec: string;
  readonly value: unknown;

  constructor(codec: string, value: unknown) {
    this.codec = codec;
    this.value = value;
  }

  get [BRAND](): true {
    return true;
  }
}

export function isCodecValue(value: object): value is CodecValue {
  return BRAND in value;
}
