import type { LiveWorker, QueueStatus, TenantOverview, TenantStatus } from '@keelq/core';
import { withoutHandler } from '@keelq/core/storage';
import { Script } from '../lua/script.js';
import { pairsOf } from '../transport/scan.js';
import type { ScriptClient } from '../transport/script-client.js';

const STATUS = new Script('status');
const READ_WORKERS = new Script('readWorkers');
const READ_TENANTS = new Script('readTenants');

type WorkerEntry = Omit<LiveWorker, 'running' | 'busySlots'>;

interface StatusFacts extends Omit<QueueStatus, 'queue' | 'workers' | 'unhandled' | 'limits'> {
  readonly limits?: string;
  /** The names that have commands on a shelf. */
  readonly shelved?: string[];
}

export async function readStatus(redis: ScriptClient, queue: string): Promise<QueueStatus> {
  const [factsText, ...rows] = (await redis.run(STATUS, queue, [])) as [string, ...[entry: string, report: string][]];
  const { shelved = [], limits, pausedUntil, oldestReadyMs, counts, ...facts }: StatusFacts = JSON.parse(factsText);
  const { ready, running, delayed, blocked, waiting, failed, completed } = counts;
  const workers = rows
    .map(([entry, report]) => withReport(decodeWorker(entry), report))
    .filter(({ concurrency }) => concurrency > 0)
    .sort((a, b) => a.startedAt - b.startedAt || a.id.localeCompare(b.id));
  return {
    ...facts,
    queue,
    pausedUntil,
    counts: { ready, running, delayed, blocked, waiting, failed, completed },
    oldestReadyMs,
    workers,
    unhandled: withoutHandler([...new Set(shelved)], workers),
    limits: limits === undefined ? undefined : JSON.parse(limits),
  };
}

function withReport(worker: WorkerEntry, report: string): LiveWorker {
  const [running = 0, busySlots = 0, concurrency = worker.concurrency] =
    report === '' ? [] : report.split(' ').map(Number);
  return { ...worker, running, busySlots, concurrency };
}

/** An entry of the `workers` hash: the time the lease was taken, a tab, and JSON. */
function decodeWorker(entry: string): WorkerEntry {
  const tab = entry.indexOf('\t');
  const { leaseMs: _leaseMs, channel: _channel, ...worker } = JSON.parse(entry.slice(tab + 1));
  return { ...worker, startedAt: Number(entry.slice(0, tab)) };
}

/** By lease, whether or not the worker is alive. */
export async function readWorkers(redis: ScriptClient, queue: string): Promise<Map<string, WorkerEntry>> {
  const fields = (await redis.run(READ_WORKERS, queue, [])) as string[];
  return new Map(pairsOf(fields).map(([lease, entry]) => [lease, decodeWorker(entry)]));
}

type TenantFacts = Omit<TenantStatus, 'limits'> & { readonly limits?: string };

export async function readTenant(redis: ScriptClient, queue: string, tenant: string): Promise<TenantStatus> {
  return toTenantStatus(JSON.parse((await redis.run(READ_TENANTS, queue, [JSON.stringify({ tenant })])) as string));
}

export async function readTenants(redis: ScriptClient, queue: string): Promise<TenantOverview> {
  const {
    total,
    mostWaiting = [],
    longestWait = [],
    withRules = [],
  } = JSON.parse((await redis.run(READ_TENANTS, queue, ['{}'])) as string);
  return {
    total,
    mostWaiting: mostWaiting.map(toTenantStatus),
    longestWait: longestWait.map(toTenantStatus),
    withRules: (withRules as TenantFacts[]).map(toTenantStatus).sort((a, b) => a.tenant.localeCompare(b.tenant)),
  };
}

function toTenantStatus({ oldestReadyMs, pausedUntil, limits, ...facts }: TenantFacts): TenantStatus {
  return { ...facts, oldestReadyMs, pausedUntil, limits: limits === undefined ? undefined : JSON.parse(limits) };
}
