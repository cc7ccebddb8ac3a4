import {
  type CommandState,
  type CommandSummary,
  CorruptCommandError,
  type StoredCommand,
  type StoredError,
} from '@keelq/core';
import { type ClaimedCommand, type NewCommand, toStoredCommand } from '@keelq/core/storage';

/*
 * A record is twelve fields joined by tabs. Scripts write the first seven; the rest, the body, never changes.
 *
 *   k1  createdAt  dueAt  attempts  crashes  group  error | priority  orderingKey  name  extras  payload
 *
 * An empty field has its default. In the failed hash `dueAt` is the time of failure. Only the last field may hold a
 * tab. With an empty name, that field is a value that could not be read, byte for byte.
 */
const HEAD = /^k1\t(\d+)\t(\d*)\t(\d*)\t(\d*)\t[^\t]*\t([^\t]*)\t(-?\d*)\t([^\t]*)\t([^\t]*)\t([^\t]*)\t/;
const TABS_BEFORE_PAYLOAD = 11;

type Extras = Pick<NewCommand, 'metadata' | 'reply' | 'maxAttempts' | 'original' | 'parking' | 'dedupeMs'>;

export interface StoredRecord extends ClaimedCommand, Omit<Extras, keyof ClaimedCommand> {
  readonly createdAt: number;
  readonly dueAt: number | undefined;
  readonly priority: number;
  readonly orderingKey: string | undefined;
}

export function encodeBody(command: NewCommand): string {
  const {
    priority = '',
    orderingKey,
    name,
    payload,
    metadata,
    reply,
    maxAttempts,
    original,
    parking,
    dedupeMs,
  } = command;
  const bare = (metadata ?? reply ?? maxAttempts ?? original ?? parking ?? dedupeMs) === undefined;
  const extras = bare
    ? ''
    : JSON.stringify({ metadata, reply, maxAttempts, original, parking, dedupeMs } satisfies Extras);
  const lane = orderingKey === undefined ? '' : JSON.stringify(orderingKey).slice(1, -1);
  return `${priority}\t${lane}\t${name}\t${extras}\t${payload}`;
}

/** The `group` and `error` fields. */
export function encodeError(error: StoredError | undefined): [group: string, error: string] {
  return error === undefined ? ['', ''] : [error.group, JSON.stringify(error)];
}

/** Never throws: what is not a record comes back with an empty name. */
export function decodeRecord(id: string, text: string): StoredRecord {
  const head = HEAD.exec(text);
  if (head === null) return unreadable(id);
  try {
    const record: StoredRecord = {
      id,
      createdAt: Number(head[1]),
      dueAt: head[2] ? Number(head[2]) : undefined,
      attempts: head[3] ? Number(head[3]) : 0,
      crashes: head[4] ? Number(head[4]) : 0,
      error: head[5] ? JSON.parse(head[5]) : undefined,
      priority: head[6] ? Number(head[6]) : 0,
      orderingKey: head[7] ? JSON.parse(`"${head[7]}"`) : undefined,
      name: head[8] as string,
      payload: text.slice(head[0].length),
    };
    return head[9] ? withExtras(record, JSON.parse(head[9])) : record;
  } catch {
    return unreadable(id);
  }
}

function withExtras(
  record: StoredRecord,
  { metadata, reply, maxAttempts, original, parking, dedupeMs }: Extras,
): StoredRecord {
  return Object.assign(record, { metadata, reply, maxAttempts, original, parking, dedupeMs });
}

function unreadable(id: string): StoredRecord {
  return {
    id,
    name: '',
    payload: '',
    createdAt: 0,
    dueAt: undefined,
    attempts: 0,
    crashes: 0,
    priority: 0,
    orderingKey: undefined,
  };
}

/** Of a record with an empty name: the value it wraps or, if it is no record at all, the value itself. */
export function unreadableBytes(value: Buffer): Buffer {
  const head = HEAD.exec(value.toString('latin1'));
  if (head?.[8] !== '') return value;
  let offset = 0;
  for (let tabs = 0; tabs < TABS_BEFORE_PAYLOAD; tabs++) offset = value.indexOf('\t', offset) + 1;
  return value.subarray(offset);
}

export function toCommand(queue: string, id: string, text: string): StoredCommand {
  const record = decodeRecord(id, text);
  if (record.name === '') throw new CorruptCommandError(id, new Error('It is not in the keelq record format'));
  const { name, payload, metadata, priority, orderingKey, dueAt: runAt, dedupeMs, parking } = record;
  return toStoredCommand({ id, name, queue, payload, metadata, priority, orderingKey, runAt, dedupeMs, parking });
}

export function toSummary(queue: string, state: CommandState, record: StoredRecord): CommandSummary {
  const { id, name, attempts, crashes, priority, orderingKey, createdAt, error } = record;
  const [dueAt, failedAt] = state === 'failed' ? [undefined, record.dueAt] : [record.dueAt, undefined];
  return { id, queue, name, state, attempts, crashes, priority, orderingKey, createdAt, dueAt, failedAt, error };
}
