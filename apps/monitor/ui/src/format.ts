import type { Limits } from '@keelq/core';
import prettyMs from 'pretty-ms';

const WHOLE = new Intl.NumberFormat('en');
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export const whole = WHOLE.format;

export function compact(value: number): string {
  return COMPACT.format(value < 10 ? Number(value.toPrecision(2)) : value);
}

export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  if (ms > 0 && ms < 1) return `${Number((1000 * ms).toPrecision(3))}µs`;
  if (ms < 10) return `${Number(ms.toFixed(1))}ms`;
  return prettyMs(Math.round(ms), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

export function relative(at: number, now: number): string {
  if (Math.abs(at - now) < 1000) return 'now';
  const span = prettyMs(Math.abs(at - now), { unitCount: at > now ? 2 : 1, secondsDecimalDigits: 0 });
  return at > now ? `in ${span}` : `${span} ago`;
}

export function moment(at: number): string {
  return MOMENT.format(at);
}

export function clock(at: number): string {
  return CLOCK.format(at);
}

/** Empty when there are none. */
export function describeLimits({ concurrency, rate }: Limits = {}): string {
  return [concurrency && `${whole(concurrency)} at once`, rate && `${whole(rate.max)} per ${duration(rate.perMs)}`]
    .filter(Boolean)
    .join(', ');
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Spells out the characters that would otherwise be unseen, or would reorder the text around them. */
export function visible(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u200b\u202a-\u202e\u2066-\u2069\ufeff]/gu, escaped);
}

/** For an id or a tenant, where white space may be all that sets it apart from another. */
export function exact(key: string): string {
  return visible(key)
    .replace(/[^\S ]/g, escaped)
    .replace(/^ +| +$| {2,}/g, (spaces) => '␣'.repeat(spaces.length));
}

export function nameOf({ name }: { name: string }): string {
  return name === '' ? 'Unreadable value' : visible(name);
}
