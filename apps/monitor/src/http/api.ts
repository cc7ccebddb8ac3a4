import { COMMAND_STATES, type Inspector } from '@keelq/core';
import { checkId, checkKnown, checkQueue, DEFAULT_QUEUE, hasCode, invalidOption } from '@keelq/core/storage';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { stream } from 'hono/streaming';
import { listSchedules } from '../operations/schedules.js';
import { statusesOf } from '../operations/statuses.js';
import { isSameOrigin, refusal } from './access.js';
import { checkAction, checkOneOf, runAction } from './actions.js';
import { shared, within } from './deadline.js';
import { describeCommand, type Redact } from './detail.js';
import { search } from './search.js';
import { readActivity, readFailures, withoutStack } from './views.js';
import type { QueuesReply } from './wire.js';

const READ_MS = 3000;
/** A payload of 16 MiB may have a long way to come. */
const FIND_MS = 15_000;
const BODY_BYTES = 1024 * 1024;

export interface ViewOptions {
  /** Refuses every change. Default false. */
  readonly readOnly?: boolean;
  readonly redact?: Redact;
}

/** Queues and ids travel in the query or the body: any text is a valid id, and `..` would not survive in a path. */
export function createApi(inspector: Inspector, options: ViewOptions): Hono {
  return new Hono().onError(explain).route('/', reads(inspector, options)).route('/', writes(inspector, options));
}

function reads(inspector: Inspector, { readOnly = false, redact }: ViewOptions): Hono {
  const statuses = shared(() => statusesOf(inspector));
  return new Hono()
    .get('/queues', async (c) => {
      const queues = await within(READ_MS, statuses());
      return c.json({ readOnly, queues, schedules: listSchedules(queues) } satisfies QueuesReply);
    })
    .get('/activity', async (c) => c.json(await within(READ_MS, readActivity(inspector, queueOf(c)))))
    .get('/failures', async (c) => c.json(await within(READ_MS, readFailures(inspector, queueOf(c)))))
    .get('/search', async (c) => {
      const { q, ...near } = c.req.query();
      return c.json(await within(FIND_MS, search(inspector, checkId('q', q?.trim()), near)));
    })
    .get('/commands', async (c) => {
      const { name, group, cursor } = c.req.query();
      const state = checkOneOf('state', c.req.query('state'), COMMAND_STATES);
      const query = { queue: queueOf(c) ?? DEFAULT_QUEUE, state, name, group, cursor };
      const page = await within(READ_MS, inspector.list(query));
      return c.json({ ...page, commands: page.commands.map(withoutStack) });
    })
    .get('/command', async (c) => {
      const id = checkId('id', c.req.query('id'));
      const command = await within(FIND_MS, inspector.find(queueOf(c) ?? DEFAULT_QUEUE, id));
      return command ? c.json(await describeCommand(command, redact)) : refusal(404, 'No command has this id');
    });
}

function writes(inspector: Inspector, { readOnly }: ViewOptions): Hono {
  return new Hono()
    .post('*', async (c, next) => {
      if (readOnly) return refusal(403, 'This dashboard is read-only');
      if (!isSameOrigin(c.req.raw)) return refusal(403, "Changes are taken only from the dashboard's own origin");
      // No form can send this type, and another site's script cannot without asking first.
      if (!/^application\/json\s*(;|$)/i.test(c.req.header('content-type') ?? ''))
        return refusal(415, 'Content-Type must be application/json');
      return next();
    })
    .post('*', bodyLimit({ maxSize: BODY_BYTES, onError: () => refusal(413, 'The body is larger than 1 MiB') }))
    .post('/paused', async (c) => {
      const body = await bodyOf(c);
      checkKnown('The request', body, ['queue', 'paused']);
      if (typeof body.paused !== 'boolean') throw invalidOption('paused', 'true or false', body.paused);
      // A misspelt name would create that queue, and leave the real one running.
      const queue = checkOneOf('queue', body.queue, await within(READ_MS, inspector.queues()));
      await inspector.setPaused(queue, body.paused);
      return c.json(body);
    })
    .post('/actions', async (c) => {
      const request = checkAction(await bodyOf(c));
      c.header('Content-Type', 'application/x-ndjson');
      c.header('X-Accel-Buffering', 'no');
      return stream(c, async (lines) => {
        for await (const progress of runAction(inspector, request)) {
          await lines.writeln(JSON.stringify(progress));
          if (lines.aborted || c.req.raw.signal.aborted) return;
        }
      });
    });
}

function queueOf(c: Context): string | undefined {
  const queue = c.req.query('queue');
  return queue === undefined ? undefined : checkQueue(queue);
}

async function bodyOf(c: Context): Promise<Record<string, unknown>> {
  const body: unknown = await c.req.json().catch(() => c.req.text());
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body as Record<string, unknown>;
  throw invalidOption('The body', 'a JSON object', body);
}

function explain(error: Error, c: Context): Response {
  if (hasCode(error, 'KEELQ_INVALID_OPTION')) return refusal(400, error.message);
  const { code } = error as { code?: unknown };
  return c.json({ error: error.message, code }, error.name === 'StorageError' ? 503 : 500);
}
