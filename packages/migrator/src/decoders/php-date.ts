export const PHP_DATES = ['exact', 'truncate', 'text'] as const;
export type PhpDates = (typeof PHP_DATES)[number];

const NO_DATE = 'A PHP date is not one that a Date can hold';
const DAY_MS = 86_400_000;
const WALL_TIME = /^([+-]?\d{4,6})(-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.(\d{3})(\d{3}))?$/;
const OFFSET = /([+-])(\d\d):(\d\d)(?::(\d\d))?$/;

/** Hours east of UTC, as PHP reads these abbreviations. */
const ABBREVIATIONS = new Map(
  Object.entries({
    ...{ Z: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, MSK: 3, JST: 9 },
    ...{ EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7, AEST: 10, AEDT: 11 },
  }),
);

const formats = new Map<string, Intl.DateTimeFormat>();

interface Instant {
  readonly value: Date | string;
  /** Whether microseconds were cut off. */
  readonly truncated: boolean;
}

/**
 * The instant of a DateTime, a DateTimeImmutable or a subclass. Undefined for the properties of anything else. A value
 * does not say what its class extends, so a date is known by the three properties that PHP writes for each. What a
 * subclass adds to them, such as Carbon's locale, is dropped.
 */
export function toInstant(properties: Record<string, unknown>, form: PhpDates): Instant | undefined {
  const { date, timezone_type: kind, timezone } = properties;
  if (typeof date !== 'string' || typeof kind !== 'number' || typeof timezone !== 'string') return undefined;
  if (Object.keys(properties).length > 3 && !WALL_TIME.test(date)) return undefined;
  const { wall, microseconds } = wallTime(date);
  const instant = new Date(
    wall - (kind === 3 && timezone !== 'UTC' ? zoneOffset(timezone, wall) : fixedOffset(timezone)),
  );
  if (Number.isNaN(instant.getTime())) throw new Error(NO_DATE);
  if (form === 'text') return { value: instant.toISOString().replace('Z', `${microseconds}Z`), truncated: false };
  const truncated = microseconds !== '000';
  if (truncated && form === 'exact') {
    throw new Error(
      "A PHP date has microseconds, which a Date cannot hold. Set phpDates to 'truncate', or to 'text' to keep them, " +
        'and migrate again',
    );
  }
  return { value: instant, truncated };
}

function wallTime(date: string): { wall: number; microseconds: string } {
  const [, year = '', day, time, milliseconds = '000', microseconds = '000'] = WALL_TIME.exec(date) ?? [];
  const longYear = (year.startsWith('-') ? '-' : '+') + year.replace(/^[+-]/, '').padStart(6, '0');
  const rest = `${day}T${time}.${milliseconds}Z`;
  const wall = new Date(longYear + rest);
  // Date would turn 30 February into a day in March.
  if (!wall.toJSON()?.endsWith(rest)) throw new Error(NO_DATE);
  return { wall: wall.getTime(), microseconds };
}

function fixedOffset(zone: string): number {
  const hours = ABBREVIATIONS.get(zone);
  if (hours !== undefined) return hours * 3_600_000;
  const match = OFFSET.exec(zone);
  if (!match) throw unknownZone(zone);
  const seconds = Number(match[2]) * 3600 + Number(match[3]) * 60 + Number(match[4] ?? 0);
  return (match[1] === '-' ? -1000 : 1000) * seconds;
}

/** PHP stores the time on the wall, which names two instants in the hour when clocks go back. */
function zoneOffset(zone: string, wall: number): number {
  const format = formatFor(zone);
  const offsetAt = (time: number): number => fixedOffset(format.format(time).split(' ').at(-1) as string);
  const nearby = new Set([offsetAt(wall - DAY_MS), offsetAt(wall + DAY_MS)]);
  const [offset, other] = [...nearby].filter((candidate) => offsetAt(wall - candidate) === candidate);
  if (offset !== undefined && other === undefined) return offset;
  throw new Error(`A PHP date falls in a clock change in ${zone}, so it names no single instant`);
}

function formatFor(zone: string): Intl.DateTimeFormat {
  const timeZone = zone.toLowerCase();
  try {
    const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    formats.set(timeZone, format);
    return format;
  } catch {
    throw unknownZone(zone);
  }
}

function unknownZone(zone: string): Error {
  return new Error(`A PHP date has the unknown time zone ${JSON.stringify(zone.slice(0, 60))}`);
}
