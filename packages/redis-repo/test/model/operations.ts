/*
 * The operations that the model test draws from. A scenario fixes which features may meet, because storage is free in
 * some respects: for example, it need not serve tenants that were held back in any set order.
 */
import fc from 'fast-check';

export const HOUR = 3_600_000;
export const QUEUES = ['default', 'mail'];

const maybe = (...values) => fc.constantFrom(undefined, undefined, ...values);
const rarely = (...values) => fc.constantFrom(...Array(4 * values.length).fill(undefined), ...values);
const never = fc.constant(undefined);
const plainRecord = (fields) => fc.record(fields, { noNullPrototype: true });

const id = fc.constantFrom(...'abcdefghij');
const queue = fc.constantFrom(...Array(7).fill(QUEUES[0]), QUEUES[1]);
const worker = fc.constantFrom(0, 0, 1);
const tenant = fc.constantFrom('t', 'u');
const keep = maybe(
  { completed: { count: 2 } },
  { completed: { ageMs: HOUR }, failed: { count: 2 } },
  { failed: false },
);
const limits = maybe({ concurrency: 1 }, { concurrency: 3 }, { rate: { max: 6, perMs: HOUR } });

export const SCENARIOS = {
  /** No tenants, so the order is exact even under the queue's limits. */
  'one line for each priority': {
    tenant: never,
    limits,
    tenantLimits: never,
    count: fc.nat(3),
    pause: rarely('queue'),
  },
  /** No tenant is ever held back, so the turns are exact. */
  'tenants in turn': {
    tenant: maybe('t', 'u', 'v'),
    limits,
    tenantLimits: never,
    count: fc.nat(3),
    pause: rarely('queue'),
  },
  /** A claim takes all that it may, and only the order within each tenant is compared. */
  'tenants held back': {
    tenant: maybe('t', 't', 'u', 'u'),
    limits: limits.map((perTenant) => perTenant && { perTenant }),
    tenantLimits: limits,
    count: fc.constantFrom(0, 100, 100),
    pause: rarely('tenant'),
    holdsTenants: true,
  },
  /** Storage may cancel children a moment after their parent, so each operation does one thing, and then catches up. */
  'parents and children': {
    tenant: never,
    limits: never,
    tenantLimits: never,
    count: fc.nat(3),
    pause: never,
    spawns: true,
  },
};

function commandsOf(scenario) {
  const fields = plainRecord({
    id,
    name: fc.constantFrom('job', 'job', 'job', 'other', 'other', 'other', 'foreign'),
    payload: fc.nat(99),
    priority: rarely(1, -1),
    orderingKey: maybe('k', 'k2'),
    tenant: scenario.tenant,
    keep,
    attempts: rarely(1),
    timing: fc.oneof(
      { weight: 6, arbitrary: plainRecord({ delayMs: rarely(1, HOUR), dedupeMs: rarely(1, HOUR) }) },
      {
        weight: 2,
        arbitrary: plainRecord({
          debounce: plainRecord({ key: fc.constant('d'), waitMs: fc.constantFrom(0, 0, HOUR) }),
        }),
      },
      plainRecord({
        tick: fc.constantFrom('queue', 'skip', 'allow').map((overlap) => ({ schedule: overlap, time: 5, overlap })),
      }),
    ),
  });
  // No worker handles "foreign". How setting it aside affects its line's turn is not specified, so it has its own.
  return fields.map(({ timing, ...command }) => ({
    ...command,
    ...timing,
    // Nor is it specified whether a line keeps its turn when its only command is replaced. On Redis, one line does.
    ...(timing.debounce && scenario.tenant !== never && { tenant: command.tenant ?? 't' }),
    ...(command.name === 'foreign' && { priority: 7, tenant: undefined }),
  }));
}

function settlementsOf(scenario, command) {
  return plainRecord({
    kind: fc.constantFrom(
      ...['done', 'done', 'succeeded', 'succeeded', 'failed', 'failed', 'corrupt'],
      ...['release', 'retry', 'retry', 'suspend', 'suspend', 'failing', 'report', 'journal'],
      ...(scenario.spawns ? Array(5).fill('spawn') : []),
    ),
    /** A number picks among the commands that the worker believes it holds. */
    target: fc.oneof({ arbitrary: fc.nat(9), weight: 7 }, id),
    delayMs: fc.constantFrom(0, 1, HOUR),
    count: fc.nat(3),
    flag: fc.boolean(),
    keep,
    pause: scenario.pause,
    children: fc.array(command, { maxLength: 2 }),
  });
}

const operation = (name, weight, fields = {}) => ({
  weight,
  arbitrary: plainRecord({ operation: fc.constant(name), queue, ...fields }),
});

export function operationsOf(scenario) {
  const command = commandsOf(scenario);
  const most = (count) => (scenario.spawns ? 1 : count);
  const ids = fc.uniqueArray(id, { minLength: 1, maxLength: most(4) });
  const tenantWeight = scenario.holdsTenants ? 1 : 0;
  return fc.oneof(
    operation('write', 14, {
      commands: fc.array(command, { minLength: 1, maxLength: most(4) }),
      watched: fc.boolean(),
    }),
    operation('store', 1, { command, runAt: maybe(1) }),
    operation('exchange', 36, {
      worker,
      settlements: fc.array(settlementsOf(scenario, command), { maxLength: most(3) }),
      count: scenario.count,
      ahead: fc.nat(1),
      unstarted: fc.constantFrom(0, 0, 0, 1),
      // Whether a claim by id counts against the queue's rate is not specified.
      only: scenario.limits === limits ? never : fc.oneof({ weight: 12, arbitrary: never }, id),
      suspects: maybe(2, 2, 3),
      reports: fc.boolean(),
    }),
    operation('repeat', 2, { worker }),
    operation('crash', 6, { worker, started: fc.constantFrom(true, true, false) }),
    operation('skipExchange', 1, { worker }),
    operation('leave', 1, { worker }),
    operation('lease', 1, { worker }),
    operation('apply', 10, {
      action: fc.constantFrom('retry', 'retry', 'run-now', 'cancel', 'delete'),
      ids,
      state: rarely('ready', 'running', 'failed'),
    }),
    operation('setPaused', 1, { paused: fc.constantFrom(false, false, true) }),
    operation('setLimits', 1, { limits: scenario.limits }),
    operation('setTenantPaused', 2 * tenantWeight, { tenant, paused: fc.boolean() }),
    operation('setTenantLimits', tenantWeight, { tenant, limits: scenario.tenantLimits }),
    operation('withdraw', 1, { ids }),
    operation('markAsDone', 1, { id }),
    operation('markAsFailed', 1, { id }),
    operation('notify', 3, { id, name: fc.constantFrom('job', 'other') }),
    operation('find', 6, { id }),
    operation('browse', 2, { name: maybe('job'), group: maybe('Error: no #'), tenant: rarely('t') }),
  );
}
