import type { OutcomeEvent, StoredError } from '@keelq/core';
import type { CommonFlags } from '../cli/flags.js';
import { print } from '../cli/terminal/output.js';
import { colors, formatError, formatMs, printable, printableJson, printableLines } from '../cli/terminal/text.js';

/** One line of the log. It is plain JSON, so that a worker process can send it to its supervisor. */
export interface LogEntry {
  readonly level: 'info' | 'warn' | 'error';
  readonly event: string;
  readonly msg: string;
  /** The command's. */
  readonly id?: string;
  readonly name?: string;
  readonly outcome?: OutcomeEvent['type'];
  readonly attempt?: number;
  readonly durationMs?: number;
  readonly delayMs?: number;
  readonly error?: Omit<StoredError, 'group'>;
  /** Under `--processes`, which one, counted from 1. */
  readonly process?: number;
  readonly [field: string]: unknown;
}

export type Log = (entry: LogEntry) => void;

const LINK_QUIET_MS = 10_000;
const NAME_WIDTH = 18;
const OUTCOME_WIDTH = 'succeeded'.length;
const DURATION_WIDTH = 7;

export function logsJson({ json }: CommonFlags): boolean {
  return json === true || !process.stdout.isTTY;
}

export async function openLog(flags: CommonFlags): Promise<Log> {
  if (!logsJson(flags)) return terminalLog();
  const { pino } = await import('pino');
  const logger = pino({ hooks: { streamWrite: printableJson } }, pino.destination({ sync: true }));
  return ({ level, msg, ...fields }) => logger[level](fields, msg);
}

/** The dashboard's link may be the only place that has its token, so it is said again once it has scrolled away. */
function terminalLog(): Log {
  let link: { entry: LogEntry; at: number; linesSince: number } | undefined;
  const log: Log = (entry) => {
    print(`${colors.dim(new Date().toTimeString().slice(0, 8))} ${formatEntry(entry)}`);
    if (entry.link) link = { entry, at: performance.now(), linesSince: 0 };
    else if (link && ++link.linesSince >= process.stdout.rows && performance.now() - link.at > LINK_QUIET_MS)
      log(link.entry);
  };
  return log;
}

export function formatEntry(entry: LogEntry): string {
  const origin = entry.process === undefined ? '' : colors.dim(`#${entry.process} `);
  if (entry.outcome) return origin + formatOutcome(entry);
  if (entry.event === 'output')
    return `${origin}${colors.dim(`${printable(entry.id ?? 'child')} |`)} ${printable(entry.msg)}`;
  return origin + (entry.link ? colors.cyan(printable(entry.msg)) : paint(entry, printable(entry.msg)));
}

function paint({ level, outcome }: LogEntry, text: string): string {
  if (level === 'info') return outcome === 'succeeded' ? colors.green(text) : text;
  return level === 'warn' ? colors.yellow(text) : colors.red(text);
}

function formatOutcome(entry: LogEntry): string {
  const { id = '', name = '', outcome = '', attempt = 1, durationMs = 0, delayMs, error } = entry;
  const notes = [attempt > 1 && `attempt ${attempt}`, delayMs !== undefined && `again in ${formatMs(delayMs)}`];
  const columns = [
    paint(entry, outcome.padEnd(OUTCOME_WIDTH)),
    printable(name).padEnd(NAME_WIDTH),
    colors.dim(printable(id)),
    formatMs(durationMs).padStart(DURATION_WIDTH),
    error && formatError(error),
    notes.some(Boolean) && colors.dim(`(${notes.filter(Boolean).join(', ')})`),
  ];
  return columns.filter(Boolean).join(' ');
}

/** The entry with its error's whole stack. */
export function formatEntryInFull(entry: LogEntry): string {
  const stack = entry.error?.stack;
  return stack ? `${formatEntry(entry)}\n${colors.dim(printableLines(stack, '  '))}` : formatEntry(entry);
}
