import type { StandardSchemaV1 } from '@standard-schema/spec';
import { PayloadError } from '../errors.js';
import type { CommandPolicy } from './definition.js';

/** The schema's output: a promise of it only when the schema is asynchronous. */
export function validate({ name, schema }: CommandPolicy, payload: unknown): unknown {
  if (schema === undefined) return payload;
  const result = schema['~standard'].validate(payload);
  return isPromise(result) ? result.then((settled) => outputOf(name, settled)) : outputOf(name, result);
}

export function isPromise<T>(value: T | PromiseLike<T>): value is Promise<T> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === 'function';
}

export function outputOf(name: string, result: StandardSchemaV1.Result<unknown>): unknown {
  if (!result.issues) return result.value;
  const issues = Array.from(result.issues, ({ path = [], message }) => ({ path: formatPath(path), message }));
  throw new PayloadError(`payload for "${name}"`, issues);
}

function formatPath(path: NonNullable<StandardSchemaV1.Issue['path']>): string {
  const steps = Array.from(path, (segment) => {
    const key = typeof segment === 'object' ? segment.key : segment;
    return typeof key === 'number' ? `[${key}]` : `.${String(key)}`;
  });
  return steps.join('').replace(/^\./, '');
}
