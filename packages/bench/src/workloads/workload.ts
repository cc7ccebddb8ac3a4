import { setTimeout as sleep } from 'node:timers/promises';
import { statisticsOf } from '../run/statistics.js';

const CLOCK_GRAIN_MS = 2;

/** One timed run. `spanMs` is what sizes the next one; `readings` are the figures, by name. */
export interface Sample {
  readonly spanMs: number;
  readonly readings: Readonly<Record<string, number>>;
}

/** A workload that is ready to be sampled. A sample rejects if the work was not really done. */
export interface Session {
  sample(size: number): Promise<Sample>;
  close(): Promise<void>;
}

export function perSecond(count: number, spanMs: number): number {
  return (count * 1000) / spanMs;
}

/** A sample whose one reading is a rate. */
export function rateOf(count: number, spanMs: number): Sample {
  return { spanMs, readings: { rate: perSecond(count, spanMs) } };
}

/** A due time is in whole milliseconds, so a start may seem a little early. */
export function expectNotEarly(waitMs: number): void {
  if (waitMs < -CLOCK_GRAIN_MS) throw new Error(`A command started ${(-waitMs).toFixed(1)} ms before its time`);
}

/** A sample of many waits. */
export function latencyOf(waitsMs: readonly number[], spanMs: number): Sample {
  for (const wait of waitsMs) expectNotEarly(wait);
  const { p50, p99 } = statisticsOf(waitsMs.map((wait) => Math.max(0, wait)));
  return { spanMs, readings: { p50, p99 } };
}

export function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${what}, found ${actual}`);
}

/** Works through a list with so many callers, each of which awaits its call before it makes the next. */
export async function withCallers<T>(callers: number, list: readonly T[], call: (one: T) => unknown): Promise<void> {
  let next = 0;
  async function caller(): Promise<void> {
    while (next < list.length) await call(list[next++] as T);
  }
  await Promise.all(Array.from({ length: callers }, caller));
}

const QUIET = { windowMs: 25, busyMs: 4, tries: 80 };

/** Waits until this process, its threads included, has stopped using the CPU, so that start-up is not timed. */
export async function untilQuiet(): Promise<void> {
  for (let tries = 0; tries < QUIET.tries; tries++) {
    const before = process.cpuUsage();
    await sleep(QUIET.windowMs);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < QUIET.busyMs) return;
  }
}
