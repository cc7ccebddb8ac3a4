// Storage's `oldestReadyMs` includes the commands of paused tenants. They wait because somebody asked for that, so
// they must neither read as "running behind" nor fire an alert, and they must not hide a real wait beside them. When
// the longest wait is a paused tenant's, the figure is worked out again from the other commands.
import type { Inspector, TenantStatus } from '@keelq/core';
import type { ShownStatus } from './condition.js';

/** Of the given queues, or of all. */
export async function statusesOf(inspector: Inspector, queues?: readonly string[]): Promise<ShownStatus[]> {
  return Promise.all((queues ?? (await inspector.queues())).map((queue) => statusOf(inspector, queue)));
}

function isPaused({ paused, pausedUntil }: TenantStatus): boolean {
  return paused || pausedUntil !== undefined;
}

export async function statusOf(inspector: Inspector, queue: string): Promise<ShownStatus> {
  const status = await inspector.status(queue);
  // A stalled command's wait is in no list, so storage's figure has to stand.
  if (status.oldestReadyMs === undefined || status.stalled > 0) return status;
  const { total, longestWait } = await inspector.tenants(queue);
  if (!longestWait[0] || !isPaused(longestWait[0])) return status;

  const pausedReady = longestWait.filter(isPaused).reduce((sum, { ready }) => sum + ready, 0);
  if (pausedReady >= status.counts.ready) return { ...status, pausedReady, oldestReadyMs: undefined };
  // If every listed tenant is paused, those beyond the list have waited no longer than its last one.
  const beyond = total > longestWait.length ? longestWait.at(-1) : undefined;
  const tenantsMs = (longestWait.find((tenant) => !isPaused(tenant)) ?? beyond)?.oldestReadyMs ?? 0;
  const othersMs = await waitWithoutTenant(inspector, status);
  return { ...status, pausedReady, oldestReadyMs: Math.min(status.oldestReadyMs, Math.max(tenantsMs, othersMs)) };
}

/** Within each priority, the list of ready commands starts with those that have no tenant. */
async function waitWithoutTenant(inspector: Inspector, { queue, now }: ShownStatus): Promise<number> {
  const { commands, cursor } = await inspector.list({ queue, state: 'ready' });
  // Urgent commands fill the page, and anything may wait behind them.
  if (cursor !== undefined && commands.every(({ priority }) => priority > 0)) return Number.POSITIVE_INFINITY;
  const own = commands.filter(({ tenant }) => tenant === undefined);
  return Math.max(0, ...own.map(({ createdAt, dueAt = 0 }) => now - Math.max(createdAt, dueAt)));
}
