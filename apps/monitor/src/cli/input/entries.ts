import type { Command, DispatchOptions, Handler } from '@keelq/core';
import { checkKnown, checkName, invalidOption } from '@keelq/core/storage';

export interface Entry {
  readonly command: Command;
  readonly options: DispatchOptions;
}

/** What the command line says about every command of one `dispatch`. */
export interface Defaults {
  /** With a name, each value is a payload. Without, it is a whole command. */
  readonly name: string | undefined;
  readonly queue: string | undefined;
  readonly options: DispatchOptions;
  /** The config's, if it has any. */
  readonly handlers: readonly Handler[] | undefined;
}

const FIELDS = [
  'name',
  'payload',
  'queue',
  'id',
  'delayMs',
  'runAt',
  'priority',
  'orderingKey',
  'dedupeMs',
  'tenant',
  'maxAttempts',
  'debounce',
];
/** A time without an offset would depend on the machine that reads it. */
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/i;

export function toEntry(value: unknown, defaults: Defaults): Entry {
  const { name, queue, options } = defaults;
  if (name !== undefined) return { command: { name, payload: value, queue }, options };
  if (typeof value !== 'object' || value === null || !('name' in value)) {
    throw new Error('with no name on the command line, each line is an object such as {"name": ..., "payload": ...}');
  }
  checkKnown('A command', value, FIELDS);
  const { payload, ...rest } = value as Record<string, unknown>;
  // Exports write null for a column with no value.
  const fields = Object.fromEntries(Object.entries(rest).filter(([, field]) => field !== null));
  const { name: ownName, queue: ownQueue = queue, runAt, ...own } = fields;
  const command = { name: checkHandled(ownName, defaults.handlers), payload, queue: trimmed(ownQueue) as string };
  const timing = runAt === undefined ? {} : { runAt: toTime(runAt), delayMs: undefined };
  return { command, options: { ...options, ...timing, ...own } };
}

/** The name as its handler spells it. A misspelt one would be stored, and wait a day for a handler. */
export function checkHandled(given: unknown, handlers: Defaults['handlers']): string {
  const name = checkName("A command's name", trimmed(given));
  if (!handlers?.length || handlers.some(({ policy }) => policy.name === name)) return name;
  const names = handlers.map(({ policy }) => policy.name);
  const [meant, ...others] = names.filter((one) => one.toLowerCase() === name.toLowerCase());
  if (meant !== undefined && others.length === 0) return meant;
  throw new Error(
    `The config has no handler for "${name}", only for ${names.join(', ')}. With --no-config it is stored unchecked`,
  );
}

/** With a stray space, a name or a queue would be one that no worker knows. */
function trimmed(value: unknown): unknown {
  return typeof value === 'string' ? value.trim() : value;
}

function toTime(value: unknown): number {
  const at = typeof value === 'string' && ISO_TIME.test(value.trim()) ? Date.parse(value.trim()) : value;
  if (typeof at === 'number' && !Number.isNaN(at)) return at;
  throw invalidOption(
    'runAt',
    'a time with an offset, such as "2030-01-31T09:00:00Z", or milliseconds since 1970',
    value,
  );
}
