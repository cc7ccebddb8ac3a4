import type { HandlerContext, StoredError } from '@keelq/core';
import { decodePayload, encodePayload, fromStoredError, toStoredError } from '@keelq/core/storage';
import type { CommonFlags } from '../../cli/flags.js';

/** Ends a line on both output streams at the start and the end of a command, so that no line gets a wrong id. */
export const BOUNDARY = '\0keelq-boundary\0';

export interface IsolateSetup {
  readonly flags: CommonFlags;
}

/** An error with its own simple fields, which a backoff function or `RetryLaterError` needs on the other side. */
interface PackedError {
  readonly stored: StoredError;
  readonly fields: Record<string, unknown>;
}

export interface RunRequest {
  readonly type: 'run';
  readonly context: Omit<HandlerContext, 'metadata' | 'signal' | 'progress'>;
  readonly payload: string;
  readonly metadata: string;
}

export type IsolateRequest = RunRequest | { readonly type: 'abort'; readonly reason: PackedError };

export type Ending =
  | { readonly type: 'returned'; readonly value: string }
  /** The handler succeeded, but what it returned cannot leave its process. */
  | { readonly type: 'unsendable'; readonly error: PackedError }
  | { readonly type: 'threw'; readonly error: PackedError };

export type IsolateReply = Ending | { readonly type: 'progress'; readonly value: string };

export function pack(value: unknown, name: string, kind: string): string {
  return encodePayload(value, name, Number.POSITIVE_INFINITY, kind);
}

export function packError(thrown: unknown): PackedError {
  const own = thrown instanceof Error ? Object.entries(Object.getOwnPropertyDescriptors(thrown)) : [];
  const simple = own.filter(
    ([, { enumerable, value }]) => enumerable && ['number', 'boolean', 'string'].includes(typeof value),
  );
  return { stored: toStoredError(thrown), fields: Object.fromEntries(simple.map(([key, { value }]) => [key, value])) };
}

export function unpackError({ stored, fields }: PackedError): Error {
  return Object.assign(fromStoredError(stored), fields);
}

/** What the handler's call amounts to in this process: its result, or a throw. */
export function unpackEnding(ending: Ending): unknown {
  if (ending.type === 'returned') return decodePayload(ending.value);
  if (ending.type === 'threw') throw unpackError(ending.error);
  // A result matters only if someone waits for it, so the error is raised only if the worker reads it.
  return {
    get result(): never {
      throw unpackError(ending.error);
    },
  };
}
