/*
 * Finds the ticks of a timing. Reading a cron pattern and searching it takes about 0.3 ms, which is half a minute for
 * 100,000 schedules. But schedules that fall due together mostly share a pattern, and an answer holds for a whole span:
 * if the first tick after `from` is `tick`, it is also the first after any time between the two. So spans are remembered.
 */
import { Cron } from 'croner';

/** When a schedule ticks. It has either `cron` or `everyMs`. Times are milliseconds since the epoch. */
export interface Timing {
  readonly cron?: string;
  readonly timeZone?: string;
  readonly everyMs?: number;
  readonly startAt?: number;
  readonly endAt?: number;
  readonly jitterMs?: number;
}

/** No tick lies after `from` and before `tick`, which is infinite when the pattern has none left. */
interface Span {
  from: number;
  readonly tick: number;
}

/** Together these bound the memory to a few megabytes. */
const PATTERNS_REMEMBERED = 10_000;
const SPANS_PER_PATTERN = 4;

const spansByPattern = new Map<string, Span[]>();

/** The first tick after a time, or undefined when there is none. Jitter is not part of a tick's time. */
export function nextTick({ cron, timeZone, everyMs, startAt, endAt }: Timing, after: number): number | undefined {
  const from = startAt === undefined ? after : Math.max(after, startAt - 1);
  const tick =
    everyMs === undefined
      ? nextCronTick(cron as string, timeZone ?? 'UTC', from)
      : (Math.floor(from / everyMs) + 1) * everyMs;
  return tick <= (endAt ?? Number.MAX_SAFE_INTEGER) ? tick : undefined;
}

function nextCronTick(cron: string, timeZone: string, after: number): number {
  const key = `${timeZone} ${cron}`;
  const spans = spansByPattern.get(key) ?? [];
  for (const span of spans) if (span.from <= after && after < span.tick) return span.tick;

  const tick = searchPattern(cron, timeZone, after);
  const known = spans.find((span) => span.tick === tick);
  if (known) known.from = after;
  else {
    if (spansByPattern.size >= PATTERNS_REMEMBERED) spansByPattern.clear();
    spansByPattern.set(key, [{ from: after, tick }, ...spans.slice(0, SPANS_PER_PATTERN - 1)]);
  }
  return tick;
}

function searchPattern(cron: string, timezone: string, after: number): number {
  // By default croner counts a list such as `30 2,14 * * *` as an interval, and skips or repeats it at a clock change.
  // It also refuses steps such as `0/15`, which other schedulers take.
  const pattern = new Cron(cron, { timezone, fixedTimeRule: 'no-wildcard', sloppyRanges: true });
  return pattern.nextRun(new Date(after))?.getTime() ?? Number.POSITIVE_INFINITY;
}
