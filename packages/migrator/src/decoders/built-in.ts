import { checkKnown, invalidOption } from '@keelq/core/storage';
import type { DecodedCommand } from '../target/convert.js';
import { parseJsonExactly } from './json.js';
import { decodePhp } from './php.js';
import { PHP_DATES, type PhpDates } from './php-date.js';

export interface DecoderOptions {
  /**
   * What a PHP date becomes. `'truncate'` (default): a Date, cut to milliseconds. `'exact'`: a Date, and one with
   * microseconds is unreadable. `'text'`: ISO 8601 in UTC, with all six decimals.
   */
  readonly phpDates?: PhpDates;
}

const DECODERS = {
  utf8: new TextDecoder('utf-8', { fatal: true }),
  fffe: new TextDecoder('utf-16le', { fatal: true }),
  feff: new TextDecoder('utf-16be', { fatal: true }),
};
const PADDING = new Set([0x20, 0x09, 0x0d, 0x0a, 0xef, 0xbb, 0xbf]);

/** The built-in decoder, for use as or inside `decode`. It reads a PHP-serialized object, or JSON with a name and a payload. */
export function createDecoder(options: DecoderOptions = {}): (bytes: Buffer) => DecodedCommand {
  checkKnown('createDecoder', options, ['phpDates']);
  const { phpDates = 'truncate' } = options;
  if (!PHP_DATES.includes(phpDates)) throw invalidOption('phpDates', `one of ${PHP_DATES.join(', ')}`, phpDates);
  return (bytes) => decodeCommand(bytes, phpDates);
}

function decodeCommand(bytes: Buffer, phpDates: PhpDates): DecodedCommand {
  const first = bytes.find((byte) => !PADDING.has(byte));
  if (first === 0x4f || first === 0x43) return decodePhp(bytes, phpDates);
  if (first !== 0x7b && first !== 0xff && first !== 0xfe) {
    throw new Error('It is neither a PHP-serialized object nor a JSON object. Other encodings need the decode option');
  }
  const value = decodeJson(bytes) as { name: unknown; payload: unknown } | null;
  if (typeof value?.name !== 'string' || !Object.hasOwn(value, 'payload')) {
    throw new Error('It is JSON without a name and a payload');
  }
  return { name: value.name, payload: value.payload };
}

/** A byte-order mark chooses the encoding, and is dropped. */
function decodeJson(bytes: Buffer): unknown {
  const decoder = bytes[0] === 0xff ? DECODERS.fffe : bytes[0] === 0xfe ? DECODERS.feff : DECODERS.utf8;
  return parseJsonExactly(decoder.decode(bytes));
}
