// What an operator does to commands, from the CLI and the dashboard alike. Commands move while an operator looks and
// decides, so every action carries what was seen: the state of the commands, and for a group their number. A command
// that has moved on since is left alone, and a group that has grown is changed only up to the number that was agreed.
import type { CommandFilter, CommandState, Inspector, OperatorAction, QueueStatus } from '@keelq/core';

export const PENDING_STATES = ['ready', 'running', 'delayed', 'blocked', 'waiting'] as const;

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

export interface Chosen {
  readonly queue: string;
  readonly ids: readonly string[];
  readonly state?: CommandState;
}

export type ActionRequest = { readonly action: OperatorAction } & (Chosen | (Group & { readonly atMost?: number }));

/** Yields how many commands have changed so far. It takes one bounded step each time it is asked, and no more. */
export async function* runAction(inspector: Inspector, request: ActionRequest): AsyncGenerator<number> {
  const { action, queue } = request;
  if ('ids' in request) {
    yield await inspector.apply(action, queue, request.ids, { state: request.state });
    return;
  }
  const { name, group, tenant, atMost = Number.POSITIVE_INFINITY } = request;
  // Only delayed commands can be brought forward, and only their own list has them in due order.
  const from = action === 'run-now' ? 'delayed' : request.from;
  let changed = 0;
  let left = atMost;
  for await (const page of inspector.select(queue, from, { name, group, tenant })) {
    const ids = page.slice(0, left);
    left -= ids.length;
    changed += await inspector.apply(action, queue, ids, { state: from === 'pending' ? undefined : from, name });
    yield changed;
    if (left === 0) return;
  }
}

/** Yields the size of a group so far. Where storage keeps no count for the filter, that takes many bounded steps. */
export async function* countGroup(inspector: Inspector, { queue, from, ...filter }: Group): AsyncGenerator<number> {
  const { name, group, tenant } = filter;
  if ((name ?? group ?? tenant) === undefined) {
    yield countIn(await inspector.status(queue), from);
    return;
  }
  if (from === 'failed' && group !== undefined && tenant === undefined) {
    const listed = (await inspector.failureGroups(queue)).find((one) => one.name === name && one.group === group);
    if (listed) {
      yield listed.count;
      return;
    }
  }
  let count = 0;
  for await (const ids of inspector.select(queue, from, { name, group, tenant })) {
    count += ids.length;
    yield count;
  }
}

function countIn({ counts }: QueueStatus, from: Source): number {
  return from === 'pending' ? PENDING_STATES.reduce((sum, state) => sum + counts[state], 0) : counts[from];
}
