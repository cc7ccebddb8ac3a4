import type { Codec, Handler, StoredError } from '@keelq/core';
import {
  checkName,
  checkQueue,
  createPayloadCodec,
  DEFAULT_QUEUE,
  invalidOption,
  LIMITS,
  messageOf,
  type PayloadCodec,
  toStoredError,
} from '@keelq/core/storage';
import { encodeBody, encodeError } from '@keelq/redis-repo/layout';
import { type Bytes, toBytes } from '../bytes.js';

export const STATES = ['pending', 'failed'] as const;
export type State = (typeof STATES)[number];

/** What a command definition returns is one of these. */
export interface DecodedCommand {
  readonly name: string;
  readonly payload: unknown;
  readonly queue?: string;
  /** How many of its PHP dates the built-in decoder cut to milliseconds. The report adds them up. */
  readonly truncatedDates?: number;
}

/** Returning undefined leaves the value to the built-in decoders. Throwing makes it unreadable. */
export type Decode = (
  bytes: Buffer,
  context: { readonly id: string; readonly state: State },
) => DecodedCommand | undefined | PromiseLike<DecodedCommand | undefined>;

/** From old names to new ones. A name that it does not map stays as it is. */
export type Rename = Readonly<Record<string, string>> | ((name: string) => string | undefined);

export interface NamingOptions {
  readonly rename?: Rename;
  /** Each command goes to the queue of its handler. Default: none, so the default queue. */
  readonly handlers?: readonly Handler[];
}

/** What is known of a command beside its name and payload. */
export interface Facts {
  readonly id: string;
  readonly original: Buffer;
  /** Set for a command that had failed. */
  readonly error?: StoredError;
  readonly failedAt?: number;
  readonly priority?: number;
  readonly dueAt?: number;
  readonly attempts?: number;
  readonly maxAttempts?: number;
  /** Taken if `id` is in use. Without one, the command stays where it is. */
  readonly spareId?: string;
}

/** What the scripts need beside the body, if anything. */
interface Details extends Pick<Facts, 'failedAt' | 'dueAt' | 'attempts' | 'spareId'> {
  readonly failure?: ReturnType<typeof encodeError>;
  /** How many entries its id was found to have in the `ready` list. */
  readonly entries?: number;
}

/** A command in the form that the scripts take. */
export interface Arrival {
  readonly id: string;
  readonly queue: string;
  readonly state: State;
  readonly body: Bytes;
  readonly details: Details | undefined;
  /** The name and the encoded payload that are in the body, unless the value could not be read. */
  readonly command?: { readonly name: string; readonly payload: string; readonly truncatedDates: number };
  /** Why the value could not be read. */
  readonly reason?: string;
}

/** Gives commands their names and queues, and encodes them. */
export class Converter {
  readonly codec: PayloadCodec;
  readonly #rename: (name: string) => string | undefined;
  readonly #queues = new Map<string, string>();

  constructor({ rename = {}, handlers = [], codecs = [] }: NamingOptions & { readonly codecs?: readonly Codec[] }) {
    this.codec = createPayloadCodec(codecs, LIMITS.payloadBytes);
    this.#rename = typeof rename === 'function' ? rename : toLookup(rename);
    if (!Array.isArray(handlers) || handlers.some((handler) => !handler?.policy)) {
      throw invalidOption('handlers', 'a list of what handle returns', handlers);
    }
    for (const { policy } of handlers) this.#queues.set(policy.name, policy.queue);
  }

  /** A fault in `rename` is the caller's and not the value's, so it is thrown rather than blamed on the value. */
  nameFor(old: unknown, unmapped: unknown = old): unknown {
    const renamed = typeof old === 'string' ? this.#rename(old) : undefined;
    return renamed === undefined ? unmapped : checkName('What rename returns', renamed);
  }

  /** Throws if keelq cannot hold the command as it is. */
  convert(command: Omit<DecodedCommand, 'name'> & { name: unknown }, facts: Facts): Arrival {
    const { id, priority, maxAttempts } = facts;
    const name = checkName("A command's name", command.name);
    const queue = command.queue === undefined ? (this.#queues.get(name) ?? DEFAULT_QUEUE) : checkQueue(command.queue);
    const payload = this.codec.encode(command.payload, name);
    const original = facts.original.toString('base64');
    const body = encodeBody({ id, idGiven: true, name, queue, payload, priority, maxAttempts, original });
    const state = facts.error ? 'failed' : 'pending';
    const truncatedDates = command.truncatedDates ?? 0;
    return { id, queue, state, body, details: detailsOf(facts), command: { name, payload, truncatedDates } };
  }
}

/** A failed record with no name, around the bytes of the value. */
export function toUnreadable(facts: Facts, cause: unknown, code: string, queue: string = DEFAULT_QUEUE): Arrival {
  const { id, original, spareId } = facts;
  const error = toStoredError({ name: 'UnreadableValue', message: messageOf(cause), code });
  const head = Buffer.from(encodeBody({ id, idGiven: true, name: '', queue, payload: '' }));
  const body = toBytes(Buffer.concat([head, original]));
  return {
    id,
    queue,
    state: 'failed',
    body,
    details: detailsOf({ id, original, error, spareId }),
    reason: error.message,
  };
}

function detailsOf({ error, failedAt, dueAt, attempts, spareId }: Facts): Details | undefined {
  if ((error ?? dueAt ?? attempts ?? spareId) === undefined) return undefined;
  return { failure: error && encodeError(error), failedAt, dueAt, attempts, spareId };
}

function toLookup(names: Readonly<Record<string, string>>): (name: string) => string | undefined {
  if (names === null || ![Object.prototype, null].includes(Object.getPrototypeOf(names))) {
    throw invalidOption('rename', 'a plain object or a function', names);
  }
  const lookup = new Map(Object.entries(names).map(([old, name]) => [old, checkName(`rename["${old}"]`, name)]));
  return (name) => lookup.get(name);
}
