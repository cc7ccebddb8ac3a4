// What an operator does to commands, from the CLI and the dashboard alike. Commands move while an operator looks and
// decides, so every action carries what was seen: the state of the commands, and for a group when it was counted and
// how large it was. A command that has moved on since is left alone, and so is one that has come since.

import type { CommandFilter, CommandState, Inspector, OperatorAction, QueueStatus } from '@keelq/core';
import { LIMITS } from '@keelq/core/storage';

/** The blocked come first, so that removing every pending command makes none of them ready on the way. */
const PENDING_STATES = ['blocked', 'ready', 'delayed', 'waiting', 'running'] as const;

export type Source = 'pending' | CommandState;

/** Where each action can take a group from. The first is the CLI's default. */
export const SOURCES: Record<OperatorAction, readonly [Source, ...Source[]]> = {
  retry: ['failed'],
  'run-now': ['delayed', 'pending'],
  cancel: ['pending', ...PENDING_STATES],
  delete: ['failed', 'completed', 'pending', ...PENDING_STATES],
};

export interface Group extends CommandFilter {
  readonly queue: string;
  readonly from: Source;
}

interface Chosen {
  readonly queue: string;
  readonly ids: readonly string[];
  readonly state?: CommandState;
}

/** What counting a group has found. Given to an action, it bounds what that may change. */
export interface Count {
  readonly count: number;
  /** When the counting began, on storage's clock. */
  readonly countedAt: number;
}

export type ActionRequest = { readonly action: OperatorAction } & (Chosen | (Group & Partial<Count>));

/** Yields how many commands have changed so far. It takes one bounded step each time it is asked, and no more. */
export async function* runAction(inspector: Inspector, request: ActionRequest): AsyncGenerator<number> {
  const { action, queue } = request;
  if ('ids' in request) {
    yield await inspector.apply(action, queue, request.ids, { state: request.state });
    return;
  }
  const { name, group, tenant, countedAt } = request;
  // Only delayed commands can be brought forward, and only their own list has them in due order.
  const from = action === 'run-now' ? 'delayed' : request.from;
  // A retry must go oldest first, which only `select` does. Later failures then lie beyond the count.
  const pages =
    countedAt === undefined || action === 'retry'
      ? inspector.select(queue, from, { name, group, tenant })
      : selectUpTo(inspector, { queue, from, name, group, tenant }, countedAt);
  let changed = 0;
  let left = request.count ?? Number.POSITIVE_INFINITY;
  for await (const page of pages) {
    const ids = page.slice(0, left);
    left -= ids.length;
    changed += await inspector.apply(action, queue, ids, { state: from === 'pending' ? undefined : from, name });
    yield changed;
    if (left === 0) return;
  }
}

/** The ids of a group, without the commands that were dispatched, failed or completed after a time. */
async function* selectUpTo(inspector: Inspector, { from, ...query }: Group, time: number): AsyncGenerator<string[]> {
  for (const state of from === 'pending' ? PENDING_STATES : [from]) {
    let cursor: string | undefined;
    do {
      const page = await inspector.list({ ...query, state, cursor, limit: LIMITS.batchCount });
      yield page.commands
        .filter((one) => (one.completedAt ?? one.failedAt ?? one.createdAt) <= time)
        .map(({ id }) => id);
      cursor = page.cursor;
    } while (cursor !== undefined);
  }
}

/** Yields the size of a group so far. Where storage keeps no count for the filter, that takes many bounded steps. */
export async function* countGroup(
  inspector: Inspector,
  { queue, from, name, group, tenant }: Group,
): AsyncGenerator<Count> {
  const status = await inspector.status(queue);
  const countedAt = status.now;
  const isFailureGroup = from === 'failed' && group !== undefined && tenant === undefined;
  const groups = isFailureGroup ? await inspector.failureGroups(queue) : [];
  const listed = groups.find((one) => one.name === name && one.group === group);
  const known = (name ?? group ?? tenant) === undefined ? countIn(status, from) : listed?.count;
  let count = known ?? 0;
  yield { count, countedAt };
  if (known !== undefined) return;
  for await (const ids of inspector.select(queue, from, { name, group, tenant })) {
    count += ids.length;
    yield { count, countedAt };
  }
}

function countIn({ counts }: QueueStatus, from: Source): number {
  return from === 'pending' ? PENDING_STATES.reduce((sum, state) => sum + counts[state], 0) : counts[from];
}
