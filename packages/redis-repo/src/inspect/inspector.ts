import type { HistoryPoint, Inspector } from '@keelq/core';
import {
  ACTIVITY,
  checkAction,
  checkLimits,
  checkListQuery,
  checkName,
  checkQueue,
  checkQueueLimits,
  checkSelection,
  HISTORY,
  summarize,
  type Tally,
} from '@keelq/core/storage';
import { endLease } from '../leases/end-lease.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { pairsOf } from '../transport/scan.js';
import type { ScriptClient } from '../transport/script-client.js';
import { findCommand, listCommands, selectCommands } from './commands.js';
import type { Operator } from './operator.js';
import { readStatus, readTenant, readTenants, readWorkers } from './status.js';

const READ_HISTORY = new Script('readHistory');
const READ_GROUPS = new Script('readGroups');

export function createInspector(connection: Connection, operator: Operator): Inspector {
  async function clientFor(queue: string): Promise<ScriptClient> {
    checkQueue(queue);
    return connection.open();
  }

  async function readRing<Step>(queue: string, ring: 'history' | 'activity'): Promise<{ now: number; steps: Step[] }> {
    const [now, steps] = (await (await clientFor(queue)).run(READ_HISTORY, queue, [ring])) as [number, string[]];
    return { now, steps: steps.map((step) => JSON.parse(step)) };
  }

  return {
    queues: () => connection.queues(),
    status: async (queue) => readStatus(await clientFor(queue), queue),
    async history(queue) {
      const { now, steps } = await readRing<[number, number, number, number, number]>(queue, 'history');
      return steps
        .filter(([step]) => step > Math.floor(now / HISTORY.stepMs) - HISTORY.steps && step * HISTORY.stepMs <= now)
        .map(([step, succeeded, retried, failed, durationMs]): HistoryPoint => {
          return { at: step * HISTORY.stepMs, succeeded, retried, failed, durationMs };
        })
        .sort((a, b) => a.at - b.at);
    },
    async activity(queue) {
      const { now, steps } = await readRing<Tally & { step: number }>(queue, 'activity');
      const last = Math.floor(now / ACTIVITY.stepMs);
      const recent = steps.filter(({ step }) => step > last - ACTIVITY.steps && step <= last);
      const first = recent.reduce((earliest, { step }) => Math.min(earliest, step), last);
      return { since: first * ACTIVITY.stepMs, now, names: summarize(recent) };
    },
    async failureGroups(queue) {
      return pairsOf((await (await clientFor(queue)).run(READ_GROUPS, queue, [])) as string[]).map(
        ([member, count]) => {
          const [name = '', group = ''] = member.split('\t');
          return { name, group, count: Number(count) };
        },
      );
    },
    tenants: async (queue) => readTenants(await clientFor(queue), queue),
    tenant: async (queue, tenant) => readTenant(await clientFor(queue), queue, checkName('tenant', tenant)),
    async list(query) {
      const limit = checkListQuery(query);
      return listCommands(await clientFor(query.queue), query.queue, { ...query, limit });
    },
    find: async (queue, id, options = {}) => findCommand(await clientFor(queue), queue, id, options),
    async *select(queue, from, filter = {}) {
      checkSelection(from, filter);
      yield* selectCommands(await clientFor(queue), queue, from, filter);
    },
    async apply(action, queue, ids, expected = {}) {
      checkAction(action, ids, expected);
      return operator.apply(action, checkQueue(queue), ids, { state: expected.state, name: expected.name });
    },
    setPaused: async (queue, paused) => operator.configure(checkQueue(queue), { paused: Boolean(paused) }),
    setLimits: async (queue, limits) =>
      operator.configure(checkQueue(queue), {
        limits: limits === undefined ? undefined : checkQueueLimits('limits', limits),
      }),
    setTenantPaused: async (queue, tenant, paused) =>
      operator.configure(checkQueue(queue), { tenant: checkName('tenant', tenant), paused: Boolean(paused) }),
    setTenantLimits: async (queue, tenant, limits) =>
      operator.configure(checkQueue(queue), {
        tenant: checkName('tenant', tenant),
        limits: limits === undefined ? undefined : checkLimits('limits', limits),
      }),
    async releaseWorker(workerId) {
      const redis = await connection.open();
      const release = async (queue: string): Promise<void> => {
        for (const [lease, { id }] of await readWorkers(redis, queue))
          if (id === workerId) await endLease(redis, queue, { lease });
      };
      await Promise.all((await connection.queues()).map(release));
    },
  };
}
