import type { Plan } from '../run/plan.js';
import { fitted } from './lineups.js';
import { type Draft, type Entry, rate, type Scenario, section } from './scenario.js';

/** The rate of a client that takes 10% longer. */
const AT_MOST_A_TENTH_MORE = { ratio: 0.91 };

function overhead(plan: Plan, name: string, title: string, depth: number): Draft {
  return {
    id: `client/${name}`,
    method: '`SET` and `GET` in turn, with no faults.',
    metrics: [rate(`SET and GET, ${title}`, AT_MOST_A_TENTH_MORE)],
    size: fitted(plan, 1000, 500_000),
    async prepare(lab) {
      const { url } = await lab.emptyServer();
      const entry = (contender: string, resilient: boolean): Entry => ({
        name: contender,
        job: { workload: 'client', params: { url, resilient, depth } },
      });
      return { entries: [entry('keelq resilient client', true), entry('node-redis', false)] };
    },
  };
}

export function client(plan: Plan): Scenario[] {
  return section('Resilient client', [
    overhead(plan, 'sequential', 'one awaited at a time', 1),
    overhead(plan, 'pipelined', '1,000 at a time', 1000),
  ]);
}
