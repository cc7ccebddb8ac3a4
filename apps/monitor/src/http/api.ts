import { hasCode } from '@keelq/core/storage';
import { type Context, Hono } from 'hono';
import { withoutPasswords } from '../operations/shown-text.js';
import { refusal } from './access.js';
import { createReads, type Subject, type ViewOptions } from './reads.js';
import { sendJson } from './replies.js';
import { createWrites } from './writes.js';

/** Queues and ids travel in the query or the body: any text is a valid id, and `..` would not survive in a path. */
export function createApi(subject: Subject, options: ViewOptions): Hono {
  return new Hono()
    .onError(explain)
    .route('/', createReads(subject, options))
    .route('/', createWrites(subject.repository, options));
}

function explain(error: Error, c: Context): Response {
  if (hasCode(error, 'KEELQ_INVALID_OPTION')) return refusal(400, withoutPasswords(error.message));
  const { code } = error as { code?: unknown };
  return sendJson(c, { error: error.message, code }, error.name === 'StorageError' ? 503 : 500);
}
