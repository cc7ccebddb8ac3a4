import { chooseQueues, withConnection } from '../../config/connection.js';
import {
  changeSchedule,
  type ListedSchedule,
  listSchedules,
  type ScheduleAction,
  type SchedulePage,
} from '../../operations/schedules.js';
import { type CommonFlags, singleQueue, UsageError } from '../flags.js';
import { confirm } from '../terminal/confirm.js';
import { printResult } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { formatMs, formatTime, plural, printable, printableKey } from '../terminal/text.js';

interface ScheduleFlags extends CommonFlags {
  readonly name?: string;
  readonly limit: number;
  readonly cursor?: string;
  readonly yes?: boolean;
}

export function schedules(flags: ScheduleFlags, action?: ScheduleAction, name?: string): Promise<void> {
  if (action && name === undefined) throw new UsageError(`Name the schedule to ${action}`);
  const queue = singleQueue(flags, 'schedules');
  const query = { queue, name: flags.name, limit: flags.limit, cursor: flags.cursor };
  return withConnection(flags, async ({ inspector, repository }) => {
    await chooseQueues(inspector, flags);
    if (!action || name === undefined) return printResult(flags, await listSchedules(repository, query), render);
    if (action === 'remove' && !flags.yes) await confirm(printable(`Remove the schedule "${name}"?`));
    printResult(
      flags,
      await changeSchedule(repository, action, name, queue),
      ({ message }) => `${printable(message)}.`,
    );
  });
}

function nextRunOf({ paused, dormant, nextAt }: ListedSchedule): string {
  if (paused) return 'paused';
  if (dormant) return 'when a worker declares it';
  return nextAt === undefined ? 'never' : formatTime(nextAt, Date.now());
}

function render({ schedules, total, cursor }: SchedulePage): string {
  if (schedules.length === 0) return 'No schedules.';
  const table = formatTable(schedules, [
    { title: 'SCHEDULE', cell: ({ name }) => printableKey(name) },
    { title: 'COMMAND', cell: ({ command }) => printable(command) },
    { title: 'QUEUE', cell: ({ queue }) => printable(queue) },
    {
      title: 'TIMING',
      cell: ({ cron, timeZone, everyMs }) =>
        everyMs ? `every ${formatMs(everyMs)}` : printable(`${cron} (${timeZone})`),
    },
    { title: 'NEXT RUN', cell: nextRunOf },
  ]);
  return cursor ? `${table}\n\n${plural(total, 'schedule')} in all. For the next page, add: --cursor ${cursor}` : table;
}
