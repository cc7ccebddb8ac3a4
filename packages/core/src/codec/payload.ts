// Turns payloads, results, progress and metadata into text and back. What JSON carries exactly is stored as JSON,
// which is several times faster; anything else goes through devalue. The text holds no control character.
import { DevalueError, defaultStringifyOperations, parse, stringify } from 'devalue';
import { isPromise } from '../command/validation.js';
import { KeelqError, messageOf, PayloadError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { type Codec, CodecSet, CodecValue } from './codec.js';
import { fromErrorFields } from './error-value.js';
import { toExactJson } from './exact-json.js';
import { type Flaw, instanceMessage, PayloadScan } from './payload-scan.js';

/** Marks devalue's format. No JSON text starts with it. */
const RICH = '~';
const SHOWN_STEPS = 16;

const REDUCERS = { Buffer: (value: unknown) => Buffer.isBuffer(value) && [value.toString('base64')] };
const REVIVERS = {
  Buffer: ([base64]: [string]) => Buffer.from(base64, 'base64'),
  Error: fromErrorFields,
  Codec: ([name, value]: [string, unknown]): unknown => new CodecValue(name, value),
};

const OPTIONS: Parameters<typeof stringify>[2] = {
  operations: {
    // devalue stores the whole buffer behind a view, which may be a pool that holds other data.
    viewInfo(view) {
      const { buffer, byteOffset, byteLength, length } = defaultStringifyOperations.viewInfo(view);
      const own = buffer.byteLength === byteLength ? buffer : buffer.slice(byteOffset, byteOffset + byteLength);
      return { buffer: own, byteOffset: 0, byteLength, length, bufferByteLength: byteLength };
    },
  },
};

/** Encodes and decodes with the codecs of one bus. */
export interface PayloadCodec {
  /** `name` is the command's, and `kind` says what the value is. Both are for the error message. */
  encode(value: unknown, name: string, kind?: string, maxBytes?: number): string;
  /** Throws an error with the code `KEELQ_NO_CODEC` if the text needs a codec that the bus lacks. */
  decode(text: string): unknown;
  hasCodecFor(instance: object): boolean;
}

export function createPayloadCodec(list: readonly Codec[], maxPayloadBytes: number): PayloadCodec {
  const codecs = new CodecSet(list);
  const revivers = { ...REVIVERS, Codec: ([name, value]: [string, unknown]) => revive(codecs, name, value) };
  return {
    encode: (value, name, kind = 'payload', maxBytes = maxPayloadBytes) => encode(value, name, maxBytes, kind, codecs),
    decode: (text) => decode(text, revivers),
    hasCodecFor: (instance) => codecs.for(instance) !== undefined,
  };
}

/** For code without a bus. It writes back unchanged any `CodecValue` that `decodePayload` made. */
export function encodePayload(value: unknown, name: string, maxBytes: number, kind = 'payload'): string {
  return encode(value, name, maxBytes, kind, undefined);
}

/** For code without a bus. An instance of a user's class comes back as a `CodecValue`. */
export function decodePayload(text: string): unknown {
  return decode(text, REVIVERS);
}

function encode(value: unknown, name: string, maxBytes: number, kind: string, codecs: CodecSet | undefined): string {
  let text: string | Flaw;
  try {
    text = toExactJson(value) ?? toRichText(value, codecs);
  } catch (cause) {
    throw refusal(kind, name, cause instanceof DevalueError ? cause.path : '', reasonOf(cause), { cause });
  }
  if (typeof text !== 'string') {
    const { steps, message } = text;
    const path = steps.slice(0, SHOWN_STEPS).join('') + (steps.length > SHOWN_STEPS ? '...' : '');
    throw refusal(kind, name, path, message);
  }
  if (text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes) {
    throw refusal(kind, name, '', `it takes ${Buffer.byteLength(text)} bytes, and the limit is ${maxBytes}`);
  }
  return text;
}

function toRichText(value: unknown, codecs: CodecSet | undefined): string | Flaw {
  const scan = new PayloadScan(value, codecs);
  return scan.flaw ?? RICH + stringify(value, reducersFor(scan), OPTIONS);
}

export function encodeProgress(value: unknown, name: string, codec?: PayloadCodec): string {
  return codec
    ? codec.encode(value, name, 'progress', LIMITS.metadataBytes)
    : encodePayload(value, name, LIMITS.metadataBytes, 'progress');
}

function reducersFor({ substitutes }: PayloadScan): Record<string, (value: unknown) => unknown> {
  if (!substitutes) return REDUCERS;
  return {
    Codec(value) {
      const substitute = substitutes.get(value);
      return substitute?.codec !== undefined && [substitute.codec, substitute.value];
    },
    // devalue tries these in order, so a substitute that is still unclaimed is that of an Error.
    Error: (value) => substitutes.get(value)?.value,
    ...REDUCERS,
  };
}

function decode(text: string, revivers: typeof REVIVERS): unknown {
  return text.startsWith(RICH) ? parse(text.slice(1), revivers) : JSON.parse(text);
}

function revive(codecs: CodecSet, name: string, value: unknown): unknown {
  const codec = codecs.named(name);
  if (codec) return codec.decode(value as never);
  const remedy = 'Add it to the codecs of createCommandBus in this process';
  throw new KeelqError('KEELQ_NO_CODEC', `A stored value needs the codec "${name}", which this bus lacks. ${remedy}`);
}

function reasonOf(error: unknown): string {
  const value = error instanceof DevalueError ? error.value : undefined;
  if (isPromise(value)) return 'is a Promise; await it first';
  const className = typeof value === 'object' ? value?.constructor?.name : undefined;
  return className && className !== 'Object' ? instanceMessage(className) : messageOf(error);
}

function refusal(kind: string, name: string, path: string, message: string, options?: ErrorOptions): PayloadError {
  return new PayloadError(`${kind} for "${name}"`, [{ path: path.replace(/^\./, ''), message }], options);
}
