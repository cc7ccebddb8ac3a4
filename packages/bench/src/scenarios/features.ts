import { NO_PREFETCH } from '../report/results.js';
import type { Plan } from '../run/plan.js';
import {
  apart,
  beside,
  besideOnEmpty,
  DRAINERS,
  dispatchRate,
  fitted,
  KEELQ_BOTH_WAYS,
  ON_REDIS,
  TWICE_WITHOUT_PREFETCH,
} from './lineups.js';
import { type Draft, rate, type Scenario, section, TRAIL_NO_PEER, time } from './scenario.js';

const TWICE = { ratio: 2 };
const WITH_BULLMQ = [...KEELQ_BOTH_WAYS, 'BullMQ'] as const;

function latency(plan: Plan): Draft[] {
  return [
    {
      id: 'latency/idle',
      method:
        'From the call to dispatch until the handler starts, one command at a time and 15 ms apart, with producer ' +
        'and worker in one process.',
      metrics: [time('p50', 'Idle pick-up, median', TRAIL_NO_PEER), time('p99', 'Idle pick-up, p99', TRAIL_NO_PEER)],
      size: plan.scaled(150),
      prepare: beside(ON_REDIS, 'pick-up', { after: 'dispatch' }),
    },
    {
      id: 'latency/due',
      method: 'The median over commands that are delayed by 15 ms, one at a time and at any phase of a millisecond.',
      metrics: [time('p50', 'Start of a delayed command after its due time', TRAIL_NO_PEER)],
      size: plan.scaled(30),
      prepare: beside(ON_REDIS, 'pick-up', { after: 'due', delays: true }),
    },
  ];
}

function ordering(plan: Plan): Draft[] {
  const method = 'Dispatch is in lists of 1,000. The order in which the handlers started is checked.';
  return [
    {
      id: 'feature/delayed',
      method: 'From the moment when all the commands fall due until the last outcome is recorded.',
      metrics: [rate('Delayed until one moment, no-op drain', TWICE, TWICE_WITHOUT_PREFETCH)],
      size: fitted(plan),
      prepare: beside(DRAINERS, 'due-drain', {}),
    },
    {
      id: 'feature/priority',
      method,
      metrics: [
        dispatchRate('Ten priorities, dispatch', TRAIL_NO_PEER),
        rate('Ten priorities, no-op drain', TWICE, TWICE_WITHOUT_PREFETCH),
      ],
      size: fitted(plan),
      prepare: beside(WITH_BULLMQ, 'drain', { kind: 'prioritised', dispatch: 'lists' }),
    },
    {
      id: 'feature/ordered',
      method,
      metrics: [
        dispatchRate('1,000 ordering keys, dispatch', TRAIL_NO_PEER),
        rate('1,000 ordering keys, no-op drain', TWICE, TWICE_WITHOUT_PREFETCH),
      ],
      size: fitted(plan, 3000),
      prepare: beside([...KEELQ_BOTH_WAYS, 'GroupMQ'], 'drain', { kind: 'ordered', dispatch: 'lists' }),
    },
  ];
}

function afterDispatch(plan: Plan): Draft[] {
  return [
    {
      id: 'life/waiting',
      method: "The growth of the server's `used_memory`, for each command.",
      metrics: [
        {
          reading: 'bytes',
          title: 'Server memory per waiting command',
          unit: 'B',
          targets: [{ ratio: 2, against: 'BullMQ' }, TRAIL_NO_PEER],
        },
      ],
      size: plan.scaled(20_000),
      rounds: 1,
      prepare: besideOnEmpty(ON_REDIS, 'dispatch', {}),
    },
    {
      id: 'life/kept',
      method:
        'keelq has `keepCompleted`, and BullMQ no `removeOnComplete`. Memory is the growth of `used_memory` from ' +
        "before the dispatch until after the drain. BullMQ's record still holds the payload, and keelq's does not.",
      metrics: [
        rate('Completed commands kept, no-op drain', { ratio: 5 }, TWICE_WITHOUT_PREFETCH),
        {
          reading: 'keptBytes',
          title: 'Server memory per kept command',
          unit: 'B',
          targets: [TWICE],
          without: [NO_PREFETCH],
        },
      ],
      size: fitted(plan),
      prepare: apart(WITH_BULLMQ, 'drain', { keeps: true }),
    },
    {
      id: 'life/events',
      method: "Ends when `bus.events`, or `QueueEvents`, has reported every outcome in the worker's process.",
      metrics: [rate('With a reader of events, no-op drain', { ratio: 5 }, TWICE_WITHOUT_PREFETCH)],
      size: fitted(plan),
      prepare: beside(WITH_BULLMQ, 'drain', { events: true }),
    },
    {
      id: 'life/debounce',
      method:
        'The dispatches go round 1,000 keys, and each replaces the one that waits. BullMQ has `deduplication` with ' +
        '`extend` and `replace`.',
      metrics: [rate('Debounced dispatch, 100 callers', { ratio: 3 })],
      size: fitted(plan, 2000),
      prepare: beside(['keelq', 'BullMQ'], 'debounce', {}),
    },
    {
      id: 'life/request',
      method: 'From the first request until the last result, with each caller awaiting its own.',
      metrics: [rate('Requests with a result, 100 callers', TWICE)],
      size: fitted(plan, 500),
      prepare: beside(ON_REDIS, 'flow', { results: true, callers: 100 }),
    },
  ];
}

export function features(plan: Plan): Scenario[] {
  return [
    ...section('Latency, delays and order', [...latency(plan), ...ordering(plan)]),
    ...section('Records, events and results', afterDispatch(plan)),
  ];
}
