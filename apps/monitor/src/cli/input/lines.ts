import { TextDecoder } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatCount } from '../terminal/text.js';

const BOM_BYTES = 3;

export interface Line {
  /** Counted from 1, blank lines included. */
  readonly number: number;
  readonly text: string;
}

/** Input that is at fault at a known line. */
export class LineError extends Error {
  constructor(number: number, problem: string) {
    super(`Line ${number}: ${problem}`);
  }
}

/** The lines that are not blank, trimmed, as many at a time as have arrived. */
export async function* readLines(source: AsyncIterable<Uint8Array>, maxLength: number): AsyncGenerator<Line[]> {
  let number = 1;
  let unfinished = '';
  let afterReturn = false;
  for await (const { text, broken } of decode(source)) {
    const pieces = (afterReturn && text.startsWith('\n') ? text.slice(1) : text).split(/\r\n?|\n/);
    if (text !== '') afterReturn = text.endsWith('\r');
    pieces[0] = unfinished + pieces[0];
    unfinished = pieces.pop() as string;
    const lines = pieces.map((piece) => ({ number: number++, text: piece.trim() })).filter((line) => line.text !== '');
    if (lines.length > 0) yield lines;
    if (broken) throw new LineError(number, 'this is not UTF-8 text. Save the input as UTF-8');
    if (unfinished.length > maxLength)
      throw new LineError(number, `it is longer than ${formatCount(maxLength)} characters`);
  }
  if (unfinished.trim() !== '') yield [{ number, text: unfinished.trim() }];
}

/** Bytes that are no text end the input, with the text before them, instead of becoming other characters. */
async function* decode(source: AsyncIterable<Uint8Array>): AsyncGenerator<{ text: string; broken: boolean }> {
  let decoders: { strict: TextDecoder; lenient: TextDecoder } | undefined;
  let head: Uint8Array = new Uint8Array();
  const convert = (bytes: Uint8Array, stream: boolean): { text: string; broken: boolean } => {
    const encoding = getBOMEncoding(bytes) ?? 'utf-8';
    decoders ??= { strict: new TextDecoder(encoding, { fatal: true }), lenient: new TextDecoder(encoding) };
    const text = decoders.lenient.decode(bytes, { stream });
    try {
      return { text: decoders.strict.decode(bytes, { stream }), broken: false };
    } catch {
      return { text: text.slice(0, text.indexOf('\ufffd')), broken: true };
    }
  };
  for await (const chunk of source) {
    head = Buffer.concat([head, chunk]);
    if (!decoders && head.length < BOM_BYTES) continue;
    yield convert(head, true);
    head = new Uint8Array();
  }
  yield convert(head, false);
}
