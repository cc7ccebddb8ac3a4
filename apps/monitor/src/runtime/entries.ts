import type { BusEvent, OutcomeEvent } from '@keelq/core';
import { hasCode, messageOf, toStoredError } from '@keelq/core/storage';
import { plural } from '../cli/terminal/text.js';
import { withoutPasswords } from '../operations/shown-text.js';
import type { LogEntry } from './log.js';

const LEVELS = {
  succeeded: 'info',
  deferred: 'info',
  suspended: 'info',
  released: 'info',
  discarded: 'warn',
  unhandled: 'warn',
  retrying: 'warn',
  failed: 'error',
} as const;

function describeError(thrown: unknown): NonNullable<LogEntry['error']> {
  const { name, message, code, stack } = toStoredError(thrown);
  return { name, message: withoutPasswords(message), code, stack: stack && withoutPasswords(stack) };
}

export function outcomeEntry(event: OutcomeEvent): LogEntry {
  const { type: outcome, id, name, queue, attempt } = event;
  return {
    level: LEVELS[outcome],
    event: 'outcome',
    id,
    name,
    queue,
    outcome,
    attempt,
    durationMs: Math.round(event.durationMs * 1000) / 1000,
    delayMs: 'delayMs' in event ? event.delayMs : undefined,
    error: 'error' in event ? describeError(event.error) : undefined,
    msg: `${name} ${outcome}`,
  };
}

/** Undefined for an event that is not worth a line, or that core also reports as a warning. */
export function incidentEntry(incident: Exclude<BusEvent, OutcomeEvent>): LogEntry | undefined {
  const event = incident.type;
  switch (event) {
    case 'storage-down':
      return { level: 'error', event, msg: `Redis is down, and work resumes when it is back: ${reasonOf(incident)}` };
    case 'storage-up':
      return { level: 'info', event, msg: 'Redis is back' };
    case 'replayed':
      return {
        level: 'info',
        event,
        count: incident.count,
        msg: `Replayed ${plural(incident.count, 'parked command')}`,
      };
    case 'relay-failed':
      return {
        level: 'error',
        event,
        queue: incident.queue,
        msg: `The outbox will be tried again: ${reasonOf(incident)}`,
      };
    case 'schedule-failed':
      return { level: 'error', event, msg: `Schedule "${incident.schedule}" will try again: ${reasonOf(incident)}` };
    default:
      return undefined;
  }
}

export function leftoverEntry({ id, name }: { id: string; name: string }, thrown: unknown): LogEntry {
  const error = describeError(thrown);
  const msg = `Work that ${name} ${id} left running has failed: ${error.message}`;
  return { level: 'error', event: 'leftover', id, name, error, msg };
}

export function warningEntry({ message, code }: Error & { code?: string }): LogEntry {
  return { level: 'warn', event: 'warning', code, msg: withoutPasswords(message) };
}

function reasonOf({ error }: { error: unknown }): string {
  // The outer errors of an outage speak of calls with unknown outcomes, which the worker settles by itself.
  let innermost = error;
  if (hasCode(error, 'KEELQ_UNAVAILABLE')) {
    while (innermost instanceof Error && innermost.cause instanceof Error && innermost.cause.message)
      innermost = innermost.cause;
  }
  return withoutPasswords(messageOf(innermost));
}
