import { StorageError } from '@keelq/core';
import { messageOf } from '@keelq/core/storage';
import { FORMAT_VERSION, type TableNames } from './schema.js';

/** Postgres's error codes, and the classes that their first characters name. */
const CODES = { noTable: '42P01', noSchema: '3F000', checkFailed: '23514', diskFull: '53100' };
const UNAVAILABLE = /^(08|53|57)/;
const INVALID_URL =
  'The Postgres URL is not valid. If its password has a "/", "?" or "#", escape it as encodeURIComponent does';

/** The places where the drivers and ORMs keep the server's own error. */
interface LibraryError {
  readonly code?: unknown;
  readonly severity?: unknown;
  readonly message?: string;
  readonly cause?: LibraryError;
  readonly originalCode?: unknown;
  readonly originalMessage?: string;
  readonly meta?: { readonly driverAdapterError?: LibraryError };
}

/** An ORM's own message may quote the statement's values, and so a payload. Only the innermost is repeated. */
function innermost(error: LibraryError): LibraryError {
  const inner = error.meta?.driverAdapterError ?? error.cause;
  return typeof inner === 'object' && inner !== null ? innermost(inner) : error;
}

export function toStorageError(cause: unknown, table: TableNames): StorageError {
  if (cause instanceof StorageError) return cause;
  const error = innermost(Object(cause));
  // Node's own errors have a code too, but no severity.
  const code = String(error.originalCode ?? (error.severity ? error.code : ''));
  const reason = error.originalMessage || error.message || String(error.code ?? messageOf(cause));
  if (code === CODES.noTable || code === CODES.noSchema) {
    const remedy = "Call the repository's setUp() once, or run the SQL from setUpSql() in a migration";
    return new StorageError('KEELQ_STORAGE_REFUSED', `Table ${table.label} is not set up (${reason}). ${remedy}`, {
      cause,
    });
  }
  if (code === CODES.checkFailed && reason.includes('keelq_format')) return newerFormatError(table, 'a later one');
  if (error.code === 'ERR_INVALID_URL') return new StorageError('KEELQ_STORAGE_REFUSED', INVALID_URL, { cause });
  const message = `Table ${table.label} cannot be used: ${reason}`;
  if (code === CODES.diskFull) return new StorageError('KEELQ_STORAGE_FULL', message, { cause });
  if (code !== '' && !UNAVAILABLE.test(code)) return new StorageError('KEELQ_STORAGE_REFUSED', message, { cause });
  // A connection may end after the statement has taken effect.
  const outcome = error.code === 'ECONNREFUSED' ? 'not-stored' : 'unknown';
  return new StorageError('KEELQ_UNAVAILABLE', message, { cause, outcome });
}

export function newerFormatError({ label }: TableNames, version: number | string): StorageError {
  const found = `This @keelq/postgres-repo knows format version ${FORMAT_VERSION}, and table ${label} has ${version}`;
  return new StorageError('KEELQ_NEWER_FORMAT', `${found}. Upgrade the package`);
}
