import { StorageError } from '@keelq/core';
import { messageOf } from '@keelq/core/storage';

export function closedError(path: string): StorageError {
  return new StorageError('KEELQ_CLOSED', `The repository for ${path} is closed`);
}

export function unusableError(path: string, cause: unknown, outcome: StorageError['outcome']): StorageError {
  return new StorageError('KEELQ_STORAGE_REFUSED', `${path} cannot be used: ${messageOf(cause)}`, { cause, outcome });
}
