// The ten rows that the page opens with: real handlers first, then the ceilings, then the cost of doing nothing.
import type { Library } from '../contenders/index.js';
import { NO_QUEUE, type Target } from '../report/results.js';
import type { Lab } from '../run/lab.js';
import type { Plan } from '../run/plan.js';
import type { IdleCase } from '../workloads/idle.js';
import { MILLION } from './fixtures.js';
import {
  apart,
  beside,
  besideOnEmpty,
  DRAINERS,
  entriesOf,
  fitted,
  GRAPHILE,
  ON_REDIS,
  type Shared,
  TWICE_WITHOUT_PREFETCH,
} from './lineups.js';
import {
  count,
  type Draft,
  type Entry,
  type Metric,
  rate,
  type Scenario,
  section,
  TRAIL_NO_PEER,
  time,
} from './scenario.js';

const STEADY_PER_SECOND = 850;
const STEADY_SECONDS = 3;
const IDLE_MS = 30_000;
const IN_DETAIL = 'Steady and idle load in detail';

const bullmq = (ratio: number): Target => ({ ratio, against: 'BullMQ' });
const beeQueue = (ratio: number): Target => ({ ratio, against: 'bee-queue' });

function cpu(reading: string, title: string, ...targets: Target[]): Metric {
  return { reading, title, unit: 'µs', targets };
}

function steadyLoad(plan: Plan): { size: number; load: Shared<'steady'> } {
  const size = plan.scaled(STEADY_PER_SECOND * STEADY_SECONDS);
  // Node goes on compiling, on other threads, for the first 5,000 calls or so.
  return { size, load: { shape: '1kb-text', waitMs: [5, 35], perSecond: STEADY_PER_SECOND, warmUp: 3 * size } };
}

function steady(plan: Plan): Draft {
  const { size, load } = steadyLoad(plan);
  return {
    id: 'steady/trickle',
    method:
      `${STEADY_PER_SECOND} commands a second of 1 KB each arrive one by one, and their handlers wait 5 to 35 ms. ` +
      'The producer, the worker and the server are three processes, and CPU is their user and system time, threads ' +
      `included. The wait runs from the call to dispatch until the handler starts. A sample lasts ${STEADY_SECONDS} s, ` +
      'after a warm-up as long as four.',
    metrics: [
      { ...cpu('cpu', 'Steady load: total CPU per command', bullmq(2), beeQueue(1)), charted: true },
      cpu('serverCpu', "Steady load: of that, the server's", bullmq(2.5), beeQueue(1.3)),
      { ...time('p50', 'Steady load: dispatch to start, median', TRAIL_NO_PEER), charted: true },
      time('p99', 'Steady load: dispatch to start, p99', TRAIL_NO_PEER),
      {
        reading: 'resident',
        title: "Steady load: the worker's resident memory",
        unit: 'MB',
        targets: [bullmq(1 / 1.2)],
      },
      { ...cpu('producerCpu', "Steady load: the producer's CPU per command"), section: IN_DETAIL },
      { ...cpu('workerCpu', "Steady load: the worker's CPU per command"), section: IN_DETAIL },
    ],
    size,
    rounds: 5,
    isolated: true,
    prepare: apart(ON_REDIS, 'steady', load),
  };
}

/** The steady load again, with what many applications switch on. bee-queue has neither. */
function steadyWith(plan: Plan, name: string, title: string, feature: Pick<Shared<'steady'>, 'kind' | 'keeps'>): Draft {
  const { size, load } = steadyLoad(plan);
  return {
    id: `steady/${name}`,
    method: 'The steady load, with ten priorities, or with every completed command kept.',
    metrics: [
      cpu('cpu', `${title}: total CPU per command`, TRAIL_NO_PEER),
      time('p50', `${title}: dispatch to start, median`, TRAIL_NO_PEER),
    ],
    size,
    isolated: true,
    prepare: apart(['keelq', 'BullMQ'], 'steady', { ...load, ...feature }),
  };
}

function slots(plan: Plan): Draft {
  const targets = [{ ratio: 0.97, against: NO_QUEUE }, TRAIL_NO_PEER, TWICE_WITHOUT_PREFETCH];
  return {
    id: 'drain/slots',
    method:
      'A drain with 100 slots, through a proxy that makes a round trip take 1 ms. "no queue" is the same handlers ' +
      'in 100 loops over a list, which no queue can beat. A sample lasts about 2 s.',
    metrics: [{ ...rate('Backlog of 10 ms handlers', ...targets), charted: true }],
    size: fitted(plan, 1000, 200_000, plan.headlineMs),
    async prepare(lab) {
      const { url, note } = await lab.distant(await lab.emptyServer(), 1);
      return { entries: entriesOf([...DRAINERS, NO_QUEUE], { url }, 'drain', { waitMs: 10 }), note };
    },
  };
}

function drain(plan: Plan): Draft {
  return {
    id: 'drain/c100',
    method:
      "Handlers that do nothing, so this is each queue's own ceiling and not what an application will see. With " +
      'prefetch, keelq claims ahead of its free slots, as graphile-worker does in its batched mode; BullMQ and ' +
      'bee-queue do not. A sample lasts about 2 s.',
    metrics: [{ ...rate('No-op drain', { ratio: 5 }, TWICE_WITHOUT_PREFETCH), charted: true }],
    size: fitted(plan, 2000, MILLION / 2, plan.headlineMs),
    rounds: 5,
    prepare: beside([...DRAINERS, GRAPHILE], 'drain', {}),
  };
}

function dispatch(plan: Plan): Draft {
  return {
    id: 'dispatch/callers',
    method: 'Each caller awaits its dispatch before the next, with no worker running. A sample lasts about 2 s.',
    metrics: [{ ...rate('Dispatch, 100 callers', { ratio: 2 }), charted: true }],
    size: fitted(plan, 2000, MILLION / 2, plan.headlineMs),
    rounds: 5,
    prepare: besideOnEmpty(ON_REDIS, 'dispatch', { callers: 100 }),
  };
}

function idle(plan: Plan): Draft {
  const schedules = plan.big(100_000);
  const commands = (name: string, title: string, target: Target): Metric => ({
    reading: `${name}Commands`,
    title,
    unit: '/day',
    targets: [target],
  });
  const connections = (name: string, title: string, ...targets: Target[]): Metric => ({
    reading: `${name}Connections`,
    title,
    unit: 'connections',
    targets,
    section: IN_DETAIL,
  });
  async function entry(lab: Lab, library: Library, wanted: readonly Omit<IdleCase, 'url'>[]): Promise<Entry> {
    const cases = await Promise.all(wanted.map(async (one) => ({ ...one, url: (await lab.newServer()).url })));
    return { name: library, job: { workload: 'idle', params: { library, cases, settleMs: plan.scaled(2000) } } };
  }
  const plain = [
    { name: 'one', queues: 1 },
    { name: 'thirty', queues: 30 },
  ];
  const scheduled = `Server commands of an idle worker with ${count(schedules)} schedules, between ticks`;
  return {
    id: 'idle/worker',
    method:
      `The server's own count, commands inside scripts included, over ${IDLE_MS / 1000} s and scaled to a day. ` +
      'Thirty queues are one keelq worker, or thirty of BullMQ. Each queue must still run a command afterwards. ' +
      "bee-queue is absent because, with its settings here, it does not look for a dead worker's jobs.",
    metrics: [
      { ...commands('one', 'Server commands of an idle worker', bullmq(2)), charted: true },
      { ...commands('thirty', 'Server commands of 30 idle queues', bullmq(5)), section: IN_DETAIL },
      {
        ...commands('scheduled', scheduled, { sameAs: 'Server commands of an idle worker' }),
        section: IN_DETAIL,
        without: ['BullMQ'],
      },
      connections('one', 'Connections of an idle worker'),
      connections('thirty', 'Connections of 30 idle queues', { sameAs: 'Connections of an idle worker' }),
    ],
    // A shorter window would miss the slowest of the workers' timers.
    size: plan.scaled(IDLE_MS),
    rounds: 'together',
    isolated: true,
    long: true,
    prepare: async (lab) => ({
      entries: [
        await entry(lab, 'keelq', [...plain, { name: 'scheduled', queues: 1, schedules }]),
        await entry(lab, 'BullMQ', plain),
      ],
    }),
  };
}

function coldStart(): Draft {
  return {
    id: 'cold/start',
    method: 'From starting Node until it has exited, with `NODE_EXTRA_CA_CERTS` unset.',
    metrics: [time('duration', 'A process that starts, dispatches once and exits', bullmq(1))],
    size: 1,
    rounds: 7,
    prepare: beside(ON_REDIS, 'cold-start', {}),
  };
}

export function headline(plan: Plan): Scenario[] {
  return [
    ...section('At a glance', [steady(plan), slots(plan), drain(plan), dispatch(plan), idle(plan), coldStart()]),
    ...section(IN_DETAIL, [
      steadyWith(plan, 'priority', 'Steady load with priorities', { kind: 'prioritised' }),
      steadyWith(plan, 'kept', 'Steady load with kept commands', { keeps: true }),
    ]),
  ];
}
