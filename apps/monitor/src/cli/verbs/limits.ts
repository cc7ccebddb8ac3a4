import type { Limits, QueueLimits } from '@keelq/core';
import { chooseQueues, knownQueues, withConnection } from '../../config/connection.js';
import { checkKnownQueues, type LimitsReport, readLimits, setLimits } from '../../operations/controls.js';
import { type CommonFlags, singleQueue, UsageError } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { formatLimits, printable, printableKey } from '../terminal/text.js';

/** A limit is `'none'` when it is to be lifted. */
interface LimitFlags extends CommonFlags {
  readonly tenant?: string;
  readonly concurrency?: number | 'none';
  readonly rate?: Limits['rate'] | 'none';
  readonly tenantConcurrency?: number | 'none';
  readonly tenantRate?: Limits['rate'] | 'none';
  readonly reset?: boolean;
}

export function limits(flags: LimitFlags): Promise<void> {
  const { tenant, reset } = flags;
  const perTenant = (flags.tenantConcurrency ?? flags.tenantRate) !== undefined;
  const sets = perTenant || (flags.concurrency ?? flags.rate) !== undefined;
  if (sets && reset) throw new UsageError('Give limits or --reset, not both');
  if (perTenant && tenant !== undefined) throw new UsageError("One tenant's limits are --concurrency and --rate");
  return withConnection(flags, async (connection) => {
    const { inspector } = connection;
    if (sets || reset) {
      const known = await knownQueues(connection);
      const queue = singleQueue(flags, 'A change of limits') ?? (known.length === 1 ? known[0] : undefined);
      if (queue === undefined) throw new UsageError(`Choose a queue with --queue: ${known.join(', ')}`);
      checkKnownQueues([queue], known);
      const { limits: present } = await readLimits(inspector, { queue, tenant });
      await setLimits(inspector, { queue, tenant }, reset ? undefined : amend(present, flags));
    }
    const queues = await chooseQueues(inspector, flags);
    const reports = await Promise.all(queues.map((queue) => readLimits(inspector, { queue, tenant })));
    printResult(flags, { limits: reports }, () => render(reports));
  });
}

/** A limit that no flag names stays as it is. */
function amend(present: QueueLimits | undefined, flags: LimitFlags): QueueLimits {
  const choose = <Limit>(given: Limit | 'none' | undefined, kept: Limit | undefined): Limit | undefined =>
    given === 'none' ? undefined : (given ?? kept);
  const own = { concurrency: choose(flags.concurrency, present?.concurrency), rate: choose(flags.rate, present?.rate) };
  const concurrency = choose(flags.tenantConcurrency, present?.perTenant?.concurrency);
  const rate = choose(flags.tenantRate, present?.perTenant?.rate);
  return concurrency || rate ? { ...own, perTenant: { concurrency, rate } } : own;
}

function render(reports: readonly LimitsReport[]): string {
  const ofTenant = reports[0]?.tenant !== undefined;
  return formatTable(reports, [
    { title: 'QUEUE', cell: ({ queue }) => printable(queue) },
    ofTenant
      ? { title: 'TENANT', cell: ({ tenant = '' }) => printableKey(tenant) }
      : { title: 'EACH TENANT', cell: ({ limits }) => formatLimits(limits?.perTenant) },
    { title: 'LIMITS', cell: ({ limits }) => formatLimits(limits) },
    { title: 'SET BY', cell: ({ overridden }) => (overridden ? 'an operator' : ofTenant ? 'the queue' : 'workers') },
  ]);
}
