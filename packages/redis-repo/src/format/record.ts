import { CorruptCommandError, type StoredCommand, type StoredError } from '@keelq/core';
import { type ClaimedCommand, type NewCommand, toStoredCommand } from '@keelq/core/storage';
import { CONSTANTS } from './constants.js';

/*
 * A record is twelve fields joined by tabs. Scripts write the first seven; the rest, the body, never changes.
 *
 *   k1  createdAt  dueAt  attempts  crashes  group  error | priority  keys  name  extras  payload
 *
 * An empty field has its default. In the failed hash `dueAt` is the time of failure. `crashes` is 0 for a command that
 * was held in a crash but had not started. `keys` is the ordering key and then, each after a unit separator, the tenant
 * and the key that a debounce or a schedule implies. Only the last field may hold a tab. With an empty name, that field
 * is a value that could not be read, byte for byte.
 */
const HEAD = /^k1\t(\d+)\t(\d*)\t(\d*)\t(\d*)\t[^\t]*\t([^\t]*)\t(-?\d*)\t([^\t]*)\t([^\t]*)\t([^\t]*)\t/;
const TABS_BEFORE_PAYLOAD = 11;
/** A time in milliseconds has 13 digits. */
const CREATED_AT_END = 'k1\t'.length + 13;
/** The first seven fields of a new record take less than 32 bytes. */
const SMALL_BODY_BYTES = CONSTANTS.LARGE_BYTES - 32;
const KEY_SEPARATOR = '\x1f';

type Extras = Pick<NewCommand, 'metadata' | 'maxAttempts' | 'original' | 'parking' | 'dedupeMs' | 'debounce' | 'keep'> &
  Pick<ClaimedCommand, 'awaited' | 'tickAt'>;

export interface StoredRecord extends ClaimedCommand, Omit<Extras, keyof ClaimedCommand> {
  readonly dueAt: number | undefined;
  readonly priority: number;
  readonly orderingKey: string | undefined;
}

/** `awaited` is for a child, whose parent wants its result. */
export function encodeBody(command: NewCommand, awaited = command.watch !== undefined): string {
  const {
    priority = '',
    name,
    payload,
    metadata,
    maxAttempts,
    original,
    parking,
    dedupeMs,
    debounce,
    keep,
    tick,
  } = command;
  const bare =
    !awaited && (metadata ?? maxAttempts ?? original ?? parking ?? dedupeMs ?? debounce ?? keep ?? tick) === undefined;
  const extras: Extras | undefined = bare
    ? undefined
    : {
        metadata,
        maxAttempts,
        original,
        parking,
        dedupeMs,
        debounce,
        keep,
        awaited: awaited || undefined,
        tickAt: tick?.time,
      };
  return `${priority}\t${encodeKeys(command)}\t${name}\t${extras ? JSON.stringify(extras) : ''}\t${payload}`;
}

/** What comes before the body in a record that is ready at once. */
export function newRecordHead(createdAt: number): string {
  return `k1\t${createdAt}\t\t\t\t\t\t`;
}

/** Whether a new record with this body is certainly not so large that its head is stored apart. */
export function isSmallBody(body: string): boolean {
  // A character takes at most three bytes, so most bodies need no counting.
  return (
    body.length <= SMALL_BODY_BYTES &&
    (3 * body.length <= SMALL_BODY_BYTES || Buffer.byteLength(body) <= SMALL_BODY_BYTES)
  );
}

function encodeKeys({ name, orderingKey, tenant, debounce, tick }: NewCommand): string {
  const own = orderingKey === undefined ? '' : escapeKey(orderingKey);
  let implied = '';
  if (debounce) implied = `${CONSTANTS.IMPLIED_DEBOUNCE}${name}\x1e${escapeKey(debounce.key)}`;
  else if (tick && tick.overlap !== 'allow') implied = CONSTANTS.IMPLIED_SCHEDULE + tick.schedule;
  return tenant === undefined && implied === '' ? own : [own, tenant ?? '', implied].join(KEY_SEPARATOR);
}

/** A key may hold control characters, which names and tenants may not. */
function escapeKey(key: string): string {
  return JSON.stringify(key).slice(1, -1);
}

/** It is read from the head, which a caller may have without the extras. */
export function debounceKeyOf(text: string): string | undefined {
  const implied = HEAD.exec(text)?.[7]?.split(KEY_SEPARATOR)[2];
  return implied?.startsWith(CONSTANTS.IMPLIED_DEBOUNCE) ? JSON.parse(`"${implied.split('\x1e')[1]}"`) : undefined;
}

/** The `group` and `error` fields. */
export function encodeError(error: StoredError | undefined): [group: string, error: string] {
  return error === undefined ? ['', ''] : [error.group, JSON.stringify(error)];
}

/** Never throws: what is not a record comes back with an empty name. */
export function decodeRecord(id: string, text: string): StoredRecord {
  // Most records are untouched, use no option, and have the name of the one before.
  if (text.startsWith(lastPlainHead, CREATED_AT_END) && text.startsWith('k1\t')) {
    const createdAt = Number(text.slice(3, CREATED_AT_END));
    if (createdAt > 0) return blankRecord(id, lastName, text.slice(CREATED_AT_END + lastPlainHead.length), createdAt);
  }
  const head = HEAD.exec(text);
  if (head === null) return blankRecord(id, '', '', 0);
  try {
    const [orderingKey, tenant, impliedKey] = head[7] ? head[7].split(KEY_SEPARATOR) : [];
    const record: StoredRecord = {
      id,
      name: ownName(head[8] as string),
      payload: text.slice(head[0].length),
      createdAt: Number(head[1]),
      dueAt: head[2] ? Number(head[2]) : undefined,
      attempts: head[3] ? Number(head[3]) : 0,
      crashes: head[4] ? Number(head[4]) : 0,
      heldInCrash: head[4] !== '',
      error: head[5] ? JSON.parse(head[5]) : undefined,
      priority: head[6] ? Number(head[6]) : 0,
      keyed: Boolean(orderingKey || impliedKey),
      orderingKey: orderingKey ? JSON.parse(`"${orderingKey}"`) : undefined,
      tenant: tenant ? copyOf(tenant) : undefined,
    };
    return head[9] ? withExtras(record, JSON.parse(head[9])) : record;
  } catch {
    return blankRecord(id, '', '', 0);
  }
}

/** V8 keeps a slice of a string as a view, so a name that outlives its command would keep a whole reply alive. */
function copyOf(slice: string): string {
  return slice.length < 13 ? slice : JSON.parse(JSON.stringify(slice));
}

let lastName = '';
/** What follows the time in a record of that name that has nothing else in its head. */
let lastPlainHead = '\t'.repeat(TABS_BEFORE_PAYLOAD - 1);

function ownName(name: string): string {
  if (name === lastName) return lastName;
  lastName = copyOf(name);
  lastPlainHead = `${'\t'.repeat(TABS_BEFORE_PAYLOAD - 3)}${lastName}\t\t`;
  return lastName;
}

function withExtras(record: StoredRecord, extras: Extras): StoredRecord {
  const { metadata, maxAttempts, original, parking, dedupeMs, debounce, keep, awaited, tickAt } = extras;
  return Object.assign(record, { metadata, maxAttempts, original, parking, dedupeMs, debounce, keep, awaited, tickAt });
}

function blankRecord(id: string, name: string, payload: string, createdAt: number): StoredRecord {
  return {
    id,
    name,
    payload,
    createdAt,
    dueAt: undefined,
    attempts: 0,
    crashes: 0,
    heldInCrash: false,
    error: undefined,
    priority: 0,
    keyed: false,
    orderingKey: undefined,
    tenant: undefined,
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
  return toStoredCommand(Object.assign(record, { queue, runAt: record.dueAt }));
}
