// What a worker thread and its helper process send each other.
import type { StorageError } from '@keelq/core';
import type { Operation } from '../operations.js';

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
