import { startCluster } from '@keelq/testkit';
import type { Target } from '../report/results.js';
import type { Plan } from '../run/plan.js';
import type { Shape } from '../workloads/payloads.js';
import {
  beside,
  besideOnEmpty,
  DRAINERS,
  dispatchRate,
  entriesOf,
  fitted,
  GRAPHILE,
  KEELQ_BOTH_WAYS,
  ON_REDIS,
  TWICE_WITHOUT_PREFETCH,
} from './lineups.js';
import { type Draft, rate, type Scenario, section, TRAIL_NO_PEER } from './scenario.js';

const TWICE = { ratio: 2 };

function drain(plan: Plan, concurrency: number): Draft {
  return {
    id: `drain/c${concurrency}`,
    method: 'The no-op drain with fewer slots.',
    metrics: [rate(`No-op drain, concurrency ${concurrency}`, TWICE, TWICE_WITHOUT_PREFETCH)],
    size: fitted(plan, 300),
    prepare: beside(DRAINERS, 'drain', { concurrency }),
  };
}

function fourProcesses(plan: Plan): Draft {
  return {
    id: 'drain/processes',
    method: 'Four processes with 100 slots each share one queue, and the cores of the machine with its server.',
    metrics: [rate('No-op drain, four worker processes', TWICE, TWICE_WITHOUT_PREFETCH)],
    size: fitted(plan, 4000, 200_000, 2 * plan.sampleMs),
    isolated: true,
    prepare: beside([...DRAINERS, GRAPHILE], 'fleet-drain', { processes: 4 }),
  };
}

function dispatch(plan: Plan, name: string, title: string, callers: number | undefined, targets: Target[]): Draft {
  return {
    id: `dispatch/${name}`,
    method: 'From the first call until the last has resolved, with no worker running.',
    metrics: [rate(`Dispatch, ${title}`, ...targets)],
    size: fitted(plan, callers === 1 ? 300 : 2000, 200_000, 2 * plan.sampleMs),
    prepare: besideOnEmpty(ON_REDIS, 'dispatch', { callers }),
  };
}

function durable(plan: Plan, appendOnly: 'always' | 'everysec'): Draft {
  const title = `\`appendfsync ${appendOnly}\``;
  return {
    id: `durable/${appendOnly}`,
    method:
      'The server keeps an append-only file in the folder for temporary files. Postgres has `fsync` on, and ' +
      '`synchronous_commit` on beside `always` and off beside `everysec`. There are 100 callers.',
    metrics: [dispatchRate(`${title}, dispatch`, TWICE), rate(`${title}, no-op drain`, TWICE, TWICE_WITHOUT_PREFETCH)],
    size: fitted(plan, 500, 200_000, 3 * plan.sampleMs),
    async prepare(lab) {
      const [{ url }, database] = await Promise.all([
        lab.newServer({ appendOnly }),
        lab.runs(GRAPHILE) ? lab.newPostgres(appendOnly) : undefined,
      ]);
      return { entries: entriesOf([...DRAINERS, GRAPHILE], { url, database }, 'drain', { dispatch: 'callers' }) };
    },
  };
}

function cluster(plan: Plan): Draft {
  const title = 'Three queues on a three-shard cluster';
  return {
    id: 'server/cluster',
    method: "99 slots: one keelq worker, or three of BullMQ with 33 each. bee-queue's client has no cluster mode.",
    metrics: [
      dispatchRate(`${title}, dispatch`, TRAIL_NO_PEER),
      rate(`${title}, no-op drain`, TWICE, TWICE_WITHOUT_PREFETCH),
    ],
    size: fitted(plan),
    async prepare(lab) {
      const { nodes } = await lab.forScenario(startCluster());
      const server = { url: nodes[0]?.url as string, cluster: true };
      const shared = { queues: 3, concurrency: 99, dispatch: 'lists' } as const;
      return { entries: entriesOf([...KEELQ_BOTH_WAYS, 'BullMQ'], server, 'drain', shared) };
    },
  };
}

function payloads(plan: Plan, shape: Shape, title: string): Draft {
  return {
    id: `payload/${shape}`,
    method:
      '"Text" is one long string, and "records" is a list of small objects. Dispatch is in lists of 1,000, or of 10 ' +
      'for 1 MB.',
    metrics: [
      dispatchRate(`${title}, dispatch`, TRAIL_NO_PEER),
      rate(`${title}, no-op drain`, TRAIL_NO_PEER, TWICE_WITHOUT_PREFETCH),
    ],
    size: shape.startsWith('1mb') ? fitted(plan, 10, 200) : fitted(plan, 300, 20_000),
    rounds: 5,
    prepare: beside(DRAINERS, 'drain', { shape, dispatch: 'lists' }),
  };
}

export function throughput(plan: Plan): Scenario[] {
  return section('Throughput', [
    drain(plan, 1),
    drain(plan, 10),
    dispatch(plan, 'lists', 'lists of 1,000', undefined, [TWICE]),
    dispatch(plan, 'serial', 'one awaited at a time', 1, [TRAIL_NO_PEER, { ratio: 1.5, against: 'BullMQ' }]),
    durable(plan, 'always'),
    durable(plan, 'everysec'),
    cluster(plan),
    payloads(plan, '10kb-records', '10 KB of records'),
    payloads(plan, '1mb-text', '1 MB of text'),
    payloads(plan, '1mb-records', '1 MB of records'),
    fourProcesses(plan),
  ]);
}
