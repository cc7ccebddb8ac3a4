import { decodePayload, encodePayload, type PayloadCodec } from '../codec/payload.js';
import { CorruptCommandError } from '../errors.js';
import {
  checkId,
  checkInteger,
  checkKnown,
  checkName,
  checkNumber,
  checkQueue,
  DEFAULT_QUEUE,
  LIMITS,
} from '../limits.js';
import type { Debounce, Metadata, StoredCommand } from './five-methods.js';
import type { NewCommand } from './writer.js';

/** A command and all its fields as text, for a repository of your own. */
export function serializeCommand(command: StoredCommand): string {
  const payload = encodePayload(command.payload, command.name, Number.POSITIVE_INFINITY);
  return JSON.stringify({ ...command, payload, metadata: encodeMetadata(command.metadata, command.name) });
}

/** The reverse of `serializeCommand`. Throws a `CorruptCommandError` for any other text. */
export function deserializeCommand(id: string, text: string): StoredCommand {
  try {
    const command = JSON.parse(text);
    checkName('name', command.name);
    command.payload = decodePayload(command.payload);
    if (command.metadata) command.metadata = decodePayload(command.metadata);
    return command;
  } catch (cause) {
    throw new CorruptCommandError(id, cause);
  }
}

export function encodeMetadata(metadata: Metadata | undefined, name: string, codec?: PayloadCodec): string | undefined {
  if (metadata === undefined || Object.keys(metadata).length === 0) return undefined;
  if (codec) return codec.encode(metadata, name, 'metadata', LIMITS.metadataBytes);
  return encodePayload(metadata, name, LIMITS.metadataBytes, 'metadata');
}

type RoutingOptions = Pick<
  NewCommand,
  'priority' | 'orderingKey' | 'tenant' | 'delayMs' | 'runAt' | 'dedupeMs' | 'debounce' | 'maxAttempts'
>;

/** Checks the options that decide when a command runs, and sets on it those that have an effect. */
export function setRouting(
  command: NewCommand,
  { priority, orderingKey, tenant, delayMs, runAt, dedupeMs, debounce, maxAttempts }: RoutingOptions,
): void {
  const { priority: most, delayMs: longest } = LIMITS;
  if (priority !== undefined) command.priority = checkInteger('priority', priority, -most, most) || undefined;
  if (orderingKey !== undefined) command.orderingKey = checkId('orderingKey', orderingKey);
  if (delayMs !== undefined) command.delayMs = Math.ceil(checkNumber('delayMs', delayMs, 0, longest)) || undefined;
  if (runAt !== undefined) command.runAt = Math.ceil(checkNumber('runAt', runAt, 0, Date.now() + longest));
  if (dedupeMs !== undefined) command.dedupeMs = Math.ceil(checkNumber('dedupeMs', dedupeMs, 0, longest)) || undefined;
  if (tenant !== undefined) command.tenant = checkName('tenant', tenant);
  if (debounce !== undefined) command.debounce = checkDebounce(debounce);
  if (maxAttempts !== undefined) command.maxAttempts = checkInteger('maxAttempts', maxAttempts, 1);
}

function checkDebounce(debounce: Debounce): Debounce {
  checkKnown('debounce', debounce, ['key', 'waitMs', 'maxWaitMs']);
  const key = checkId('debounce.key', debounce.key);
  const waitMs = Math.ceil(checkNumber('debounce.waitMs', debounce.waitMs, 0, LIMITS.delayMs));
  if (debounce.maxWaitMs === undefined) return { key, waitMs };
  const maxWaitMs = checkNumber('debounce.maxWaitMs', debounce.maxWaitMs, debounce.waitMs, LIMITS.delayMs);
  return { key, waitMs, maxWaitMs: Math.ceil(maxWaitMs) };
}

/** Checks and encodes what `CommandRepository.store` was given. */
export function toNewCommand(id: string, stored: StoredCommand, maxBytes: number = LIMITS.payloadBytes): NewCommand {
  const name = checkName("A command's name", stored?.name);
  const command: NewCommand = {
    id: checkId('id', id),
    idGiven: true,
    name,
    queue: checkQueue(stored.queue ?? DEFAULT_QUEUE),
    payload: encodePayload(stored.payload, name, maxBytes),
    metadata: encodeMetadata(stored.metadata, name),
    keep: stored.keep,
    parking: stored.parking,
  };
  setRouting(command, stored);
  return command;
}

/** The fields that a stored command has just as they are in a new one. */
const PLAIN_FIELDS = [
  'orderingKey',
  'tenant',
  'runAt',
  'dedupeMs',
  'debounce',
  'maxAttempts',
  'keep',
  'parking',
] as const;

export type EncodedCommand = Pick<
  NewCommand,
  'id' | 'name' | 'queue' | 'payload' | 'metadata' | 'priority' | (typeof PLAIN_FIELDS)[number]
>;

/** All of a stored command but the two fields that are encoded. Fields at their defaults are left out. */
export function storedFieldsOf(command: EncodedCommand): Omit<StoredCommand, 'payload' | 'metadata'> {
  const fields: Record<string, unknown> & { name: string } = { name: command.name };
  if (command.queue !== DEFAULT_QUEUE) fields.queue = command.queue;
  if (command.priority) fields.priority = command.priority;
  for (const field of PLAIN_FIELDS) if (command[field] !== undefined) fields[field] = command[field];
  return fields;
}

/** The reverse of `toNewCommand`. */
export function toStoredCommand(command: EncodedCommand): StoredCommand {
  try {
    // A spread that adds fields takes V8 longer than all the rest, and this runs for every command that is read.
    const stored = Object.assign(storedFieldsOf(command), { payload: decodePayload(command.payload) });
    return command.metadata === undefined
      ? stored
      : Object.assign(stored, { metadata: decodePayload(command.metadata) as Metadata });
  } catch (cause) {
    throw new CorruptCommandError(command.id, cause);
  }
}
