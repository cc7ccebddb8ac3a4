// Checks what a request asks for. It is strict, because a misspelt filter would otherwise select everything.
import { COMMAND_STATES, type CommandFilter, type OperatorAction } from '@keelq/core';
import { checkId, checkInteger, checkKnown, checkQueue, invalidOption, LIMITS } from '@keelq/core/storage';
import { type ActionRequest, type Group, SOURCES, type Source } from '../operations/actions.js';
import type { Target } from '../operations/controls.js';

type Fields = Readonly<Record<string, unknown>>;

const GROUP_FIELDS = ['queue', 'from', 'name', 'group', 'tenant'];

export function checkAction(body: Fields): ActionRequest {
  const { action: given, count, countedAt, ...rest } = body;
  const action = checkOneOf('action', given, Object.keys(SOURCES) as OperatorAction[]);
  if (!('ids' in body)) {
    const bounds = { count: checkBound('count', count), countedAt: checkBound('countedAt', countedAt) };
    return { ...checkGroup(rest, SOURCES[action]), ...bounds, action };
  }
  checkKnown('An action on ids', body, ['action', 'queue', 'ids', 'state']);
  if (!Array.isArray(body.ids) || body.ids.length > LIMITS.batchCount)
    throw invalidOption('ids', `a list of at most ${LIMITS.batchCount} ids`, body.ids);
  const state = body.state === undefined ? undefined : checkOneOf('state', body.state, COMMAND_STATES);
  return { action, queue: checkQueue(body.queue), ids: body.ids.map((id) => checkId('Each id', id)), state };
}

export function checkGroup(fields: Fields, sources: readonly Source[] = SOURCES.delete): Group {
  checkKnown('A group', fields, GROUP_FIELDS);
  return { queue: checkQueue(fields.queue), from: checkOneOf('from', fields.from, sources), ...checkFilter(fields) };
}

export function checkFilter({ name, group, tenant }: Fields): CommandFilter {
  return { name: checkText('name', name), group: checkText('group', group), tenant: checkText('tenant', tenant) };
}

/** `setting` is the one other field that the request has. */
export function checkTarget(body: Fields, setting: string): Target {
  checkKnown('The request', body, ['queue', 'tenant', setting]);
  return {
    queue: checkQueue(body.queue),
    tenant: body.tenant === undefined ? undefined : checkId('tenant', body.tenant),
  };
}

export function checkOneOf<T extends string>(option: string, value: unknown, allowed: readonly T[]): T {
  if (allowed.includes(value as T)) return value as T;
  throw invalidOption(option, allowed.map((word) => `'${word}'`).join(' or '), value);
}

function checkText(option: string, value: unknown): string | undefined {
  if (value === undefined || typeof value === 'string') return value;
  throw invalidOption(option, 'text', value);
}

function checkBound(option: string, value: unknown): number | undefined {
  return value === undefined ? undefined : checkInteger(option, value, 0, Number.MAX_SAFE_INTEGER);
}
