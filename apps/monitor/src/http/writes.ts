import type { QueueLimits, QueueRepository } from '@keelq/core';
import { checkId, checkKnown, checkQueue, invalidOption } from '@keelq/core/storage';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { runAction } from '../operations/actions.js';
import { checkKnownQueues, setLimits, setPaused, type Target } from '../operations/controls.js';
import { within } from '../operations/deadline.js';
import { redactErrors } from '../operations/redaction.js';
import { changeSchedule, SCHEDULE_ACTIONS } from '../operations/schedules.js';
import { isSameOrigin, refusal } from './access.js';
import type { ViewOptions } from './reads.js';
import { sendSteps } from './replies.js';
import { checkAction, checkOneOf, checkTarget } from './requests.js';

const READ_MS = 3000;
const BODY_BYTES = 1024 * 1024;

export function createWrites(repository: QueueRepository, { readOnly, redact }: ViewOptions): Hono {
  const inspector = redactErrors(repository.inspector, redact);
  const known = async (target: Target): Promise<Target> => {
    checkKnownQueues([target.queue], await within(READ_MS, inspector.queues()));
    return target;
  };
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
      const target = checkTarget(body, 'paused');
      if (typeof body.paused !== 'boolean') throw invalidOption('paused', 'true or false', body.paused);
      await setPaused(inspector, await known(target), body.paused);
      return c.json(body);
    })
    .post('/limits', async (c) => {
      const body = await bodyOf(c);
      const target = checkTarget(body, 'limits');
      if (typeof body.limits !== 'object') throw invalidOption('limits', 'an object, or null to undo', body.limits);
      await setLimits(inspector, await known(target), (body.limits as QueueLimits | null) ?? undefined);
      return c.json(body);
    })
    .post('/schedules', async (c) => {
      const body = await bodyOf(c);
      checkKnown('The request', body, ['action', 'queue', 'name']);
      const action = checkOneOf('action', body.action, SCHEDULE_ACTIONS);
      return c.json(await changeSchedule(repository, action, checkId('name', body.name), checkQueue(body.queue)));
    })
    .post('/actions', async (c) => {
      const request = checkAction(await bodyOf(c));
      return sendSteps(
        c,
        { changed: 0 },
        () => runAction(inspector, request),
        (changed) => ({ changed }),
      );
    });
}

async function bodyOf(c: Context): Promise<Record<string, unknown>> {
  const body: unknown = await c.req.json().catch(() => c.req.text());
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body as Record<string, unknown>;
  throw invalidOption('The body', 'a JSON object', body);
}
