// Pausing and limiting a queue, or one tenant in it.
import type { Inspector, QueueLimits, TenantStatus } from '@keelq/core';
import { checkLimits, checkQueueLimits, misuse } from '@keelq/core/storage';

export interface Target {
  readonly queue: string;
  readonly tenant?: string;
}

/** A change to a misspelt name would create that queue, and leave the real one as it was. */
export function checkKnownQueues(named: readonly string[], known: readonly string[]): void {
  const stranger = named.find((queue) => !known.includes(queue));
  if (stranger !== undefined)
    throw misuse(`There is no queue "${stranger}", so nothing was changed. The queues are: ${known.join(', ')}`);
}

export function setPaused(inspector: Inspector, { queue, tenant }: Target, paused: boolean): Promise<void> {
  return tenant === undefined ? inspector.setPaused(queue, paused) : inspector.setTenantPaused(queue, tenant, paused);
}

/** Undefined undoes an operator's limits, so that the declared ones hold again. */
export function setLimits(inspector: Inspector, target: Target, limits: QueueLimits | undefined): Promise<void> {
  const { queue, tenant } = target;
  if (tenant === undefined) return inspector.setLimits(queue, limits && checkQueueLimits('limits', limits));
  return inspector.setTenantLimits(queue, tenant, limits && checkLimits('limits', limits));
}

export interface LimitsReport extends Target {
  /** Those in force. */
  readonly limits: QueueLimits | undefined;
  /** Whether they are an operator's. */
  readonly overridden: boolean;
}

export async function readLimits(inspector: Inspector, { queue, tenant }: Target): Promise<LimitsReport> {
  const { limits, limitsOverridden } = await inspector.status(queue);
  if (tenant === undefined) return { queue, limits, overridden: limitsOverridden };
  const { limits: own } = await inspector.tenant(queue, tenant);
  return { queue, tenant, limits: own ?? limits?.perTenant, overridden: own !== undefined };
}

export interface Tenants {
  /** Those with the most ready commands, the longest waits, a pause or limits of their own. Most ready first. */
  readonly tenants: readonly (TenantStatus & { readonly queue: string })[];
  /** How many tenants have ready commands, counted in each queue. */
  readonly total: number;
}

/** With `tenant`, that one alone, in each of the queues. */
export async function readTenants(inspector: Inspector, queues: readonly string[], tenant?: string): Promise<Tenants> {
  const readOne = async (queue: string): Promise<Tenants> => {
    if (tenant !== undefined) {
      const status = await inspector.tenant(queue, tenant);
      return { tenants: [{ ...status, queue }], total: Math.min(1, status.ready) };
    }
    const { total, mostWaiting, longestWait, withRules } = await inspector.tenants(queue);
    const distinct = new Map([...mostWaiting, ...longestWait, ...withRules].map((one) => [one.tenant, one]));
    return { tenants: [...distinct.values()].map((one) => ({ ...one, queue })), total };
  };
  const read = await Promise.all(queues.map(readOne));
  return {
    tenants: read
      .flatMap(({ tenants }) => tenants)
      .sort((a, b) => b.ready - a.ready || a.tenant.localeCompare(b.tenant)),
    total: read.reduce((sum, { total }) => sum + total, 0),
  };
}
