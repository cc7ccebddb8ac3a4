import type { BusOptions, QueueRepository } from '@keelq/core';
import { checkKnown, invalidOption, isOutbox } from '@keelq/core/storage';
import { Hono } from 'hono';
import { watchDatabases } from '../operations/databases.js';
import { type Authorize, refusal } from './access.js';
import { createApp } from './app.js';
import type { ViewOptions } from './reads.js';

export type { Redact, RedactContext } from '../operations/redaction.js';
export type { Authorize } from './access.js';

/** With the bus's `fallback` or `outbox`, it also shows how many commands wait in those databases. */
export interface DashboardOptions extends ViewOptions, Pick<BusOptions, 'fallback' | 'outbox'> {
  readonly repository: QueueRepository;
  /** Asked about every request, the page's included. */
  readonly authorize: Authorize;
  /** Where the handler is mounted, such as `/admin/queues`. Not needed if your framework removes it from the URL. */
  readonly basePath?: string;
}

export type DashboardHandler = (request: Request) => Promise<Response>;

/** The dashboard as a fetch-style handler, to mount in your own app. */
export function createDashboard(options: DashboardOptions): DashboardHandler {
  checkKnown('createDashboard', options, [
    'repository',
    'fallback',
    'outbox',
    'authorize',
    'basePath',
    'readOnly',
    'redact',
  ]);
  const { repository, outbox, authorize, basePath = '', readOnly, redact } = options;
  if (!repository?.inspector) throw invalidOption('repository', 'a queue, such as the Redis one', typeof repository);
  if (typeof authorize !== 'function')
    throw invalidOption('authorize', 'a function that says whether a request may use the dashboard', authorize);
  if (redact !== undefined && typeof redact !== 'function') throw invalidOption('redact', 'a function', redact);
  if (outbox !== undefined && !isOutbox(outbox))
    throw invalidOption('outbox', 'a database such as the Postgres one', typeof outbox);
  if (typeof basePath !== 'string') throw invalidOption('basePath', 'a path', basePath);

  const base = basePath.trim().replace(/^\/*/, '/').replace(/\/+$/, '');
  const app = new Hono({ getPath: (request) => pathWithin(base, request) })
    .route(
      '/',
      createApp({ repository, databases: watchDatabases(options) }, { authorize, guarded: '*', readOnly, redact }),
    )
    .notFound(() => refusal(404, 'Not found. If the dashboard should be here, set basePath to where it is mounted'));
  return async (request) => app.fetch(request);
}

/** The request itself is left as it came, so that `authorize` sees the real URL and the framework's own fields. */
function pathWithin(base: string, request: Request): string {
  const { pathname } = new URL(request.url);
  const prefix = [base, encodeURI(base)].find((path) => `${pathname}/`.startsWith(`${path}/`)) ?? '';
  return pathname.slice(prefix.length) || '/';
}
