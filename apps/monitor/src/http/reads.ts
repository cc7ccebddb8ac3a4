import { COMMAND_STATES, type CommandSummary, type QueueRepository } from '@keelq/core';
import { checkId, checkQueue, DEFAULT_QUEUE } from '@keelq/core/storage';
import { type Context, Hono } from 'hono';
import { countGroup } from '../operations/actions.js';
import { readTenants } from '../operations/controls.js';
import type { Databases } from '../operations/databases.js';
import { shared, within } from '../operations/deadline.js';
import { followEvents } from '../operations/events.js';
import { findEverywhere } from '../operations/lookup.js';
import { readNames, searchNames } from '../operations/names.js';
import { readActivity, readFailures } from '../operations/overview.js';
import { type Redact, redactCommand, redactErrors, redactEvents } from '../operations/redaction.js';
import { listSchedules } from '../operations/schedules.js';
import { statusesOf } from '../operations/statuses.js';
import { readSteps } from '../operations/steps.js';
import { refusal } from './access.js';
import { describeCommand } from './detail.js';
import { sendJson, sendSteps } from './replies.js';
import { checkFilter, checkGroup, checkOneOf } from './requests.js';
import type { EventsLine, QueuesReply, SearchReply } from './wire.js';

const READ_MS = 3000;
/** A payload of 16 MiB may have a long way to come. */
const FIND_MS = 15_000;

/** What the dashboard shows. */
export interface Subject {
  readonly repository: QueueRepository;
  readonly databases: Databases;
}

export interface ViewOptions {
  /** Refuses every change. Default false. */
  readonly readOnly?: boolean;
  readonly redact?: Redact;
}

export function createReads({ repository, databases }: Subject, { readOnly = false, redact }: ViewOptions): Hono {
  const inspector = redactErrors(repository.inspector, redact);
  const statuses = shared(() => statusesOf(inspector));
  const scopeOf = async (c: Context): Promise<string[]> =>
    c.req.query('queue') === undefined ? inspector.queues() : [queueOf(c)];
  /** A route that reads the chosen queue, or all of them. */
  const view = (read: (queues: string[], c: Context) => Promise<unknown>) => async (c: Context) =>
    sendJson(
      c,
      await within(
        READ_MS,
        scopeOf(c).then((queues) => read(queues, c)),
      ),
    );

  const activity = async (queues: string[]): Promise<unknown> => {
    const read = await readActivity(inspector, queues);
    return { ...read, latestFailures: read.latestFailures.map(withoutStack) };
  };
  return new Hono()
    .get('/queues', async (c) =>
      sendJson(c, { readOnly, queues: await within(READ_MS, statuses()) } satisfies QueuesReply),
    )
    .get('/databases', async (c) => sendJson(c, { databases: await databases.read() }))
    .get('/activity', view(activity))
    .get(
      '/failures',
      view((queues) => readFailures(inspector, queues)),
    )
    .get(
      '/names',
      view(async (queues) => ({ names: await readNames(inspector, queues) })),
    )
    .get(
      '/tenants',
      view((queues, c) => readTenants(inspector, queues, optionalId(c, 'tenant'))),
    )
    .get('/schedules', async (c) => {
      const { queue, name, cursor } = c.req.query();
      return sendJson(c, await within(READ_MS, listSchedules(repository, { queue, name, cursor })));
    })
    .get('/commands', async (c) => {
      const { state, cursor, ...filter } = c.req.query();
      const query = {
        ...checkFilter(filter),
        queue: queueOf(c),
        state: checkOneOf('state', state, COMMAND_STATES),
        cursor,
      };
      const page = await within(READ_MS, inspector.list(query));
      return sendJson(c, { ...page, commands: page.commands.map(withoutStack) });
    })
    .get('/command', async (c) => {
      const command = await within(FIND_MS, inspector.find(queueOf(c), checkId('id', c.req.query('id'))));
      if (!command) return refusal(404, 'No command has this id');
      const steps = await within(FIND_MS, readSteps(repository, command));
      return sendJson(c, describeCommand(await redactCommand(command, steps, redact)));
    })
    .get('/search', async (c) => {
      const id = checkId('q', c.req.query('q'));
      const find = inspector.queues().then((queues) => findEverywhere(inspector, queues, id, { content: false }));
      const found = (await within(READ_MS, find)).map(({ id, queue, name, state }) => ({ id, queue, name, state }));
      return sendJson(c, { found } satisfies SearchReply);
    })
    .get('/search/names', (c) => {
      const text = checkId('q', c.req.query('q')?.trim());
      return sendSteps(
        c,
        { matches: [], cut: false, searched: 0, total: 0 },
        () => searchNames(inspector, text),
        (line) => line,
      );
    })
    .get('/count', (c) => {
      const group = checkGroup(c.req.query());
      return sendSteps(
        c,
        { count: 0, countedAt: 0 },
        () => countGroup(inspector, group),
        (line) => line,
      );
    })
    .get('/events', async (c) => {
      const queues = await within(READ_MS, scopeOf(c));
      return sendSteps(
        c,
        { events: [], missed: 0 },
        (gone) => redactEvents(followEvents(repository, queues, gone), redact),
        (line): EventsLine => line,
      );
    });
}

function queueOf(c: Context): string {
  return checkQueue(c.req.query('queue') ?? DEFAULT_QUEUE);
}

function optionalId(c: Context, field: string): string | undefined {
  const text = c.req.query(field);
  return text === undefined ? undefined : checkId(field, text);
}

function withoutStack(command: CommandSummary): CommandSummary {
  return { ...command, error: command.error && { ...command.error, stack: undefined } };
}
