import { decodePayload, encodePayload, type PayloadCodec } from '../codec/payload.js';
import { CorruptCommandError } from '../errors.js';
import { checkId, checkInteger, checkName, checkNumber, checkQueue, DEFAULT_QUEUE, LIMITS } from '../limits.js';
import type { Metadata, StoredCommand } from './repository.js';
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

interface RoutingOptions {
  readonly priority?: number;
  readonly orderingKey?: string;
  readonly delayMs?: number;
  readonly runAt?: number;
  readonly dedupeMs?: number;
}

/** Checks the options that decide when a command runs, and sets on it those that have an effect. */
export function setRouting(
  command: NewCommand,
  { priority, orderingKey, delayMs, runAt, dedupeMs }: RoutingOptions,
): void {
  const { priority: most, delayMs: longest } = LIMITS;
  if (priority !== undefined) command.priority = checkInteger('priority', priority, -most, most) || undefined;
  if (orderingKey !== undefined) command.orderingKey = checkId('orderingKey', orderingKey);
  if (delayMs !== undefined) command.delayMs = Math.ceil(checkNumber('delayMs', delayMs, 0, longest)) || undefined;
  if (runAt !== undefined) command.runAt = Math.ceil(checkNumber('runAt', runAt, 0, Date.now() + longest));
  if (dedupeMs !== undefined) command.dedupeMs = Math.ceil(checkNumber('dedupeMs', dedupeMs, 0, longest)) || undefined;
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
    parking: stored.parking,
  };
  setRouting(command, stored);
  return command;
}

export type EncodedCommand = Pick<
  NewCommand,
  'id' | 'name' | 'queue' | 'payload' | 'metadata' | 'priority' | 'orderingKey' | 'runAt' | 'dedupeMs' | 'parking'
>;

/** The reverse of `toNewCommand`. Fields at their defaults are left out. */
export function toStoredCommand(command: EncodedCommand): StoredCommand {
  try {
    const stored: { -readonly [Key in keyof StoredCommand]: StoredCommand[Key] } = {
      name: command.name,
      payload: decodePayload(command.payload),
    };
    if (command.queue !== DEFAULT_QUEUE) stored.queue = command.queue;
    if (command.priority) stored.priority = command.priority;
    if (command.orderingKey !== undefined) stored.orderingKey = command.orderingKey;
    if (command.runAt !== undefined) stored.runAt = command.runAt;
    if (command.dedupeMs !== undefined) stored.dedupeMs = command.dedupeMs;
    if (command.metadata !== undefined) stored.metadata = decodePayload(command.metadata) as Metadata;
    if (command.parking !== undefined) stored.parking = command.parking;
    return stored;
  } catch (cause) {
    throw new CorruptCommandError(command.id, cause);
  }
}
