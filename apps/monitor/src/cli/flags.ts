import type { CommandFilter, Limits } from '@keelq/core';
import { InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';

/** The flags that every verb takes. */
export interface CommonFlags {
  readonly url?: string;
  /** A file's path. */
  readonly tlsCa?: string;
  readonly tlsServername?: string;
  readonly tlsInsecure?: boolean;
  readonly prefix?: string;
  readonly queue?: readonly string[];
  /** False under `--no-config`. */
  readonly config?: string | false;
  readonly json?: boolean;
  /** False under `--no-redact`. */
  readonly redact?: boolean;
}

/** The flags that choose among commands. */
export interface FilterFlags {
  readonly name?: string;
  readonly tenant?: string;
  /** A group, as `keelq failures` prints it. */
  readonly error?: string;
}

export function filterOf({ name, tenant, error }: FilterFlags): CommandFilter {
  return { name, tenant, group: error };
}

/** The flags of the verbs that serve HTTP. */
export interface ServerFlags {
  readonly port?: number;
  readonly host?: string;
  readonly readOnly?: boolean;
}

/** Arguments that make no sense together. The exit status is 2, as it is for an unknown flag. */
export class UsageError extends Error {
  override name = 'UsageError';
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\s*[+-]?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((one) => one === text.trim().toLowerCase());
    if (choice) return choice;
    throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`);
  };
}

/** Any number but 0 needs a unit: the parser would take a bare one as milliseconds, and skip words it does not know. */
const DURATION = /^(0|(\d+(\.\d+)?\s*([smhdw]|ms|(millisecond|sec|second|min|minute|hr|hour|day|week)s?)\s*)+)$/i;

export function duration(text: string): number {
  const ms = DURATION.test(text.trim()) && parseDuration(text);
  if (typeof ms === 'number') return ms;
  throw new InvalidArgumentError('It must be a time with a unit, such as 500ms, 30s, 5m or 1h30m.');
}

/** Such as `100/1m`, or `10/s`. */
export function rate(text: string): NonNullable<Limits['rate']> {
  const [, max, span] = /^\s*(\d+)\s*\/\s*(\S.*?)\s*$/.exec(text) ?? [];
  if (!max || !span) throw new InvalidArgumentError('It must be a number and a time, such as 10/1s or 500/1h.');
  return { max: Number(max), perMs: duration(/^\d/.test(span) ? span : `1${span}`) };
}

export function orNone<Value>(parse: (text: string) => Value): (text: string) => Value | 'none' {
  return (text) => (text.trim().toLowerCase() === 'none' ? 'none' : parse(text));
}

/** With a stray space or carriage return, a name would match nothing. A blank one is most often an unset variable. */
export function word(text: string): string {
  if (text.trim() !== '') return text.trim();
  throw new InvalidArgumentError('It must not be blank.');
}

export function words(text: string, earlier: readonly string[] = []): string[] {
  return [...new Set([...earlier, word(text)])];
}

export function singleQueue({ queue = [] }: CommonFlags, verb: string): string | undefined {
  if (queue.length > 1) throw new UsageError(`${verb} takes one --queue`);
  return queue[0];
}
