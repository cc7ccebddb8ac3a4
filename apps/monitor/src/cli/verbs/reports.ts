// The verbs that print one table.
import { chooseQueues, withConnection } from '../../config/connection.js';
import { readTenants, type Tenants } from '../../operations/controls.js';
import { findEverywhere } from '../../operations/lookup.js';
import { type NameReport, type NameSearch, readNames, searchNames } from '../../operations/names.js';
import { type Failures, readFailures } from '../../operations/overview.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { type Column, formatTable } from '../terminal/table.js';
import { formatCount, formatLimits, formatMs, formatRate, plural, printable, printableKey } from '../terminal/text.js';

const QUEUE: Column<{ queue: string }> = { title: 'QUEUE', cell: ({ queue }) => printable(queue) };
const NAME: Column<{ name: string }> = { title: 'NAME', cell: ({ name }) => printable(name || '(unreadable)') };
const COUNT: Column<{ count: number }> = { title: 'COUNT', cell: ({ count }) => formatCount(count), right: true };

export function failures(flags: CommonFlags): Promise<void> {
  return withConnection(flags, async ({ inspector }) => {
    printResult(flags, await readFailures(inspector, await chooseQueues(inspector, flags)), renderFailures);
  });
}

function renderFailures({ groups, total }: Failures): string {
  if (groups.length === 0) return 'No failed commands.';
  const table = formatTable(groups, [COUNT, QUEUE, NAME, { title: 'ERROR', cell: ({ group }) => printable(group) }]);
  return total > groups.length
    ? `${table}\n\nThese are the ${groups.length} largest of ${plural(total, 'group')}.`
    : table;
}

export function names(flags: CommonFlags): Promise<void> {
  return withConnection(flags, async ({ inspector }) => {
    const reports = await readNames(inspector, await chooseQueues(inspector, flags));
    printResult(flags, { names: reports }, () => renderNames(reports));
  });
}

function renderNames(reports: readonly NameReport[]): string {
  if (reports.length === 0) return 'No attempt has ended in the last 15 minutes.';
  return formatTable<NameReport>(reports, [
    NAME,
    QUEUE,
    { title: 'RUNS/S', cell: ({ perSecond }) => formatRate(perSecond), right: true },
    { title: 'SUCCEEDED', cell: ({ succeeded }) => formatCount(succeeded), right: true },
    { title: 'RETRIED', cell: ({ retried }) => formatCount(retried), right: true },
    { title: 'FAILED', cell: ({ failed }) => formatCount(failed), right: true },
    { title: 'MEDIAN', cell: ({ medianMs }) => formatMs(medianMs), right: true },
    { title: 'P95', cell: ({ p95Ms }) => formatMs(p95Ms), right: true },
  ]);
}

export function tenants(flags: CommonFlags, tenant: string | undefined): Promise<void> {
  return withConnection(flags, async ({ inspector }) => {
    printResult(flags, await readTenants(inspector, await chooseQueues(inspector, flags), tenant), renderTenants);
  });
}

function renderTenants({ tenants, total }: Tenants): string {
  if (tenants.length === 0) return 'No tenant has ready commands, a pause or limits of its own.';
  const table = formatTable(tenants, [
    { title: 'TENANT', cell: ({ tenant }) => printableKey(tenant) },
    QUEUE,
    { title: 'READY', cell: ({ ready }) => formatCount(ready), right: true },
    { title: 'RUNNING', cell: ({ running }) => formatCount(running), right: true },
    { title: 'OLDEST', cell: ({ oldestReadyMs: ms }) => (ms === undefined ? '-' : formatMs(ms)), right: true },
    { title: 'PAUSED', cell: ({ paused, pausedUntil }) => (paused ? 'yes' : pausedUntil ? 'by a handler' : 'no') },
    { title: 'OWN LIMITS', cell: ({ limits }) => (limits ? formatLimits(limits) : '-') },
  ]);
  const unlisted = total - tenants.filter(({ ready }) => ready > 0).length;
  return unlisted > 0
    ? `${table}\n\n${plural(unlisted, 'more tenant has', 'more tenants have')} ready commands.`
    : table;
}

export function search(flags: CommonFlags, text: string): Promise<number> {
  return withConnection(flags, async ({ inspector }) => {
    const queues = await chooseQueues(inspector, flags);
    const byId = await findEverywhere(inspector, queues, text, { content: false });
    const found = byId.map(({ id, queue, name, state }) => ({ id, queue, name, state }));
    let result: Pick<NameSearch, 'matches' | 'cut'> = { matches: [], cut: false };
    await withProgress(async (show) => {
      for await (const { searched, total, ...step } of searchNames(inspector, text.trim(), queues)) {
        result = step;
        show(`Searched ${formatCount(searched)}`, searched, total);
      }
    });
    const { matches, cut } = result;
    const state: Column<{ state: string }> = { title: 'STATE', cell: (row) => row.state };
    const sections = [
      found.length > 0 && formatTable(found, [{ title: 'ID', cell: ({ id }) => printableKey(id) }, NAME, QUEUE, state]),
      matches.length > 0 && formatTable<(typeof matches)[number]>(matches, [NAME, QUEUE, state, COUNT]),
      cut && 'More names match. Give more of the name.',
    ].filter(Boolean);
    printResult(flags, { found, ...result }, () => sections.join('\n\n') || 'No command has this id, or such a name.');
    return sections.length > 0 ? 0 : 1;
  });
}
