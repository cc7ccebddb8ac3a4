import { DevalueError, defaultStringifyOperations, parse, stringify } from 'devalue';
import { isPromise } from '../command/validation.js';
import { messageOf, PayloadError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { type Flaw, instanceMessage, PayloadScan } from './payload-scan.js';

/** Marks devalue's format. No JSON text starts with it. */
const RICH = '~';
const SHOWN_STEPS = 16;

const REDUCERS = { Buffer: (value: unknown) => Buffer.isBuffer(value) && [value.toString('base64')] };
const REVIVERS = { Buffer: ([base64]: [string]) => Buffer.from(base64, 'base64') };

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

/**
 * Turns a value into text that holds no control character. What JSON carries exactly is stored as JSON, which is
 * several times faster; anything else goes through devalue. `kind` and `name` are for the error message.
 */
export function encodePayload(value: unknown, name: string, maxBytes: number, kind = 'payload'): string {
  let flaw: Flaw | undefined;
  let text = '';
  try {
    const scan = new PayloadScan(value);
    flaw = scan.flaw;
    if (!flaw) text = scan.plain ? JSON.stringify(value) : RICH + stringify(value, REDUCERS, OPTIONS);
  } catch (cause) {
    throw refusal(kind, name, cause instanceof DevalueError ? cause.path : '', reasonOf(cause), { cause });
  }
  if (flaw) {
    const { steps, message } = flaw;
    throw refusal(
      kind,
      name,
      steps.slice(0, SHOWN_STEPS).join('') + (steps.length > SHOWN_STEPS ? '...' : ''),
      message,
    );
  }
  if (text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes) {
    throw refusal(kind, name, '', `it takes ${Buffer.byteLength(text)} bytes, and the limit is ${maxBytes}`);
  }
  return text;
}

export function encodeProgress(value: unknown, name: string): string {
  return encodePayload(value, name, LIMITS.metadataBytes, 'progress');
}

export function decodePayload(text: string): unknown {
  return text.startsWith(RICH) ? parse(text.slice(1), REVIVERS) : JSON.parse(text);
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
