import { COMMAND_STATES, type LiveWorker, type QueueStatus } from '@keelq/core';
import { hasCode, messageOf } from '@keelq/core/storage';
import { type Connection, chooseQueues, withConnection } from '../../config/connection.js';
import {
  type Condition,
  conditionsOf,
  failedShare,
  isLimited,
  type Minute,
  minuteOf,
} from '../../operations/condition.js';
import type { DatabaseReport } from '../../operations/database-report.js';
import { rest, trapSignals } from '../../runtime/signals.js';
import { describeDatabase } from '../findings.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { type Column, formatTable } from '../terminal/table.js';
import { colors, formatCount, formatMs, formatRate, formatRelative, plural, printable } from '../terminal/text.js';

const WATCH_EVERY_MS = 1000;
const CLEAR_SCREEN = '\u001b[H\u001b[J';

interface Rates {
  readonly succeeded: number;
  readonly retried: number;
  readonly failed: number;
}

interface QueueReport extends QueueStatus {
  /** Attempts that ended per second, over about the last minute. */
  readonly rates: Rates;
  readonly minute: Minute;
  /** The worst that holds. */
  readonly condition: Condition;
}

type Report =
  | {
      readonly queues: readonly QueueReport[];
      readonly parked: number | undefined;
      readonly databases: readonly DatabaseReport[];
    }
  | { readonly error: string };

export function status(flags: CommonFlags & { watch?: boolean }): Promise<void> {
  return withConnection(flags, async (connection) => {
    const first = await read(connection, await chooseQueues(connection.inspector, flags));
    if (flags.watch) await watch(flags, connection, first);
    else printResult(flags, first, render);
  });
}

/** An outage is shown and ridden out, since that is when people watch. */
async function watch(flags: CommonFlags, connection: Connection, first: Report): Promise<void> {
  const { stop } = trapSignals();
  const frame = (report: Report): string =>
    process.stdout.isTTY ? CLEAR_SCREEN + render(report) : `${render(report)}\n`;
  let readerLeft = false;
  process.stdout.once('error', () => {
    readerLeft = true;
  });
  for (let report = first; !readerLeft; ) {
    printResult(flags, report, frame);
    await rest(WATCH_EVERY_MS, stop);
    if (stop.aborted) return;
    try {
      report = await read(connection, flags.queue ?? (await connection.inspector.queues()));
    } catch (error) {
      if (!hasCode(error, 'KEELQ_UNAVAILABLE')) throw error;
      report = { error: messageOf(error) };
    }
  }
}

async function read({ inspector, databases }: Connection, names: readonly string[]): Promise<Report> {
  const readOne = async (queue: string): Promise<QueueReport> => {
    const [state, history] = await Promise.all([inspector.status(queue), inspector.history(queue)]);
    const minute = minuteOf(history, state.now);
    const { succeeded, retried, failed, seconds } = minute;
    const rates = { succeeded: succeeded / seconds, retried: retried / seconds, failed: failed / seconds };
    return { ...state, rates, minute, condition: conditionsOf(state, minute)[0] as Condition };
  };
  const [queues, reports] = await Promise.all([Promise.all(names.map(readOne)), databases.read()]);
  const counts = reports.flatMap(({ count }) => count ?? []);
  return {
    queues,
    databases: reports,
    parked: counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined,
  };
}

const QUEUE_COLUMNS: readonly Column<QueueReport>[] = [
  { title: 'QUEUE', cell: ({ queue }) => printable(queue) },
  ...COMMAND_STATES.map((state) => ({
    title: state.toUpperCase(),
    cell: ({ counts }: QueueReport) =>
      (state === 'failed' && counts.failed > 0 ? colors.red : String)(formatCount(counts[state])),
    right: true,
  })),
  { title: 'OLDEST', cell: ({ oldestReadyMs: ms }) => (ms === undefined ? '-' : formatMs(ms)), right: true },
  { title: 'DONE/S', cell: ({ rates }) => formatRate(rates.succeeded), right: true },
  { title: 'ERRORS/S', cell: ({ rates }) => formatRate(rates.retried + rates.failed), right: true },
];

const WORKER_COLUMNS: readonly Column<LiveWorker & Pick<QueueStatus, 'queue' | 'now'>>[] = [
  { title: 'WORKER', cell: ({ id }) => printable(id) },
  { title: 'QUEUE', cell: ({ queue }) => printable(queue) },
  { title: 'HOST', cell: ({ host }) => printable(host) },
  { title: 'PID', cell: ({ pid }) => String(pid), right: true },
  { title: 'BUSY', cell: ({ busySlots, concurrency }) => `${busySlots}/${concurrency}`, right: true },
  { title: 'STARTED', cell: ({ startedAt, now }) => formatRelative(Math.min(startedAt, now), now) },
];

function render(report: Report): string {
  if ('error' in report) return colors.red(printable(report.error));
  const workers = report.queues.flatMap(({ queue, now, workers }) => workers.map((one) => ({ ...one, queue, now })));
  const sections = [
    formatTable(report.queues, QUEUE_COLUMNS),
    workers.length > 0 ? formatTable(workers, WORKER_COLUMNS) : 'No live workers.',
    report.queues.flatMap(concernsOf).join('\n'),
    report.databases
      .filter(({ count, setAside }) => count !== 0 || setAside)
      .map((one) => colors.yellow(`${printable(describeDatabase(one))}.`))
      .join('\n'),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function concernsOf(report: QueueReport): string[] {
  const { queue, now, paused, pausedUntil = now, counts, stalled, unhandled, minute, oldestReadyMs = 0 } = report;
  const limited = isLimited(report) ? ' Its limits may be the cause: see "keelq limits".' : '';
  const words: Partial<Record<Condition, string>> = {
    stalled: `has ${stalled > 0 ? plural(stalled, 'stalled command') : plural(counts.ready, 'ready command')} and no worker.`,
    behind: `is running behind: a command has been ready for ${formatMs(oldestReadyMs)}.${limited}`,
    failing: `is failing: ${Math.round(100 * failedShare(minute))}% of the last minute's attempts. See "keelq failures".`,
    unhandled: `has commands with no handler: ${unhandled.join(', ')}`,
    paused: `is paused${paused ? '' : ` by a handler for ${formatMs(pausedUntil - now)}`}. "keelq resume" lets it go on.`,
  };
  const concerns = conditionsOf(report, minute).flatMap((condition) => words[condition] ?? []);
  if (report.pausedReady)
    concerns.push(`has ${plural(report.pausedReady, 'ready command')} of paused tenants. See "keelq tenants".`);
  return concerns.map((concern) => colors.yellow(printable(`Queue "${queue}" ${concern}`)));
}
