import type { Plan } from '../run/plan.js';
import { beside, fitted, GRAPHILE, KEELQ_BOTH_WAYS, TWICE_WITHOUT_PREFETCH } from './lineups.js';
import { type Draft, rate, type Scenario, section, TRAIL_NO_PEER, time } from './scenario.js';

const IDLE_MS = 4000;

function commitToHandler(plan: Plan, outbox: 'producer' | 'worker', who: string, under: number): Draft {
  return {
    id: `outbox/${outbox}-relays`,
    method:
      'From sending `COMMIT` until the handler starts in another process, with one transaction about every 25 ms. ' +
      'graphile-worker has no relay, so it appears once.',
    metrics: [time('p50', `Commit to handler, median, when ${who} relays`, { under })],
    size: plan.scaled(20),
    prepare: beside(outbox === 'producer' ? ['keelq', GRAPHILE] : ['keelq'], 'commit', { outbox }),
  };
}

export function outbox(plan: Plan): Scenario[] {
  return section('Dispatch in a Postgres transaction', [
    commitToHandler(plan, 'producer', 'the producer', 10),
    commitToHandler(plan, 'worker', 'another process', 100),
    {
      id: 'outbox/insert',
      method:
        '`BEGIN`, one dispatch or one prepared `add_job`, and `COMMIT`, one transaction at a time. Nothing takes ' +
        'the rows meanwhile.',
      metrics: [{ reading: 'each', title: 'A transaction with one command', unit: 'µs', targets: [TRAIL_NO_PEER] }],
      size: fitted(plan, 200),
      prepare: beside(['keelq', GRAPHILE], 'dispatch', { outbox: 'worker', callers: 1 }),
    },
    {
      id: 'outbox/backlog',
      method:
        "From starting the relay, or graphile-worker, on a full table in the same Postgres. keelq's time includes " +
        'moving the rows to Redis and running them.',
      metrics: [rate('Backlog of rows, no-op drain', { ratio: 2 }, TWICE_WITHOUT_PREFETCH)],
      size: fitted(plan, 2000, 200_000, 2 * plan.sampleMs),
      rounds: 2,
      prepare: beside([...KEELQ_BOTH_WAYS, GRAPHILE], 'drain', { outbox: 'worker' }),
    },
    {
      id: 'outbox/idle',
      method: `Counted in the \`pg\` client over ${IDLE_MS / 1000} s. The relay must still move a row afterwards.`,
      metrics: [{ reading: 'queries', title: 'Queries of an idle relay', unit: 'queries/s', targets: [{ atMost: 2 }] }],
      size: plan.scaled(IDLE_MS),
      rounds: 'together',
      prepare: beside(['keelq'], 'idle-relay', { outbox: 'worker' }),
    },
  ]);
}
