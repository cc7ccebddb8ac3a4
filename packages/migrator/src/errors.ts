import { KeelqError } from '@keelq/core';

type MigrationErrorCode = 'KEELQ_NO_SUCH_QUEUE' | 'KEELQ_LIVE_WORKERS';

/** A migration from BullMQ or Bull that cannot go ahead. Failures of the server are `StorageError`s. */
export class MigrationError extends KeelqError<MigrationErrorCode> {
  override name = 'MigrationError';
}
