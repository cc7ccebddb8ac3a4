import { StorageError } from '@keelq/core';
import { messageOf, type StorageErrorCode } from '@keelq/core/storage';
import { mayHaveRun } from '@keelq/resilient-client/bare';
import { CONSTANTS } from '../format/constants.js';

const REFUSALS = /\b(WRONGPASS|NOAUTH|NOPERM|WRONGTYPE|CROSSSLOT|MISCONF|NOREPLICAS)\b|^ERR\b/;
/** Node's codes for a certificate that cannot be verified, or that is for another name. */
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_ALTNAME_INVALID/;

/** Names the cause in a way an operator can act on, and says whether the call may have had an effect. */
export function toStorageError(error: unknown): StorageError {
  if (error instanceof StorageError) return error;
  const [code, message] = explain(error);
  return new StorageError(code, message, { cause: error, outcome: mayHaveRun(error) ? 'unknown' : 'not-stored' });
}

export function rethrow(error: unknown): never {
  throw toStorageError(error);
}

function explain(error: unknown): [StorageErrorCode, string] {
  for (let link = error; link instanceof Error; link = link.cause) {
    const format = /KEELQ_FORMAT (\S+)/.exec(link.message);
    if (format) {
      const found = `Redis holds keelq's format ${format[1]}, and this version reads format ${CONSTANTS.FORMAT}`;
      return ['KEELQ_NEWER_FORMAT', `${found}. Upgrade keelq`];
    }
    if (/\bOOM command\b/.test(link.message)) {
      return ['KEELQ_STORAGE_FULL', 'Redis is over its maxmemory. Let the workers drain it, or give it more memory'];
    }
    if (UNTRUSTED.test(`${(link as NodeJS.ErrnoException).code}`)) {
      const remedy =
        'Give its authority as tls.ca (--tls-ca) and its name as tls.servername (--tls-servername), or, as Heroku ' +
        'requires, accept any with tls.rejectUnauthorized: false (--tls-insecure)';
      return ['KEELQ_UNAVAILABLE', `Redis has a certificate that is not trusted: ${link.message}. ${remedy}`];
    }
    if (REFUSALS.test(link.message)) return ['KEELQ_STORAGE_REFUSED', `Redis refused: ${link.message}`];
  }
  return ['KEELQ_UNAVAILABLE', `Redis is unavailable: ${messageOf(error)}`];
}

export function closedError(): StorageError {
  return new StorageError('KEELQ_CLOSED', 'The repository is closed');
}
