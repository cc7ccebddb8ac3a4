// Makes `error instanceof RateLimitError` true of an error that came from another process. Both processes have loaded
// the same code, but nothing lists its classes, so the error cannot be given its class when it arrives. It carries a
// fingerprint of each of its classes instead. Every subclass of Error inherits Error's `Symbol.hasInstance`, so the
// first `instanceof` that asks about one of them hands over the class itself, and the error takes it on then.
import { createHash } from 'node:crypto';

type Class = abstract new (...args: never[]) => unknown;

const lineages = new WeakMap<object, readonly string[]>();
const fingerprints = new WeakMap<Class, string>();
const isOrdinaryInstance = Function.prototype[Symbol.hasInstance];

function textFieldsOf(holder: object): string[] {
  const fields = Object.entries(Object.getOwnPropertyDescriptors(holder));
  return fields.flatMap(([key, { value }]) => (typeof value === 'string' ? [key, value] : []));
}

/** Classes that one function has made share their source, and differ in their parent or in a field such as `code`. */
function fingerprintOf(type: Class): string {
  const known = fingerprints.get(type);
  if (known) return known;
  const parent: Class = Object.getPrototypeOf(type);
  const traits = [
    Function.prototype.toString.call(type),
    textFieldsOf(type),
    textFieldsOf(type.prototype ?? {}),
    parent?.prototype && fingerprintOf(parent),
  ];
  const fingerprint = createHash('sha256').update(JSON.stringify(traits)).digest('base64');
  fingerprints.set(type, fingerprint);
  return fingerprint;
}

export function lineageOf(error: object): string[] {
  const prototype: { constructor: Class } | null = Object.getPrototypeOf(error);
  return typeof prototype?.constructor === 'function'
    ? [fingerprintOf(prototype.constructor), ...lineageOf(prototype)]
    : [];
}

function hasInstance(this: Class, value: object): boolean {
  if (isOrdinaryInstance.call(this, value)) return true;
  if (!lineages.get(value)?.includes(fingerprintOf(this))) return false;
  // Unlike Object's, this does not throw if the error has been frozen.
  Reflect.setPrototypeOf(value, this.prototype);
  return true;
}

/** Error is changed only in a process that has received such an error. */
export function adopt(error: Error, lineage: readonly string[]): Error {
  if (!Object.hasOwn(Error, Symbol.hasInstance))
    Object.defineProperty(Error, Symbol.hasInstance, { value: hasInstance, configurable: true, writable: true });
  lineages.set(error, lineage);
  return error;
}
