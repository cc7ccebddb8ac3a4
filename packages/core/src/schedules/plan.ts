/*
 * Decides when a schedule is next due, and which tick it fires. A tick has a time, which is on the pattern and names
 * its command. It falls due later than that by the schedule's jitter, and storage knows only the due time.
 */
import { isDeepStrictEqual } from 'node:util';
import type { StoredSchedule } from '../storage/schedules.js';
import { nextTick, type Timing } from './calendar.js';
import type { ScheduleRecord } from './record.js';

/** A tick that is later than this counts as missed. Load or a failover makes one late by seconds, not by a minute. */
const MISSED_AFTER_MS = 60_000;
/** As in `ScheduleStore.due`. */
const CLOCK_TOLERANCE_MS = 1000;
/** A clock that has gone back by no more than this is waited for, so that no tick fires twice. */
const CLOCK_WAIT_MS = 60_000;

/** The times of a stored schedule that decisions rest on. */
export type ScheduleTimes = Pick<StoredSchedule, 'name' | 'nextAt' | 'setAt' | 'lastTickAt'>;

export interface Plan {
  /** The time of the tick to fire now, if any. */
  readonly tickAt: number | undefined;
  readonly nextAt: number | undefined;
}

/** By how much a schedule's ticks fall due after their times. It is the same in every process. */
function jitterOf(name: string, { jitterMs }: Timing): number {
  if (jitterMs === undefined) return 0;
  // FNV-1a, and then a round of mixing so that names which differ only in their last digit land far apart.
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return Math.floor(((hash >>> 0) / 2 ** 32) * jitterMs);
}

/** The first due time after `now`. */
export function nextDueAt(name: string, timing: Timing, now: number): number | undefined {
  const jitter = jitterOf(name, timing);
  const tick = nextTick(timing, now - jitter);
  return tick === undefined ? undefined : tick + jitter;
}

/** What to do with a schedule that storage has given out as due. */
export function planDue(stored: ScheduleTimes, { timing, missed, paused }: ScheduleRecord, now: number): Plan {
  if (paused) return { tickAt: undefined, nextAt: undefined };
  const { name, nextAt: dueAt } = stored;
  if (dueAt === undefined || dueAt > now) return { tickAt: undefined, nextAt: nextUnfired(stored, timing, now) };
  const jitter = jitterOf(name, timing);
  const firedAt = missed === 'once' ? dueAt : latestOnTime(name, timing, dueAt, now);
  return { tickAt: firedAt === undefined ? undefined : firedAt - jitter, nextAt: nextDueAt(name, timing, now) };
}

/** The latest due time from `dueAt` to `now` that does not count as missed. */
function latestOnTime(name: string, timing: Timing, dueAt: number, now: number): number | undefined {
  let latest: number | undefined;
  let next = now - dueAt <= MISSED_AFTER_MS ? dueAt : nextDueAt(name, timing, now - MISSED_AFTER_MS - 1);
  while (next !== undefined && next <= now) {
    latest = next;
    next = nextDueAt(name, timing, next);
  }
  return latest;
}

/** When a stored schedule is next due once its record is replaced. The same timing keeps its tick, even a missed one. */
export function planChange(
  stored: ScheduleTimes,
  before: ScheduleRecord | undefined,
  after: ScheduleRecord,
  now: number,
): number | undefined {
  if (after.paused) return undefined;
  const undisturbed = before && !before.paused && stored.setAt <= now + CLOCK_TOLERANCE_MS;
  if (undisturbed && isDeepStrictEqual(before.timing, after.timing)) return stored.nextAt;
  // A tick that is owed stays owed when only the start, the end or the jitter changes and the tick is still within them.
  const owed = undisturbed ? owedTick(stored, before.timing, after.timing, now) : undefined;
  if (owed !== undefined) return owed + jitterOf(stored.name, after.timing);
  return nextUnfired(stored, after.timing, now);
}

function owedTick({ name, nextAt }: ScheduleTimes, before: Timing, after: Timing, now: number): number | undefined {
  const samePattern = (['cron', 'timeZone', 'everyMs'] as const).every((key) => before[key] === after[key]);
  if (nextAt === undefined || !samePattern) return undefined;
  const tick = nextAt - jitterOf(name, before);
  return tick <= now && nextTick(after, tick - 1) === tick ? tick : undefined;
}

/**
 * The first due time after `now` whose tick has not fired. The last tick lies ahead if the clock has gone back. After a
 * long way back the schedule must not stand still until then, so it only leaves out that tick if it comes first.
 */
function nextUnfired({ name, lastTickAt }: ScheduleTimes, timing: Timing, now: number): number | undefined {
  const next = nextDueAt(name, timing, now);
  if (next === undefined || lastTickAt === undefined) return next;
  const lastDueAt = lastTickAt + jitterOf(name, timing);
  const fired = next === lastDueAt || (next < lastDueAt && lastTickAt - now <= CLOCK_WAIT_MS);
  return fired ? nextDueAt(name, timing, lastDueAt) : next;
}
