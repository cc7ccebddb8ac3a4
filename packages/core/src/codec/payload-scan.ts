// One walk over a value that JSON cannot carry, before devalue encodes it. It refuses what devalue would silently
// change, and asks the codecs what to store for the instances that they know.
import { LIMITS } from '../limits.js';
import { type CodecSet, isCodecValue } from './codec.js';
import { isError, toErrorFields } from './error-value.js';

/** Why a value cannot be stored, and the keys that lead to it. */
export interface Flaw {
  readonly message: string;
  readonly steps: string[];
}

/** What is stored in place of an instance. An Error has no codec's name. */
interface Substitute {
  readonly codec: string | undefined;
  readonly value: unknown;
}

export class PayloadScan {
  flaw: Flaw | undefined;
  /** Has an instance only once its substitute has been walked to the end. */
  substitutes: Map<unknown, Substitute> | undefined;
  readonly #root: unknown;
  readonly #codecs: CodecSet | undefined;
  #seen: Set<unknown> | undefined;
  /** The instances whose substitutes are being walked. */
  #open: Set<unknown> | undefined;

  constructor(root: unknown, codecs?: CodecSet) {
    this.#root = root;
    this.#codecs = codecs;
    this.#visit(root, 0);
  }

  #visit(value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null) return;
    if (depth > 0 && this.#seenBefore(value)) this.#visitAgain(value);
    else if (depth >= LIMITS.payloadDepth) this.#refuse(`is nested more than ${LIMITS.payloadDepth} levels deep`);
    else this.#visitObject(value, depth + 1);
  }

  #seenBefore(value: object): boolean {
    this.#seen ??= new Set([this.#root]);
    return this.#seen.size === this.#seen.add(value).size;
  }

  #visitAgain(value: object): void {
    // An instance is made from its finished substitute, so the substitute cannot hold the instance.
    if (this.#open?.has(value)) this.#refuse('leads back to the Error or the instance with a codec that holds it');
  }

  #visitObject(value: object, depth: number): void {
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Array.prototype) this.#visitItems(value as unknown[], depth);
    else if (prototype !== Object.prototype) this.#visitInstance(value, classOf(prototype), depth);
    else this.#visitFields(value, depth);
  }

  #visitInstance(value: object, className: string | undefined, depth: number): void {
    const substitute = this.#substituteFor(value);
    const tag = tagOf(value);
    if (substitute) this.#visitSubstitute(value, substitute, depth);
    // devalue would store a subclass of Map, Date or Array as that built-in.
    else if (tag !== (className ?? 'Object') && !Buffer.isBuffer(value)) this.#refuse(instanceMessage(className));
    else if (tag === 'Set') this.#visitItems([...(value as Set<unknown>)], depth);
    else if (tag === 'Map') this.#visitItems([...(value as Map<unknown, unknown>)].flat(), depth);
    else if (!ArrayBuffer.isView(value)) this.#visitFields(value, depth);
  }

  #substituteFor(instance: object): Substitute | undefined {
    if (isCodecValue(instance)) return instance;
    const codec = this.#codecs?.for(instance);
    if (codec) return { codec: codec.name, value: codec.encode(instance as never) };
    return isError(instance) ? { codec: undefined, value: toErrorFields(instance) } : undefined;
  }

  #visitSubstitute(instance: object, substitute: Substitute, depth: number): void {
    this.#open ??= new Set();
    this.#open.add(instance);
    this.#visit(substitute.value, depth);
    this.#open.delete(instance);
    this.substitutes ??= new Map();
    this.substitutes.set(instance, substitute);
  }

  #visitItems(items: readonly unknown[], depth: number): void {
    for (let index = 0; index < items.length; index++) {
      // A sparse array may be far longer than what it holds.
      if (items[index] === undefined && !(index in items)) {
        this.#visitFields(items, depth);
        return;
      }
      this.#visit(items[index], depth);
      if (this.flaw?.steps.unshift(`[${index}]`)) return;
    }
  }

  #visitFields(fields: object, depth: number): void {
    for (const key in fields) {
      this.#visit((fields as Record<string, unknown>)[key], depth);
      if (this.flaw?.steps.unshift(`.${key}`)) return;
    }
  }

  #refuse(message: string): void {
    this.flaw = { message, steps: [] };
  }
}

/** Classes are told by name, since a test runner may give each file built-ins of its own, and replace `Date`. */
function classOf(prototype: object | null): string | undefined {
  return prototype === Date.prototype ? 'Date' : prototype?.constructor?.name;
}

/** The kind of built-in that a value is, such as `Map`, in whichever realm it was made. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function instanceMessage(className: string | undefined): string {
  const remedy = "pass a plain object, or add a codec for the class to the bus's codecs (see defineCodec)";
  return `is an instance of ${className || 'a class'}; ${remedy}`;
}
