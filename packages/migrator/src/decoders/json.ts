import { LIMITS } from '@keelq/core/storage';
import { compareNumber, isInteger, parse, splitNumber } from 'lossless-json';
import { checkDepth, tooDeep } from './depth.js';

/** Converting digits to a BigInt and back takes more than linear time. */
const MAX_DIGITS = 1000;
/** The most that `Number.prototype.toPrecision` takes. */
const MAX_PRECISION = 100;
/** A parser's own message quotes the text, and reasons reach logs. */
const INVALID = 'It is not valid JSON';

/** `JSON.parse`, except that a large integer becomes a BigInt and any other loss is an error. */
export function parseJsonExactly(text: string): unknown {
  // The parser takes about 40 bytes of memory for each character of a string, so it must not see a huge value.
  if (text.length > LIMITS.payloadBytes) throw new Error(`It is JSON of more than ${LIMITS.payloadBytes} characters`);
  try {
    const value = parse(text, undefined, { parseNumber, onDuplicateKey });
    checkNesting(value, 0);
    return value;
  } catch (error) {
    // The parser recurses and has no limit of its own, so very deep nesting overflows the stack.
    if (error instanceof RangeError) throw tooDeep();
    throw error instanceof SyntaxError ? new Error(INVALID) : error;
  }
}

/** `JSON.parse`, with an error that is safe to log. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(INVALID);
  }
}

function parseNumber(token: string): number | bigint {
  if (token.length > MAX_DIGITS) throw new Error(`A JSON number has more than ${MAX_DIGITS} digits`);
  const value = Number(token);
  if (isInteger(token)) return Number.isSafeInteger(value) ? value : BigInt(token);
  if (Number.isFinite(value) && isPrintOf(value, token)) return value;
  throw new Error('A JSON number has more digits or range than a double holds');
}

/** Some languages print a double with more digits than it needs, such as 0.10000000000000001 for 0.1. */
function isPrintOf(value: number, token: string): boolean {
  if (compareNumber(String(value), token) === 0) return true;
  return compareNumber(value.toPrecision(Math.min(splitNumber(token).digits.length, MAX_PRECISION)), token) === 0;
}

/** The parser calls this only when the two values differ. */
function onDuplicateKey(): never {
  throw new Error('A JSON object has the same key twice, with different values');
}

function checkNesting(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  checkDepth(depth);
  for (const member of Object.values(value)) checkNesting(member, depth + 1);
}
