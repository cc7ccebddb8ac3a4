import { COMMAND_STATES, type HistoryPoint, type LiveWorker, type QueueStatus } from '@keelq/core';
import { HISTORY, hasCode, messageOf } from '@keelq/core/storage';
import { type Connection, chooseQueues, withConnection } from '../../config/connection.js';
import { countParked, describeParked } from '../../operations/parked.js';
import { rest, trapSignals } from '../../runtime/signals.js';
import type { CommonFlags } from '../flags.js';
import { printResult, printWarning } from '../terminal/output.js';
import { type Column, formatTable } from '../terminal/table.js';
import { colors, formatCount, formatMs, formatRelative, plural, printable } from '../terminal/text.js';

const WATCH_EVERY_MS = 1000;
const RATE_SPAN_MS = 60_000;
const CLEAR_SCREEN = '\u001b[H\u001b[J';

interface Rates {
  readonly succeeded: number;
  readonly retried: number;
  readonly failed: number;
}

interface QueueReport extends QueueStatus {
  /** Attempts that ended per second, over about the last minute. */
  readonly rates: Rates;
}

type Report =
  { readonly queues: readonly QueueReport[]; readonly parked: number | undefined } | { readonly error: string };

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

async function read({ inspector, config }: Connection, queues: readonly string[]): Promise<Report> {
  const readOne = async (queue: string): Promise<QueueReport> => {
    const [state, history] = await Promise.all([inspector.status(queue), inspector.history(queue)]);
    return { ...state, rates: ratesOf(history, state.now) };
  };
  const parked = await countParked(config).catch(
    (error) => void printWarning(`Cannot read the fallback: ${messageOf(error)}`),
  );
  return { queues: await Promise.all(queues.map(readOne)), parked };
}

function ratesOf(history: readonly HistoryPoint[], now: number): Rates {
  const since = Math.floor((now - RATE_SPAN_MS) / HISTORY.stepMs) * HISTORY.stepMs;
  const recent = history.filter(({ at }) => at >= since);
  const rate = (kind: keyof Rates): number =>
    (recent.reduce((sum, point) => sum + point[kind], 0) * 1000) / (now - since);
  return { succeeded: rate('succeeded'), retried: rate('retried'), failed: rate('failed') };
}

function formatRate(rate: number): string {
  return rate >= 10 ? formatCount(Math.round(rate)) : String(Number(rate.toPrecision(2)));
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
  { title: 'BUSY', cell: ({ running, concurrency }) => `${running}/${concurrency}`, right: true },
  { title: 'STARTED', cell: ({ startedAt, now }) => formatRelative(Math.min(startedAt, now), now) },
];

function render(report: Report): string {
  if ('error' in report) return colors.red(printable(report.error));
  const workers = report.queues.flatMap(({ queue, now, workers }) => workers.map((one) => ({ ...one, queue, now })));
  const sections = [
    formatTable(report.queues, QUEUE_COLUMNS),
    workers.length > 0 ? formatTable(workers, WORKER_COLUMNS) : 'No live workers.',
    report.queues.flatMap(concernsOf).join('\n'),
    report.parked && colors.yellow(`${describeParked(report.parked)}.`),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function concernsOf({ queue, paused, counts, workers, unhandled }: QueueStatus): string[] {
  const concerns = [
    paused && 'is paused. "keelq resume" lets it go on.',
    counts.ready > 0 && workers.length === 0 && `has ${plural(counts.ready, 'ready command')} and no worker.`,
    unhandled.length > 0 && `has commands with no handler: ${unhandled.join(', ')}`,
  ];
  return concerns.filter(Boolean).map((concern) => colors.yellow(printable(`Queue "${queue}" ${concern}`)));
}
