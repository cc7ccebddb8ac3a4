import { decodePayload } from '../codec/payload.js';
import type { Metadata } from '../storage/five-methods.js';
import {
  type CommandDetail,
  checkAction,
  FAILURE_GROUPS_LISTED,
  type FailureGroup,
  type Inspector,
  type OperatorAction,
  type QueueStatus,
  withoutHandler,
} from '../storage/inspector.js';
import type { Entry } from './backlog.js';
import { list, select, summaryOf } from './listing.js';
import { ACTIONS } from './overrides.js';
import type { Queue } from './queue.js';
import type { Queues } from './queues.js';

export function createInspector(queues: Queues): Inspector {
  return {
    queues: async () => queues.all().map(({ name }) => name),
    status: async (name) => statusOf(queues.get(name)),
    history: async (name) => queues.get(name).history,
    failureGroups: async (name) => largestGroups(queues.get(name)),
    list: async (query) => list(queues.get(query.queue), query),
    async find(name, id) {
      const queue = queues.get(name);
      const entry = queue.backlog.entries.get(id);
      return entry && detailOf(queue, entry);
    },
    async *select(name, from, filter = {}) {
      yield* select(queues.get(name), from, filter);
    },
    apply: async (action, name, ids) => apply(queues.get(name), action, ids),
    async setPaused(name, paused) {
      const queue = queues.use(name);
      queue.paused = paused;
      queue.changed();
    },
    async releaseWorker(workerId) {
      for (const queue of queues.all()) {
        for (const lease of [...queue.leases.values()].filter(({ options }) => options.worker.id === workerId)) {
          queue.endLease(lease, true);
          lease.options.onLost(lease.id);
        }
      }
    },
  };
}

function statusOf(queue: Queue): QueueStatus {
  const { states, dueCount, oldestReadyAt } = queue.backlog;
  const now = queue.now();
  const workers = [...queue.leases.values()].map(({ options, startedAt, running, limits }) => ({
    ...options.worker,
    startedAt,
    running,
    limits,
  }));
  return {
    queue: queue.name,
    now,
    paused: queue.paused,
    counts: {
      ready: states.ready.size + dueCount,
      running: states.running.size,
      delayed: states.delayed.size - dueCount,
      blocked: states.blocked.size,
      failed: states.failed.size,
    },
    oldestReadyMs: oldestReadyAt === undefined ? undefined : now - oldestReadyAt,
    workers,
    unhandled: withoutHandler(queue.unhandled.keys(), workers),
  };
}

function largestGroups(queue: Queue): FailureGroup[] {
  return [...queue.backlog.failureGroups.values()].sort((a, b) => b.count - a.count).slice(0, FAILURE_GROUPS_LISTED);
}

function apply(queue: Queue, action: OperatorAction, ids: readonly string[]): number {
  checkAction(action, ids);
  const changed = ids.filter((id) => {
    const entry = queue.backlog.entries.get(id);
    return entry !== undefined && ACTIONS[action](queue, entry);
  });
  queue.changed();
  return changed.length;
}

function detailOf(queue: Queue, entry: Entry): CommandDetail {
  const { name, payload, metadata, original } = entry.command;
  return {
    ...summaryOf(queue, entry),
    payload: name === '' ? undefined : decodePayload(payload),
    metadata: metadata === undefined ? undefined : (decodePayload(metadata) as Metadata),
    progress: entry.progress === undefined ? undefined : decodePayload(entry.progress),
    worker: entry.holder?.options.worker.id,
    bytes: original === undefined ? undefined : Buffer.from(original, 'base64'),
  };
}
