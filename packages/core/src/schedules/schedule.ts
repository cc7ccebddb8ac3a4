import { types } from 'node:util';
import type { Command } from '../command/definition.js';
import { messageOf } from '../errors.js';
import { checkInteger, checkKnown, checkName, invalidOption, LIMITS, misuse } from '../limits.js';
import type { Overlap } from '../storage/schedules.js';
import { nextTick, type Timing } from './calendar.js';

export type ScheduleTiming =
  /** Five fields, or six with seconds first. `timeZone` is an IANA name; default `'UTC'`. */
  | { readonly cron: string; readonly timeZone?: string; readonly everyMs?: undefined }
  /** Ticks fall on the multiples of `everyMs` since the epoch. */
  | { readonly everyMs: number; readonly cron?: undefined; readonly timeZone?: undefined };

/** What becomes of the ticks that passed while no worker could fire them: one command for all, or none. */
export type Missed = 'once' | 'skip';

export type ScheduleOptions = ScheduleTiming & {
  /**
   * What a tick does while earlier ones are unfinished. Under `'queue'`, the default, one runs and at most one waits.
   * Under `'skip'` it is dropped, and under `'allow'` it runs beside them.
   */
  readonly overlap?: Overlap;
  /** Default `'once'`. */
  readonly missed?: Missed;
  /** No tick comes before `startAt` or after `endAt`. Each is a date or milliseconds since the epoch. */
  readonly startAt?: Date | number;
  readonly endAt?: Date | number;
  /** Fires every tick later by one amount below this, which follows from the schedule's name. */
  readonly jitterMs?: number;
  /** The next two are given to each tick's command, as by `dispatch`. */
  readonly tenant?: string;
  readonly priority?: number;
};

export interface Schedule {
  readonly name: string;
  readonly command: Command;
  readonly timing: Timing;
  readonly overlap: Overlap;
  readonly missed: Missed;
  readonly tenant?: string;
  readonly priority?: number;
}

const OPTIONS = [
  'cron',
  'timeZone',
  'everyMs',
  'overlap',
  'missed',
  'startAt',
  'endAt',
  'jitterMs',
  'tenant',
  'priority',
];

/** The end of the year 9999, after which a time has no plain ISO form. */
const LATEST_TIME = 253_402_300_799_999;

/** Describes a command to dispatch on every tick. Pass it to `startWorker` or to `bus.schedules.upsert`. */
export function defineSchedule(name: string, command: Command, options: ScheduleOptions): Schedule {
  checkName("A schedule's name", name);
  checkKnown('defineSchedule', options, OPTIONS);
  const { overlap = 'queue', missed = 'once', tenant, priority } = options;
  if (!['queue', 'skip', 'allow'].includes(overlap)) throw invalidOption('overlap', 'queue, skip or allow', overlap);
  if (!['once', 'skip'].includes(missed)) throw invalidOption('missed', 'once or skip', missed);
  return {
    name,
    command,
    timing: { ...checkPattern(name, options), ...checkBounds(options) },
    overlap,
    missed,
    tenant: tenant === undefined ? undefined : checkName('tenant', tenant),
    priority:
      priority === undefined ? undefined : checkInteger('priority', priority, -LIMITS.priority, LIMITS.priority),
  };
}

function checkPattern(name: string, options: ScheduleTiming): Timing {
  const { cron, timeZone, everyMs } = options;
  if (everyMs !== undefined && cron === undefined && timeZone === undefined) {
    return { everyMs: checkInteger('everyMs', everyMs, 100, LIMITS.delayMs) };
  }
  if (typeof cron !== 'string' || everyMs !== undefined) {
    throw invalidOption(`The timing of "${name}"`, 'either { cron, timeZone } or { everyMs }', options);
  }
  // Given no zone, croner would use that of the machine.
  const zone = checkName('timeZone', typeof timeZone === 'string' ? timeZone.trim() : (timeZone ?? 'UTC'));
  const checked = { cron: cron.trim().replace(/\s+/g, ' '), timeZone: zone };
  try {
    if (nextTick(checked, 0) === undefined) throw new Error(`"${checked.cron}" never comes`);
  } catch (cause) {
    const message = `Schedule "${name}" has an invalid cron pattern or timeZone: ${messageOf(cause)}`;
    throw misuse(message, { cause });
  }
  return checked;
}

function checkBounds(options: ScheduleOptions): Timing {
  const startAt = checkTime('startAt', options.startAt);
  const endAt = checkTime('endAt', options.endAt);
  if (startAt !== undefined && endAt !== undefined && endAt < startAt) throw misuse('endAt must not be before startAt');
  const jitterMs = checkInteger('jitterMs', options.jitterMs ?? 0, 0, LIMITS.delayMs);
  return {
    ...(startAt !== undefined && { startAt }),
    ...(endAt !== undefined && { endAt }),
    ...(jitterMs > 0 && { jitterMs }),
  };
}

function checkTime(option: string, given: Date | number | undefined): number | undefined {
  if (given === undefined) return undefined;
  const time = types.isDate(given) ? given.getTime() : given;
  if (typeof time === 'number' && time >= 0 && time <= LATEST_TIME) return Math.floor(time);
  throw invalidOption(option, 'a valid date or milliseconds since the epoch', given);
}
