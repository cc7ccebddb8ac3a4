import { Cron } from 'croner';
import { expect, test } from 'vitest';
import { nextTick } from './calendar.js';
import { defineSchedule } from './schedule.js';

const command = { name: 'job', payload: 1 };

function ticks(timing, from, count) {
  let at = Date.parse(from);
  return Array.from({ length: count }, () => {
    at = nextTick(defineSchedule('s', command, timing).timing, at);
    return new Date(at).toISOString().slice(5, 16);
  });
}

const berlin = (cron) => ({ cron, timeZone: 'Europe/Berlin' });

test('an interval ticks on its multiples, and cron is in UTC unless told', () => {
  expect(ticks({ everyMs: 600_000 }, '2027-01-01T00:10Z', 2)).toEqual(['01-01T00:20', '01-01T00:30']);
  expect(ticks({ cron: ' 0  9 * *\tMON\r\n' }, '2027-01-01T00:00Z', 2)).toEqual(['01-04T09:00', '01-11T09:00']);
  expect(ticks({ cron: '@daily', timeZone: ' asia/tokyo ' }, '2027-01-01T00:00Z', 1)).toEqual(['01-01T15:00']);
});

test('a step may start from a number, and keeps its pace through a change of the clocks', () => {
  expect(ticks({ cron: '0/15 * * * *' }, '2027-01-01T00:40Z', 2)).toEqual(['01-01T00:45', '01-01T01:00']);
  expect(ticks({ cron: '5/20 * * * *' }, '2027-01-01T00:40Z', 2)).toEqual(['01-01T00:45', '01-01T01:05']);
  expect(ticks(berlin('0/30 0/1 * * *'), '2027-10-31T00:10Z', 3)).toEqual([
    '10-31T00:30',
    '10-31T01:00',
    '10-31T01:30',
  ]);
});

test('remembered answers equal fresh ones, in whatever order they are asked for', () => {
  const from = Date.parse('2027-10-30T20:00Z');
  for (const cron of ['30 2 * * *', '*/20 * * * *', '15,45 30 1-3 * * *']) {
    const fresh = new Cron(cron, { timezone: 'Europe/Berlin', fixedTimeRule: 'no-wildcard' });
    for (let step = 1, seed = 7; step <= 200; step++) {
      seed = (seed * 48_271) % 2_147_483_647;
      const after = from + (seed % 600) * 60_000 - (step % 2);
      expect(nextTick(berlin(cron), after)).toBe(fresh.nextRun(new Date(after)).getTime());
    }
  }
});

test('a time that the clock skips fires after the jump', () => {
  expect(ticks(berlin('30 2 * * *'), '2027-03-27T00:00Z', 3)).toEqual(['03-27T01:30', '03-28T01:00', '03-29T00:30']);
  expect(ticks(berlin('30 2,14 * * *'), '2027-03-27T20:00Z', 2)).toEqual(['03-28T01:00', '03-28T12:30']);
});

test('a time that the clock repeats fires once', () => {
  expect(ticks(berlin('30 2 * * *'), '2027-10-30T00:00Z', 3)).toEqual(['10-30T00:30', '10-31T00:30', '11-01T01:30']);
  expect(ticks(berlin('30 2,14 * * *'), '2027-10-30T20:00Z', 2)).toEqual(['10-31T00:30', '10-31T13:30']);
});

test('an hourly pattern keeps its pace through both changes', () => {
  expect(ticks(berlin('0 * * * *'), '2027-03-27T23:30Z', 3)).toEqual(['03-28T00:00', '03-28T01:00', '03-28T02:00']);
  expect(ticks(berlin('0 * * * *'), '2027-10-30T23:30Z', 3)).toEqual(['10-31T00:00', '10-31T01:00', '10-31T02:00']);
});

test('a firing that is late, by any amount, neither repeats nor skips a tick around a change', () => {
  for (const [cron, day] of ['30 2 * * *', '*/20 * * * *'].flatMap((c) => [
    [c, '03-28'],
    [c, '10-31'],
  ])) {
    const from = Date.parse(`2027-${day}T00:00Z`) - 3_600_000;
    const all = [nextTick(berlin(cron), from)];
    while (all.at(-1) < from + 5 * 3_600_000) all.push(nextTick(berlin(cron), all.at(-1)));
    for (let mark = from + 1; mark < from + 5 * 3_600_000; mark += 600_000) {
      expect(nextTick(berlin(cron), mark), `${cron} after ${new Date(mark).toISOString()}`).toBe(
        all.find((tick) => tick > mark),
      );
    }
  }
});

test.each([
  [{ cron: '61 * * * *' }, /invalid cron/],
  [{ cron: '' }, /cron/],
  [{ cron: '0 0 30 2 *' }, /never/],
  [{ cron: '* * * * *', timeZone: 'Mars/Olympus' }, /timeZone/],
  [{ cron: '* * * * *', timeZone: ' ' }, /timeZone/],
  [{ cron: '* * * * *', timeZone: 2 }, /timeZone/],
  [{ cron: '* * * * *', tz: 'UTC' }, /no option "tz"/],
  [{ cron: '* * * * *', everyMs: 1000 }, /either/],
  [{ everyMs: 99 }, /everyMs/],
  [{}, /either/],
  [{ everyMs: 100, overlap: 'wait' }, /overlap/],
  [{ everyMs: 100, missed: 'all' }, /missed/],
  [{ everyMs: 100, startAt: '2027-01-01' }, /startAt/],
  [{ everyMs: 100, endAt: new Date(Number.NaN) }, /endAt/],
  [{ everyMs: 100, startAt: 2, endAt: 1 }, /endAt must not be before/],
  [{ everyMs: 100, jitterMs: -1 }, /jitterMs/],
  [{ everyMs: 100, tenant: '' }, /tenant/],
  [{ everyMs: 100, priority: 0.5 }, /priority/],
])('%j is refused', (timing, message) => {
  const error = { code: 'KEELQ_INVALID_OPTION', message: expect.stringMatching(message) };
  expect(() => defineSchedule('s', command, timing)).toThrow(expect.objectContaining(error));
});
