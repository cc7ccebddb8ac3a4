// What a worker thread and its helper process send each other.
import type { StorageError } from '@keelq/core';
import type { Operation } from '../operations.js';

/**
 * A terminal or a service manager sends these to every process of a program, which may still park commands as it stops.
 * A helper ignores them from before it reads its first request, so one that they end has done nothing.
 */
export const IGNORED_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export interface Request {
  readonly id: number;
  readonly name: Operation;
  readonly input: readonly unknown[];
}

export interface Reply {
  readonly id: number;
  readonly result?: unknown;
  /** A copy of an error would lose its class and its own fields. */
  readonly error?: Pick<StorageError, 'code' | 'message' | 'outcome'>;
}
