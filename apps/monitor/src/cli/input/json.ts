import { messageOf } from '@keelq/core/storage';

/** Only a long run of digits or a large exponent can be a number that JavaScript does not hold. */
const SUSPECT = /\d{16}|\de\+?\d{3}/i;
const STRINGS_AND_NUMBERS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** As `JSON.parse`, but refuses a number that it would silently change, such as a 64-bit id. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new Error(`not valid JSON (${messageOf(cause)})`, { cause });
  }
  if (!SUSPECT.test(text)) return value;
  for (const [token] of text.matchAll(STRINGS_AND_NUMBERS)) {
    if (token.startsWith('"') || isExact(token)) continue;
    throw new Error(`the number ${token.slice(0, 40)} would become ${Number(token)}. Write it as a string`);
  }
  return value;
}

function isExact(literal: string): boolean {
  const value = Number(literal);
  return Number.isFinite(value) && (!/^-?\d{16,}$/.test(literal) || String(value) === literal);
}
