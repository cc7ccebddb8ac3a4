import {
  type LiveWorker,
  type QueueStatus,
  TENANTS_LISTED,
  type TenantOverview,
  type TenantStatus,
  withoutHandler,
} from '../storage/inspector.js';
import type { Entry } from './entry.js';
import type { Lease } from './lease.js';
import { NEVER, WHOLE_QUEUE } from './limiter.js';
import { endOf } from './lines.js';
import type { Queue } from './queue.js';

export function statusOf(queue: Queue): QueueStatus {
  const { states, ready, limiter, records } = queue.backlog;
  const now = queue.now();
  const workers = [...queue.leases.values()].map((lease) => workerOf(queue, lease));
  const oldest = Math.min(oldestUnpausedAt(queue), states.delayed.first?.rank ?? NEVER);
  return {
    queue: queue.name,
    now,
    paused: limiter.paused.has(WHOLE_QUEUE),
    pausedUntil: limiter.pausedUntil.get(WHOLE_QUEUE),
    counts: countsOf(queue),
    stalled: 0,
    pausedReady: [...limiter.pausedTenants].reduce((sum, tenant) => sum + (ready.byTenant.get(tenant)?.size ?? 0), 0),
    oldestReadyMs: oldest <= now ? now - oldest : undefined,
    workers,
    unhandled: withoutHandler(ready.namesSetAside, workers),
    limits: limiter.queueLimits,
    limitsOverridden: limiter.overrides.has(WHOLE_QUEUE),
    failureGroups: records.failureGroups.size,
  };
}

function oldestUnpausedAt({ backlog: { ready, limiter } }: Queue): number {
  for (const { command, readyAt } of ready.oldest.from()) {
    if (command.tenant === undefined || !limiter.isPaused(command.tenant)) return readyAt;
  }
  return NEVER;
}

function countsOf(queue: Queue): QueueStatus['counts'] {
  const { states } = queue.backlog;
  const due = states.delayed.countThrough(endOf(queue.now()));
  const prefetched = prefetchedOf(queue).length;
  return {
    ready: states.ready.size + due + prefetched,
    running: states.running.size - prefetched,
    delayed: states.delayed.size - due,
    blocked: states.blocked.size,
    waiting: states.waiting.size,
    failed: states.failed.size,
    completed: states.completed.size,
  };
}

function prefetchedOf({ leases }: Queue): Entry[] {
  return [...leases.values()].flatMap(({ claims, prefetched }) =>
    [...prefetched].flatMap((id) => claims.get(id)?.entry ?? []),
  );
}

function workerOf(queue: Queue, { options, startedAt, load }: Lease): LiveWorker {
  return { ...options.worker, ...load, startedAt, limits: options.limits.get(queue.name) };
}

function prefetchedByTenant(queue: Queue): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const { command } of prefetchedOf(queue)) counts.set(command.tenant, (counts.get(command.tenant) ?? 0) + 1);
  return counts;
}

export function tenantStatusOf(queue: Queue, tenant: string, allPrefetched = prefetchedByTenant(queue)): TenantStatus {
  const { ready, limiter } = queue.backlog;
  const own = ready.byTenant.get(tenant);
  const prefetched = allPrefetched.get(tenant) ?? 0;
  return {
    tenant,
    ready: (own?.size ?? 0) + prefetched,
    running: limiter.running(tenant) - prefetched,
    oldestReadyMs: own?.first && queue.now() - own.first.readyAt,
    paused: limiter.paused.has(tenant),
    pausedUntil: limiter.pausedUntil.get(tenant),
    limits: limiter.overrides.get(tenant),
  };
}

/** Looks at every tenant, which is quick enough for as many as fit in one process. */
export function tenantOverviewOf(queue: Queue): TenantOverview {
  const { ready, limiter } = queue.backlog;
  const prefetched = prefetchedByTenant(queue);
  const describe = (tenants: Iterable<string>): TenantStatus[] =>
    [...tenants].sort().map((tenant) => tenantStatusOf(queue, tenant, prefetched));
  const waiting = describe(ready.byTenant.keys());
  const ruled = new Set([...limiter.pausedTenants, ...limiter.overrides.keys()]);
  ruled.delete(WHOLE_QUEUE);
  return {
    total: waiting.length,
    mostWaiting: waiting.toSorted((a, b) => b.ready - a.ready).slice(0, TENANTS_LISTED),
    longestWait: waiting.toSorted((a, b) => (b.oldestReadyMs ?? 0) - (a.oldestReadyMs ?? 0)).slice(0, TENANTS_LISTED),
    withRules: describe(ruled).slice(0, TENANTS_LISTED),
  };
}
