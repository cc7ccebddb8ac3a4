import {
  type BullMQReport,
  type MigrationProgress,
  type MigrationReport,
  migrateFromBullMQ,
  migrate as migrateKeys,
  type Report,
} from '@keelq/migrator';
import { pick } from '../../config/config.js';
import { loadConfig } from '../../config/config-file.js';
import { serverOptions } from '../../config/connection.js';
import { trapSignals } from '../../runtime/signals.js';
import { type CommonFlags, singleQueue, UsageError } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { colors, formatCount, plural, printable } from '../terminal/text.js';

interface MigrateFlags extends CommonFlags {
  readonly from: 'keys' | 'bullmq';
  readonly source?: string;
  readonly bullmqPrefix?: string;
  readonly dryRun?: boolean;
}

const SKIPPED: Readonly<Record<string, string>> = {
  otherType: 'not a string key',
  conflict: 'the id is taken by another command',
  duplicate: 'already moved',
  active: 'running in BullMQ',
  flow: 'part of a flow',
  scheduler: 'the next job of a scheduler',
};

export async function migrate(flags: MigrateFlags): Promise<number> {
  const { source, bullmqPrefix, dryRun } = checkFlags(flags);
  const queue = singleQueue(flags, 'migrate');
  const config = await loadConfig(flags);
  const { stop: signal } = trapSignals();
  const report = await withProgress<Report>((show) => {
    const onProgress = (progress: MigrationProgress): void =>
      show(countsOf(progress, dryRun), progress.scanned, progress.total);
    const options = {
      ...serverOptions(flags, config),
      ...pick(config, ['rename', 'handlers']),
      dryRun,
      onProgress,
      signal,
    };
    if (source === undefined) return migrateKeys({ ...options, decode: config.decode, codecs: config.codecs });
    return migrateFromBullMQ({ ...options, source, queue, bullmqPrefix });
  }).catch((error) => {
    throw signal.aborted ? new Error('Interrupted. Nothing is lost, and running it again takes up the rest') : error;
  });
  printResult(flags, report, render);
  return report.unreadable > 0 ? 1 : 0;
}

function checkFlags(flags: MigrateFlags): MigrateFlags {
  const { from, source, bullmqPrefix, queue } = flags;
  if (from === 'bullmq' && source === undefined)
    throw new UsageError("--from bullmq needs --source, the BullMQ queue's name");
  if (from === 'keys' && (source ?? bullmqPrefix ?? queue) !== undefined) {
    throw new UsageError('--source, --bullmq-prefix and --queue go with --from bullmq');
  }
  return flags;
}

function countsOf({ moved, skipped, unreadable }: MigrationProgress | Report, dryRun: boolean | undefined): string {
  const counts = `${formatCount(moved)} moved, ${formatCount(skipped)} skipped, ${formatCount(unreadable)} unreadable`;
  return dryRun ? `Dry run, nothing is changed: ${counts}` : counts;
}

function describeObstacles({ wouldNotRun }: Report): string[] {
  if (wouldNotRun === undefined || wouldNotRun.groups.length === 0) return [];
  const { noHandler, invalid, groups } = wouldNotRun;
  return [
    `Would not run: ${formatCount(noHandler)} without a handler in the config, ${formatCount(invalid)} refused by a schema.`,
    ...groups.map(({ count, id, reason }) => printable(`  ${formatCount(count)} such as ${id}: ${reason}`)),
  ];
}

function render(
  report: Report & Partial<Pick<BullMQReport, 'schedulers' | 'liveWorkers'> & Pick<MigrationReport, 'truncatedDates'>>,
): string {
  const { queues, movedTo, skippedBecause, problems, unreadable, schedulers, liveWorkers, truncatedDates } = report;
  const details = [
    ...Object.entries(queues).map(([queue, count]) => `${formatCount(count)} to queue "${queue}"`),
    movedTo.failed > 0 && `${formatCount(movedTo.failed)} of those as failed commands`,
    ...Object.entries(skippedBecause).map(
      ([why, count]) => count > 0 && `${formatCount(count)} skipped: ${SKIPPED[why] ?? why}`,
    ),
    truncatedDates && `${plural(truncatedDates, 'PHP date')} cut from microseconds to milliseconds`,
    ...problems.map(({ id, reason }) => `${id}: ${reason}`),
  ];
  const advice = [
    ...describeObstacles(report),
    unreadable > 0 && 'Unreadable values go to the failed commands, with their bytes: see "keelq list --state failed".',
    schedulers && `${plural(schedulers, 'job scheduler')} left in BullMQ. Declare each with defineSchedule.`,
    liveWorkers && `The queue has ${plural(liveWorkers, 'live BullMQ worker')}. A real run needs them stopped.`,
  ];
  return [
    countsOf(report, report.dryRun),
    ...details.flatMap((line) => (line ? `  ${printable(line)}` : [])),
    ...advice.flatMap((line) => (line ? colors.yellow(line) : [])),
  ].join('\n');
}
