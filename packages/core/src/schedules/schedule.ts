import { Cron } from 'croner';
import type { Command } from '../command/definition.js';
import { messageOf } from '../errors.js';
import { checkInteger, checkKnown, checkName, invalidOption, LIMITS, misuse } from '../limits.js';

export type ScheduleTiming =
  /** Five fields, or six with seconds first. `timeZone` is an IANA name; default `'UTC'`. */
  | { readonly cron: string; readonly timeZone?: string; readonly everyMs?: undefined }
  /** Ticks fall on the multiples of `everyMs` since the epoch. */
  | { readonly everyMs: number; readonly cron?: undefined; readonly timeZone?: undefined };

export interface Schedule {
  readonly name: string;
  readonly command: Command;
  readonly timing: ScheduleTiming;
}

/** Declares a command to dispatch on every tick. Pass it to `startWorker`, on as many workers as you like. */
export function defineSchedule(name: string, command: Command, timing: ScheduleTiming): Schedule {
  checkName("A schedule's name", name);
  checkKnown('defineSchedule', timing, ['cron', 'timeZone', 'everyMs']);
  const { cron, timeZone, everyMs } = timing;
  if (everyMs !== undefined && cron === undefined && timeZone === undefined) {
    return { name, command, timing: { everyMs: checkInteger('everyMs', everyMs, 100, LIMITS.delayMs) } };
  }
  if (typeof cron !== 'string' || everyMs !== undefined) {
    throw invalidOption(`The timing of "${name}"`, 'either { cron, timeZone } or { everyMs }', timing);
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
  return { name, command, timing: checked };
}

/** The first tick after a time, or undefined when there is none. */
export function nextTick(
  { cron, timeZone, everyMs }: { cron?: string; timeZone?: string; everyMs?: number },
  after: number,
): number | undefined {
  if (everyMs !== undefined) return (Math.floor(after / everyMs) + 1) * everyMs;
  // By default croner counts a list such as `30 2,14 * * *` as an interval, and skips or repeats it at a clock change.
  const pattern = new Cron(cron as string, { timezone: timeZone, fixedTimeRule: 'no-wildcard' });
  return pattern.nextRun(new Date(after))?.getTime();
}
