import type { Plan } from '../run/plan.js';
import type { Size } from '../run/sampling.js';
import type { Kind } from '../workloads/items.js';
import { fillWith, MILLION } from './fixtures.js';
import { apart, entriesOf, fitted, KEELQ_BOTH_WAYS, plainEntry, TWICE_WITHOUT_PREFETCH } from './lineups.js';
import { count, type Draft, PLAIN, rate, type Scenario, section, time } from './scenario.js';

const HANDLER_MS = 10;
/** Enough to keep the worker busy through every sample, however small the run. */
const LEAST_BACKLOG = 20_000;

function drain(name: string, kind: Kind, tenants: number, size: Size, rounds?: number): Draft {
  const targets = [
    { ratio: 0.5, against: PLAIN },
    { ratio: 10, against: 'GroupMQ' },
    { ...TWICE_WITHOUT_PREFETCH, against: 'GroupMQ' },
  ];
  return {
    id: `tenants/${name}`,
    method:
      'The commands go round the tenants, which are groups in GroupMQ. GroupMQ runs one job of a group at a time, ' +
      'which with so many groups holds no slot back. "plain keelq" is the same drain without tenants.',
    metrics: [rate(`${count(tenants)} tenants, no-op drain`, ...targets)],
    size,
    rounds,
    long: true,
    async prepare(lab) {
      const plain = await plainEntry(lab, 'drain', {});
      return {
        entries: [...entriesOf([...KEELQ_BOTH_WAYS, 'GroupMQ'], await lab.emptyServer(), 'drain', { kind }), plain],
      };
    },
  };
}

function quiet(plan: Plan): Draft {
  const backlog = Math.max(LEAST_BACKLOG, plan.big(MILLION));
  const title = `Start of a quiet tenant's command beside ${count(backlog)} of another`;
  const target = { under: HANDLER_MS + 10 };
  return {
    id: 'tenants/quiet',
    method: `From the call to dispatch until the handler starts, while ten slots are busy with ${HANDLER_MS} ms handlers.`,
    metrics: [time('p50', `${title}, median`, target), time('p99', `${title}, p99`, target)],
    size: plan.scaled(100),
    rounds: 1,
    async prepare(lab) {
      const server = await lab.newServer();
      await fillWith(lab, server, backlog, 'one-tenant');
      return { entries: entriesOf(['keelq'], server, 'quiet-tenant', { waitMs: HANDLER_MS, concurrency: 10 }) };
    },
  };
}

function schedules(plan: Plan): Draft {
  const size = plan.big(100_000);
  return {
    id: 'schedules/herd',
    method:
      'Stored schedules with a fixed interval, or job schedulers in BullMQ, all with the same next tick. From that ' +
      'tick until the outcome of the last command is recorded.',
    metrics: [time('duration', `${count(size)} schedules that are due at once`, { under: 3000 }, { ratio: 5 })],
    size,
    rounds: 1,
    long: true,
    last: true,
    prepare: apart(['keelq', 'BullMQ'], 'schedules', {}),
  };
}

export function tenants(plan: Plan): Scenario[] {
  const many = plan.big(100_000);
  return section('Tenants and schedules', [
    drain('thousand', 'tenants', 1000, fitted(plan, 3000)),
    drain('many', 'many-tenants', many, many, 1),
    quiet(plan),
    schedules(plan),
  ]);
}
