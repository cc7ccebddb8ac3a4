// Makes `error instanceof RateLimitError` true of an error that came from another process. Both processes have loaded
// the same code, but nothing lists its classes, so the error cannot be given its class when it arrives. It carries a
// fingerprint of each of its classes instead. Every subclass of Error inherits Error's `Symbol.hasInstance`, so the
// first `instanceof` that asks about one of them hands over the class itself, and the error takes it on then.
import { createHash } from 'node:crypto';

type Class = abstract new (...args: never[]) => unknown;

const lineages = new WeakMap<object, readonly string[]>();
const fingerprints = new WeakMap<Class, string>();
const isOrdinaryInstance = Function.prototype[Symbol.hasInstance];

function fingerprintOf(type: Class): string {
  const known = fingerprints.get(type) ?? createHash('sha256').update(`${type.name} ${type}`).digest('base64');
  fingerprints.set(type, known);
  return known;
}

export function lineageOf(error: object): string[] {
  const prototype: { constructor: Class } | null = Object.getPrototypeOf(error);
  return prototype?.constructor ? [fingerprintOf(prototype.constructor), ...lineageOf(prototype)] : [];
}

function hasInstance(this: Class, value: object): boolean {
  if (isOrdinaryInstance.call(this, value)) return true;
  if (!lineages.get(value)?.includes(fingerprintOf(this))) return false;
  Object.setPrototypeOf(value, this.prototype);
  return true;
}

/** Error is changed only in a process that has received such an error. */
export function adopt(error: Error, lineage: readonly string[]): Error {
  if (!Object.hasOwn(Error, Symbol.hasInstance))
    Object.defineProperty(Error, Symbol.hasInstance, { value: hasInstance, configurable: true, writable: true });
  lineages.set(error, lineage);
  return error;
}
