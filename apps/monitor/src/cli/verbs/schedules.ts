import { chooseQueues, withConnection } from '../../config/connection.js';
import { type ListedSchedule, listSchedules } from '../../operations/schedules.js';
import { statusesOf } from '../../operations/statuses.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { formatMs, formatTime, printable } from '../terminal/text.js';

export function schedules(flags: CommonFlags): Promise<void> {
  return withConnection(flags, async ({ inspector }) => {
    const chosen = await chooseQueues(inspector, flags);
    // A worker may declare a schedule for a queue that it does not work, so all are read.
    const statuses = await statusesOf(inspector);
    const listed = listSchedules(statuses).filter(({ queue }) => !flags.queue || chosen.includes(queue));
    printResult(flags, { schedules: listed }, () => render(listed, statuses[0]?.now ?? Date.now()));
  });
}

function render(listed: readonly ListedSchedule[], now: number): string {
  if (listed.length === 0) return 'No schedules. One exists only while a live worker declares it.';
  return formatTable(listed, [
    { title: 'SCHEDULE', cell: ({ name }) => printable(name) },
    { title: 'COMMAND', cell: ({ command }) => printable(command) },
    { title: 'QUEUE', cell: ({ queue }) => printable(queue) },
    {
      title: 'TIMING',
      cell: ({ cron, timeZone, everyMs }) =>
        everyMs ? `every ${formatMs(everyMs)}` : printable(`${cron} (${timeZone})`),
    },
    { title: 'WORKERS', cell: ({ workers }) => String(workers), right: true },
    { title: 'NEXT RUN', cell: ({ nextAt }) => (nextAt === undefined ? 'never' : formatTime(nextAt, now)) },
  ]);
}
