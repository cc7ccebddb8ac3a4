import { LIMITS } from '../limits.js';

/** Why a value cannot be stored, and the keys that lead to it. */
export interface Flaw {
  readonly message: string;
  readonly steps: string[];
}

/** One walk over a value that finds out whether JSON carries it exactly, and finds what devalue would let through. */
export class PayloadScan {
  plain = true;
  flaw: Flaw | undefined;
  readonly #root: unknown;
  #seen: Set<unknown> | undefined;

  constructor(root: unknown) {
    this.#root = root;
    this.#visit(root, 0);
  }

  #visit(value: unknown, depth: number): void {
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) return;
    if (typeof value === 'number' && Number.isFinite(value) && !Object.is(value, -0)) return;
    if (typeof value !== 'object' || (depth > 0 && this.#seenBefore(value))) this.plain = false;
    else if (depth >= LIMITS.payloadDepth) this.#refuse(`is nested more than ${LIMITS.payloadDepth} levels deep`);
    else this.#visitObject(value, depth + 1);
  }

  #seenBefore(value: object): boolean {
    this.#seen ??= new Set([this.#root]);
    return this.#seen.size === this.#seen.add(value).size;
  }

  #visitObject(value: object, depth: number): void {
    const prototype = Object.getPrototypeOf(value);
    if ('toJSON' in value) this.plain = false;
    if (prototype === Array.prototype) this.#visitItems(value as unknown[], depth);
    else if (prototype !== Object.prototype) this.#visitInstance(value, classOf(prototype), depth);
    else {
      if (Object.getOwnPropertySymbols(value).length > 0) this.plain = false;
      this.#visitFields(value, depth);
    }
  }

  #visitInstance(value: object, className: string | undefined, depth: number): void {
    this.plain = false;
    const builtIn = /(\w+)]$/.exec(Object.prototype.toString.call(value))?.[1] === (className ?? 'Object');
    // devalue would store a subclass of Map, Date or Array as that built-in.
    if (!builtIn && !Buffer.isBuffer(value)) this.#refuse(instanceMessage(className));
    else if (value instanceof Set) this.#visitItems([...value], depth);
    else if (value instanceof Map) this.#visitItems([...value].flat(), depth);
    else if (!ArrayBuffer.isView(value)) this.#visitFields(value, depth);
  }

  #visitItems(items: readonly unknown[], depth: number): void {
    for (let index = 0; index < items.length; index++) {
      // A sparse array may be far longer than what it holds.
      if (items[index] === undefined && !(index in items)) {
        this.plain = false;
        this.#visitFields(items, depth);
        return;
      }
      this.#visit(items[index], depth);
      if (this.flaw?.steps.unshift(`[${index}]`)) return;
    }
  }

  #visitFields(fields: object, depth: number): void {
    for (const key in fields) {
      if (key === '__proto__') this.plain = false;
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

export function instanceMessage(className: string | undefined): string {
  return `is an instance of ${className || 'a class'}; pass a plain object`;
}
