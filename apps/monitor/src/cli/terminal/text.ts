import type { CommandSummary, Limits } from '@keelq/core';
import picocolors from 'picocolors';
import prettyMs from 'pretty-ms';
import { withoutPasswords } from '../../operations/shown-text.js';

/** Controls, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
/** Those of them that JSON leaves as they are. */
const UNSAFE_IN_JSON = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const colors = picocolors.createColors(process.stdout.isTTY === true && process.stdout.hasColors());

function toEscape(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Users' text as one line that can neither drive a terminal nor show the password in a URL. */
export function printable(text: string): string {
  return withoutPasswords(text).replace(UNSAFE, toEscape);
}

/** An id or a tenant. It is quoted if it has white space that would not be seen, which may be all that sets it apart. */
export function printableKey(key: string): string {
  if (!/^\s|\s$|\s\s|[^\S ]/.test(key)) return printable(key);
  return `"${printable(key).replace(/[^\S ]/g, toEscape)}"`;
}

/** As `printable`, but line breaks stay. */
export function printableLines(text: string, indent = ''): string {
  return text
    .split(/\r?\n/)
    .map((line) => indent + printable(line))
    .join('\n');
}

/** The same JSON value, safe to show on a terminal. */
export function printableJson(json: string): string {
  return json.replace(UNSAFE_IN_JSON, toEscape);
}

export function formatCount(count: number): string {
  // Intl takes longer to start than the rest of a short verb's formatting.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatRate(rate: number): string {
  return rate >= 10 ? formatCount(Math.round(rate)) : String(Number(rate.toPrecision(2)));
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatMs(ms: number): string {
  return ms < 10 ? `${Number(ms.toFixed(2))}ms` : prettyMs(ms, { unitCount: 2 });
}

/** Such as "in 5m 2s" or "3h ago". */
export function formatRelative(at: number, now: number): string {
  const span = prettyMs(Math.max(1000, Math.abs(at - now)), { unitCount: 2, secondsDecimalDigits: 0 });
  return at > now ? `in ${span}` : `${span} ago`;
}

export function formatTime(at: number, now: number): string {
  return `${new Date(at).toISOString()} (${formatRelative(at, now)})`;
}

export function formatError({ name, message }: { name: string; message: string }): string {
  return printable(`${name}: ${message}`);
}

export function formatLimits({ concurrency, rate }: Limits = {}): string {
  const parts = [
    concurrency && `${formatCount(concurrency)} at once`,
    rate && `${formatCount(rate.max)} per ${formatMs(rate.perMs)}`,
  ];
  return parts.filter(Boolean).join(', ') || 'none';
}

export function formatState({ state, cancelled }: CommandSummary): string {
  if (state === 'completed') return cancelled ? 'cancelled' : 'succeeded';
  return cancelled ? 'cancelling' : state;
}
