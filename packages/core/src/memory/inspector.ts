import { decodePayload } from '../codec/payload.js';
import { checkName } from '../limits.js';
import type { Metadata } from '../storage/five-methods.js';
import {
  type CommandDetail,
  checkAction,
  type Expectation,
  FAILURE_GROUPS_LISTED,
  type FailureGroup,
  type FindOptions,
  type Inspector,
  type OperatorAction,
} from '../storage/inspector.js';
import { checkLimits, checkQueueLimits, type QueueLimits } from '../storage/queue-limits.js';
import type { Entry } from './entry.js';
import { WHOLE_QUEUE } from './limiter.js';
import { list, select, summaryOf } from './listing.js';
import { ACTIONS } from './overrides.js';
import type { Queue } from './queue.js';
import type { Queues } from './queues.js';
import { statusOf, tenantOverviewOf, tenantStatusOf } from './status.js';

export function createInspector(queues: Queues): Inspector {
  function at<Result>(name: string, act: (queue: Queue) => Result): Result {
    const queue = queues.get(name);
    return queue.atOneMoment(() => act(queue));
  }

  return {
    queues: async () => queues.all().map(({ name }) => name),
    status: async (name) => at(name, statusOf),
    history: async (name) => queues.get(name).statistics.history,
    activity: async (name) => queues.get(name).statistics.activity,
    failureGroups: async (name) => at(name, largestGroups),
    tenants: async (name) => at(name, tenantOverviewOf),
    tenant: async (name, tenant) => tenantStatusOf(queues.get(name), checkName('tenant', tenant)),
    list: async (query) => at(query.queue, (queue) => list(queue, query)),
    find: async (name, id, options = {}) => at(name, (queue) => find(queue, id, options)),
    async *select(name, from, filter = {}) {
      yield* select(queues.get(name), from, filter);
    },
    apply: async (action, name, ids, expected = {}) => at(name, (queue) => apply(queue, action, ids, expected)),
    setPaused: async (name, paused) => setPaused(queues.use(name), WHOLE_QUEUE, paused),
    setTenantPaused: async (name, tenant, paused) => setPaused(queues.use(name), checkName('tenant', tenant), paused),
    async setLimits(name, limits) {
      if (limits !== undefined) checkQueueLimits('limits', limits);
      setLimits(queues.use(name), WHOLE_QUEUE, limits);
    },
    async setTenantLimits(name, tenant, limits) {
      if (limits !== undefined) checkLimits('limits', limits);
      setLimits(queues.use(name), checkName('tenant', tenant), limits);
    },
    async releaseWorker(workerId) {
      for (const queue of queues.all()) {
        for (const lease of [...queue.leases.values()].filter((each) => each.workerId === workerId)) {
          queue.endLease(lease, 'lost');
          lease.wake();
        }
      }
    },
  };
}

function largestGroups({ backlog: { records } }: Queue): FailureGroup[] {
  return [...records.failureGroups.values()].sort((a, b) => b.count - a.count).slice(0, FAILURE_GROUPS_LISTED);
}

function apply(queue: Queue, action: OperatorAction, ids: readonly string[], expected: Expectation): number {
  checkAction(action, ids, expected);
  const { backlog } = queue;
  const isExpected = (entry: Entry): boolean =>
    (expected.state ?? backlog.stateOf(entry)) === backlog.stateOf(entry) &&
    (expected.name ?? entry.command.name) === entry.command.name;
  const entries = [...new Set(ids)].flatMap((id) => backlog.entries.get(id) ?? []).filter(isExpected);
  // The blocked go first, or removing the command ahead of one would make it ready.
  entries.sort((a, b) => Number(b.state === 'blocked') - Number(a.state === 'blocked'));
  // A command may have gone with an earlier one of the list, as a child does with its parent.
  return entries.filter((entry) => backlog.entries.get(entry.id) === entry && ACTIONS[action](queue, entry)).length;
}

function setPaused(queue: Queue, scope: string, paused: boolean): void {
  const { limiter, ready } = queue.backlog;
  if (paused) limiter.paused.add(scope);
  else {
    limiter.paused.delete(scope);
    limiter.pausedUntil.delete(scope);
    ready.reopen(scope);
  }
  queue.changed();
}

function setLimits(queue: Queue, scope: string, limits: QueueLimits | undefined): void {
  const { limiter, ready } = queue.backlog;
  if (limits) limiter.overrides.set(scope, structuredClone(limits));
  else limiter.overrides.delete(scope);
  if (scope === WHOLE_QUEUE) queue.limitsChanged();
  ready.reopen(scope);
  queue.changed();
}

function find(
  queue: Queue,
  id: string,
  { content = true, decode = decodePayload }: FindOptions,
): CommandDetail | undefined {
  const entry = queue.backlog.entries.get(id);
  if (!entry) return undefined;
  const { command, claim, ending, logs = [], runs = [], state, journal } = entry;
  const { name, payload, metadata, original } = command;
  const hasContent = content && state !== 'completed';
  const parent = state === 'completed' ? undefined : entry.parent;
  return {
    ...summaryOf(queue, entry),
    payload: hasContent && name !== '' ? decodePayload(payload) : undefined,
    metadata: hasContent && metadata !== undefined ? (decodePayload(metadata) as Metadata) : undefined,
    progress: claim?.progress === undefined ? undefined : decode(claim.progress),
    result: ending?.result === undefined ? undefined : decode(ending.result),
    logs,
    runs,
    parent: parent && { queue: parent.queue, id: parent.id },
    debounceKey: entry.state === 'completed' ? undefined : entry.command.debounce?.key,
    journaled: journal !== undefined,
    worker: queue.backlog.stateOf(entry) === 'running' ? claim?.holder.workerId : undefined,
    bytes: hasContent && original !== undefined ? Buffer.from(original, 'base64') : undefined,
  };
}
