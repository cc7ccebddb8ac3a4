import { inspect } from 'node:util';
import { groupOf } from './error-group.js';

/** An error that caused another, or is a member of an `AggregateError`. */
export interface StoredCause {
  readonly name: string;
  readonly message: string;
  readonly code?: string;
  readonly cause?: StoredCause;
  /** The members of an `AggregateError`. */
  readonly errors?: readonly StoredCause[];
}

/** An error as storage keeps it, capped in size. */
export interface StoredError extends StoredCause {
  /** One line, the same for errors that differ only in their ids, addresses and counts. Has no control characters. */
  readonly group: string;
  /** Includes the causes. */
  readonly stack?: string;
  /** Set on a pending command that has failed for good, and whose `onFailed` has yet to end. */
  readonly final?: true;
  /** What `onFailed` threw. */
  readonly onFailedError?: StoredCause;
}

/** Lengths are in characters. Together they keep a stored error to about 16,000 at worst. */
const MAX = { name: 100, message: 1000, stack: 4000, causeMessage: 300, causeStack: 1000, causeStacks: 3, causes: 20 };

interface ErrorLike {
  readonly name?: unknown;
  readonly message?: unknown;
  readonly code?: unknown;
  readonly cause?: unknown;
  readonly errors?: unknown;
  readonly stack?: unknown;
}

export function toStoredError(thrown: unknown): StoredError {
  try {
    const described = describe(thrown, MAX.message, new Set());
    return { ...described, group: groupOf(described), stack: stackOf(Object(thrown)) };
  } catch {
    // A getter or a proxy threw. The outcome must be recorded all the same.
    return toStoredError('The thrown value could not be read');
  }
}

/** `seen` ends a chain that runs in a circle, and bounds one that is very long or wide. */
function describe(thrown: unknown, maxMessage: number, seen: Set<unknown>): StoredCause {
  seen.add(thrown);
  const error: ErrorLike = Object(thrown);
  const nested = (inner: unknown): StoredCause[] =>
    inner === undefined || inner === null || seen.has(inner) || seen.size > MAX.causes
      ? []
      : [describe(inner, MAX.causeMessage, seen)];
  const [cause] = nested(error.cause);
  const errors = Array.isArray(error.errors) ? error.errors.slice(0, MAX.causes).flatMap(nested) : [];
  // Node reports a connection that failed at every address as an AggregateError with no message of its own.
  const message = textOf(thrown) || errors.map((member) => member.message).join('; ');
  const hasCode = typeof error.code === 'string' || typeof error.code === 'number';
  return {
    name: cap(typeof error.name === 'string' ? error.name : 'Error', MAX.name),
    message: cap(message, maxMessage),
    ...(hasCode && { code: cap(String(error.code), MAX.name) }),
    ...(cause && { cause }),
    ...(errors.length > 0 && { errors }),
  };
}

function textOf(thrown: unknown): string {
  if (typeof thrown === 'string') return thrown;
  const message = (thrown as ErrorLike | null | undefined)?.message;
  return typeof message === 'string' ? message : inspect(thrown, { depth: 2 });
}

function stackOf({ stack, cause }: ErrorLike): string | undefined {
  if (typeof stack !== 'string') return undefined;
  let text = cap(stack, MAX.stack);
  let inner = cause as ErrorLike | null | undefined;
  for (let depth = 0; depth < MAX.causeStacks && inner !== undefined && inner !== null; depth++) {
    text += `\nCaused by: ${cap(String(inner.stack ?? textOf(inner)), MAX.causeStack)}`;
    inner = inner.cause as ErrorLike | undefined;
  }
  return text;
}

/** Keeps both ends, since a stack under a long message has its frames at the end. */
function cap(text: string, length: number): string {
  const kept = text.length <= length ? text : `${text.slice(0, length / 2)} … ${text.slice(3 - length / 2)}`;
  return kept.toWellFormed();
}

/** Rebuilds an error with its causes, for a caller in another process. */
export function fromStoredError({
  name,
  message,
  code,
  stack,
  cause,
  errors,
}: StoredCause & { stack?: string }): Error {
  const options = cause && { cause: fromStoredError(cause) };
  const error = errors
    ? new AggregateError(errors.map(fromStoredError), message, options)
    : new Error(message, options);
  return Object.assign(error, { name, stack }, code === undefined ? {} : { code });
}

/** For `markAsFailed`, whose error is optional. */
export function toOperatorError(error: unknown): StoredError {
  return toStoredError(error ?? 'Marked as failed');
}
