import type { Plan } from '../run/plan.js';
import type { FanOutParams } from '../workloads/fan-out.js';
import { MILLION, placeOn } from './fixtures.js';
import { entriesOf, fitted, plainEntry } from './lineups.js';
import { count, type Draft, type Entry, rate, type Scenario, section } from './scenario.js';

const ENGINES = ['keelq', 'DBOS', 'OpenWorkflow'] as const;
const CHILDREN = 20_000;

const FAN_OUT =
  'From the dispatch of a parent until it has summed the results of its children, which do nothing else: ' +
  '`step.callMany`, or a flow in BullMQ.';

function fiveSteps(plan: Plan): Draft {
  return {
    id: 'steps/run',
    method:
      'Steps that do nothing, from the first start until the last end is recorded. All three keep their finished ' +
      'workflows. DBOS and OpenWorkflow run on Postgres.',
    metrics: [rate('Steps, in workflows of five, 100 at once', { ratio: 10 })],
    size: fitted(plan, 300, 20_000, plan.headlineMs / 2),
    async prepare(lab) {
      const needsPostgres = lab.runs('DBOS') || lab.runs('OpenWorkflow');
      const place = {
        ...placeOn(await lab.emptyServer()),
        database: needsPostgres ? await lab.newPostgres() : undefined,
      };
      return {
        entries: ENGINES.map((engine) => ({ name: engine, job: { workload: 'steps', params: { engine, place } } })),
      };
    },
  };
}

function parent(name: string, params: FanOutParams): Entry {
  return { name, job: { workload: 'fan-out', params } };
}

function fanOut(plan: Plan): Draft {
  const size = plan.scaled(CHILDREN);
  return {
    id: 'steps/fan-out',
    method: FAN_OUT,
    metrics: [rate(`Children, in a fan-out of ${count(size)}`, { ratio: 5 })],
    size,
    rounds: 2,
    async prepare(lab) {
      const place = placeOn(await lab.emptyServer());
      return { entries: [parent('keelq', { engine: 'keelq', place }), parent('BullMQ', { engine: 'BullMQ', place })] };
    },
  };
}

/** A cost that grew faster than the number of children would show as a lower rate than that of a small fan-out. */
function wideFanOut(plan: Plan): Draft {
  const size = plan.big(MILLION);
  return {
    id: 'steps/million',
    method: FAN_OUT,
    metrics: [rate(`Children, in a fan-out of ${count(size)}`, { ratio: 0.8 })],
    size,
    rounds: 1,
    long: true,
    last: true,
    async prepare(lab) {
      const place = placeOn(await lab.newServer());
      const small = { engine: 'keelq', place: { ...place, name: 'small' }, children: Math.ceil(size / 50) } as const;
      return { entries: [parent('keelq', { engine: 'keelq', place }), parent('keelq on a fiftieth', small)] };
    },
  };
}

function sleeping(plan: Plan): Draft {
  const size = plan.big(MILLION);
  return {
    id: 'steps/sleeping',
    method: 'The sleeping commands are in `step.sleep` on the same queue. "plain keelq" has an empty server.',
    metrics: [rate(`No-op drain while ${count(size)} commands sleep`, { ratio: 0.9 })],
    size: fitted(plan),
    rounds: 5,
    last: true,
    async prepare(lab) {
      const server = await lab.newServer();
      await lab.runOnce({ workload: 'sleepers', params: { place: placeOn(server) } }, size);
      return { entries: [...entriesOf(['keelq'], server, 'drain', {}), await plainEntry(lab, 'drain', {})] };
    },
  };
}

export function steps(plan: Plan): Scenario[] {
  return section('Durable steps', [fiveSteps(plan), fanOut(plan), wideFanOut(plan), sleeping(plan)]);
}
