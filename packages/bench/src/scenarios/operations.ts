import type { Plan } from '../run/plan.js';
import type { FallbackParams } from '../workloads/fallback.js';
import type { Kind } from '../workloads/items.js';
import { backlog, fillWith, MILLION } from './fixtures.js';
import { entriesOf, fitted, plainEntry } from './lineups.js';
import { count, type Draft, type Entry, type Lineup, PLAIN, rate, type Scenario, section } from './scenario.js';

function largeBacklog(plan: Plan): Draft {
  const size = plan.big(MILLION);
  return {
    id: 'scale/backlog',
    method: 'As many commands are added as are then run. "plain keelq" has an empty server.',
    metrics: [rate(`No-op drain with a backlog of ${count(size)}`, { ratio: 0.9 })],
    size: fitted(plan),
    async prepare(lab) {
      const loaded = entriesOf(['keelq'], await backlog(lab, size), 'drain', {});
      return { entries: [...loaded, await plainEntry(lab, 'drain', {})] };
    },
  };
}

/** A drain on a queue that also holds commands which cannot run yet. */
function besideOthers(plan: Plan, id: string, title: string, others: { kind: Kind; size: number }, kind?: Kind): Draft {
  return {
    id,
    method: 'The others are on the same queue, and not due until tomorrow. "plain keelq" has an empty server.',
    metrics: [rate(title, { ratio: 0.9 })],
    size: fitted(plan),
    async prepare(lab) {
      const server = await lab.newServer();
      await fillWith(lab, server, others.size, others.kind);
      return {
        entries: [...entriesOf(['keelq'], server, 'drain', { kind }), await plainEntry(lab, 'drain', { kind })],
      };
    },
  };
}

function crowdedQueues(plan: Plan): Draft[] {
  const delayed = { kind: 'tomorrow', size: plan.big(MILLION) } as const;
  const blocked = { kind: 'busy-key', size: plan.big(100_000) } as const;
  const besideKey = `1,000 ordering keys, no-op drain while ${count(blocked.size)} wait under another`;
  return [
    besideOthers(plan, 'scale/delayed', `No-op drain while ${count(delayed.size)} others are delayed`, delayed),
    besideOthers(plan, 'scale/busy-key', besideKey, blocked, 'ordered'),
  ];
}

function monitor(plan: Plan): Draft {
  return {
    id: 'cli/monitor',
    method:
      'From resuming a full queue until it is empty, seen from outside: `keelq monitor --metrics` with its JSON ' +
      'log, beside a process that only calls `startWorker`.',
    metrics: [rate('No-op drain under `keelq monitor`, with logs and metrics', { ratio: 0.8 })],
    size: plan.scaled(40_000),
    async prepare(lab) {
      const { url } = await lab.emptyServer();
      const entry = (name: string, worker: 'monitor' | 'library'): Entry => ({
        name,
        job: { workload: 'monitor', params: { place: { url, name: worker }, worker } },
      });
      return { entries: [entry('keelq', 'monitor'), entry(PLAIN, 'library')] };
    },
  };
}

function outage(plan: Plan): Draft[] {
  const lineup = (params: FallbackParams): Lineup => ({
    entries: [{ name: 'keelq', job: { workload: 'fallback', params } }],
  });
  return [
    {
      id: 'fallback/database',
      method: "Dispatches while nothing listens on the server's port, once the outage is known.",
      metrics: [rate('Redis down, dispatch to SQLite, 100 callers')],
      size: fitted(plan, 300),
      prepare: async () => lineup({}),
    },
    {
      id: 'fallback/replay',
      method: "From a new producer's start until SQLite is empty.",
      metrics: [rate('Replay from SQLite to Redis')],
      size: fitted(plan),
      prepare: async (lab) => lineup({ replayTo: (await lab.emptyServer()).url }),
    },
  ];
}

export function operations(plan: Plan): Scenario[] {
  return section('Backlogs, outages and the command line', [
    largeBacklog(plan),
    ...crowdedQueues(plan),
    ...outage(plan),
    monitor(plan),
  ]);
}
