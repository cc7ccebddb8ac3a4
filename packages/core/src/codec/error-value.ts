// How an Error inside a payload or a result is stored. It keeps its name, message, stack and cause, and those of its
// own fields that are simple values, such as `code`. Fields that hold objects are left out: the errors of HTTP and
// database clients keep sockets and credentials there.
import { types } from 'node:util';

interface ErrorFields {
  readonly name: string;
  readonly message: string;
  readonly [field: string]: unknown;
}

const STANDARD_CLASSES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const HIDDEN_FIELDS = ['name', 'message', 'stack', 'cause', 'errors'];

/** True for an error of any realm, which `instanceof` alone misses, and for a DOMException, which is not native. */
export function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value);
}

export function toErrorFields(error: Error): ErrorFields {
  const simple = Object.entries(error).filter(([, value]) => Object(value) !== value && typeof value !== 'symbol');
  return {
    ...Object.fromEntries(simple),
    name: String(error.name),
    message: String(error.message),
    stack: error.stack,
    ...('cause' in error && { cause: error.cause }),
    ...(error.name === 'AggregateError' && { errors: (error as AggregateError).errors }),
  };
}

/** An error of a class of the user's comes back as an Error with that name, unless the class has a codec. */
export function fromErrorFields(fields: ErrorFields): Error {
  const type = STANDARD_CLASSES.find(({ name }) => name === fields.name) ?? Error;
  const error = fields.name === 'AggregateError' ? new AggregateError([]) : new type();
  for (const [key, value] of Object.entries(fields)) {
    const enumerable = !HIDDEN_FIELDS.includes(key);
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}
