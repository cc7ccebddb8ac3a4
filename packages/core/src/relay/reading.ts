// The reading step of a relay's pass. A queue's epoch is learnt before the rows are read, so that the queue can tell
// later whether the reading is out of date. A row that is not a command is set aside, and holds up no other.
import { warn } from '../bus/events.js';
import { CorruptCommandError, messageOf } from '../errors.js';
import type { RelayRow, RelaySource, RowRequest } from '../storage/relay-source.js';
import type { RelayTarget } from '../storage/writer.js';
import { type Redeemed, redeem, stamp } from './ticket.js';

/** Shared by all databases that cannot tell their name. Their marks are unique, so only their epoch is common. */
export const UNNAMED_SOURCE = 'unnamed';

/** A database, with the epoch that the queue had for it before its rows were read. */
export interface Origin {
  readonly source: RelaySource;
  readonly name: string;
  readonly epoch: string;
}

export interface ReadRow extends Redeemed {
  readonly origin: Origin;
}

export interface Reading {
  readonly rows: ReadRow[];
  /** Whether another reading may find further rows once these are gone. */
  readonly more: boolean;
  readonly setAside: number;
}

export type SourceErrorListener = (source: RelaySource, error: unknown) => void;

const NOTHING: Reading = { rows: [], more: false, setAside: 0 };

/** A database's failure is reported and reads as no rows, so it keeps nothing from the others. The queue's is thrown. */
export async function readSource(
  source: RelaySource,
  { target, queue, request }: { target: RelayTarget; queue: string; request: RowRequest },
  onError: SourceErrorListener,
): Promise<Reading> {
  const report = (error: unknown): undefined => void onError(source, error);
  const identity = await source.name().then((name) => ({ name }), report);
  if (!identity) return NOTHING;
  const { name = UNNAMED_SOURCE } = identity;
  const origin = { source, name, epoch: await target.epoch(queue, name) };
  const page = await source.read(queue, request).catch(report);
  if (!page) return NOTHING;

  const rows: ReadRow[] = [];
  const discards: Promise<boolean | undefined>[] = [];
  for (const row of page.rows) {
    try {
      const { command, at, doubt } = redeem(row, identity.name !== undefined);
      if (command.queue !== queue) throw new TypeError('it is filed under another queue than its own');
      // Databases without a name cannot be told apart, so each such row counts as from one of its own. They are read in
      // the order of their stamps anyway.
      if (command.ageMs !== undefined) command.row = { database: identity.name ?? row.id, stamp: at };
      rows.push({ row, command, at, doubt, origin });
    } catch (cause) {
      discards.push(setAside(source, row, cause).then(() => true, report));
    }
  }
  return { rows, more: page.more, setAside: (await Promise.all(discards)).filter(Boolean).length };
}

async function setAside(source: RelaySource, row: RelayRow, cause: unknown): Promise<void> {
  await source.setAside(row, new CorruptCommandError(row.id, cause));
  // The JSON parser's message quotes the text, which may hold part of a payload.
  const reason = cause instanceof SyntaxError ? 'it is not valid JSON' : messageOf(cause);
  const message = `Row ${JSON.stringify(row.id)} cannot be moved to the queue: ${reason}`;
  warn('KEELQ_CORRUPT_COMMAND', `${message}. It stays in its database, marked as failed`);
}

/** Commands with one ordering key may be parked in several databases, so their rows are put in the order of dispatch. */
export function mergeReadings(readings: readonly Reading[]): Reading {
  if (readings.length === 1) return readings[0] as Reading;
  // Beyond the end of a page that was cut short, its database may hold a row that comes before those of the others.
  const knownUntil = Math.min(...readings.filter(({ more }) => more).map(({ rows }) => rows.at(-1)?.at ?? 0));
  return {
    rows: readings.flatMap(({ rows }) => rows.filter(({ at }) => at <= knownUntil)).sort((a, b) => a.at - b.at),
    more: readings.some(({ more }) => more),
    setAside: readings.reduce((sum, { setAside }) => sum + setAside, 0),
  };
}

/** Leaves out what was dispatched after `until`, a value of `stamp()`. */
export function cutOff(reading: Reading, until: number | undefined): Reading {
  if (until === undefined) return reading;
  const now = stamp();
  // A stamp in the future is from a clock that was wrong, and waiting for it would strand the command.
  const end = reading.rows.findIndex(({ at }) => at > until && at < now);
  return end < 0 ? reading : { ...reading, rows: reading.rows.slice(0, end), more: false };
}
