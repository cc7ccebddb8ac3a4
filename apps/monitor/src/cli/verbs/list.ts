import { COMMAND_STATES, type CommandState, type CommandSummary, type Inspector } from '@keelq/core';
import { LIMITS } from '@keelq/core/storage';
import { chooseQueues, withConnection } from '../../config/connection.js';
import { shorten } from '../../operations/shown-text.js';
import { type CommonFlags, type FilterFlags, filterOf, UsageError } from '../flags.js';
import { warnOfMisspeltName } from '../misspelling.js';
import { printResult } from '../terminal/output.js';
import { type Column, formatTable } from '../terminal/table.js';
import { formatError, formatRelative, formatState, printable, printableKey } from '../terminal/text.js';

const ERROR_LENGTH = 60;

interface ListFlags extends CommonFlags, FilterFlags {
  readonly state?: CommandState | 'pending';
  readonly limit: number;
  readonly cursor?: string;
}

/** One state of one queue, and how far it has been read. */
interface Section {
  readonly queue: string;
  readonly state: CommandState;
  readonly cursor?: string;
}

interface Page {
  readonly commands: readonly CommandSummary[];
  readonly cursor: string | undefined;
}

export function list(flags: ListFlags): Promise<void> {
  return withConnection(flags, async ({ inspector }) => {
    const { state: wanted, cursor } = flags;
    const states = COMMAND_STATES.filter((state) =>
      wanted === 'pending' ? state !== 'failed' && state !== 'completed' : state === (wanted ?? state),
    );
    const queues = await chooseQueues(inspector, flags);
    const sections = queues.flatMap((queue) => states.map((state) => ({ queue, state })));
    const page = await readPage(inspector, cursor ? resume(sections, cursor) : sections, flags);
    if (page.commands.length === 0) await warnOfMisspeltName(inspector, queues, flags.name);
    printResult(flags, page, render);
  });
}

function toCursor({ queue, state, cursor = '' }: Section): string {
  return Buffer.from([queue, state, cursor].join('\n')).toString('base64url');
}

function resume(sections: readonly Section[], text: string): Section[] {
  const [queue, state, ...rest] = Buffer.from(text, 'base64url').toString().split('\n');
  const index = sections.findIndex((section) => section.queue === queue && section.state === state);
  if (index < 0) throw new UsageError('This --cursor does not come from a list with the same --queue and --state');
  return [{ ...(sections[index] as Section), cursor: rest.join('\n') || undefined }, ...sections.slice(index + 1)];
}

/** Once the page is full, it looks on for one more command, so that a cursor never leads to an empty page. */
async function readPage(inspector: Inspector, sections: readonly Section[], flags: ListFlags): Promise<Page> {
  const { limit } = flags;
  const commands: CommandSummary[] = [];
  for (const { queue, state, cursor: start } of sections) {
    let cursor = start;
    do {
      const room = limit - commands.length;
      const page = await inspector.list({
        ...filterOf(flags),
        queue,
        state,
        cursor,
        limit: Math.min(room || 1, LIMITS.batchCount),
      });
      if (room === 0 && page.commands.length > 0) return { commands, cursor: toCursor({ queue, state, cursor }) };
      commands.push(...page.commands);
      cursor = page.cursor;
    } while (cursor !== undefined);
  }
  return { commands, cursor: undefined };
}

function whenOf({ state, createdAt, dueAt, failedAt, completedAt }: CommandSummary): string {
  const now = Date.now();
  if ((state === 'delayed' || state === 'waiting') && dueAt !== undefined) return `due ${formatRelative(dueAt, now)}`;
  return formatRelative(Math.min(completedAt ?? failedAt ?? createdAt, now), now);
}

function errorOf({ error }: CommandSummary): string {
  const { text, omitted } = shorten(error ? formatError(error) : '', ERROR_LENGTH);
  return omitted > 0 ? `${text}…` : text;
}

const COLUMNS: readonly Column<CommandSummary>[] = [
  { title: 'ID', cell: ({ id }) => printableKey(id) },
  { title: 'NAME', cell: ({ name }) => printable(name || '(unreadable)') },
  { title: 'QUEUE', cell: ({ queue }) => printable(queue) },
  { title: 'STATE', cell: formatState },
  { title: 'TRIES', cell: ({ attempts }) => String(attempts), right: true },
  { title: 'WHEN', cell: whenOf },
  { title: 'ERROR', cell: errorOf },
];

function render({ commands, cursor }: Page): string {
  if (commands.length === 0) return 'No commands.';
  return formatTable(commands, COLUMNS) + (cursor ? `\n\nFor the next page, add: --cursor ${cursor}` : '');
}
