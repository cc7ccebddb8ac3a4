import {
  createMemoryRepository,
  defineCodec,
  defineCommand,
  defineSchedule,
  handle,
  runPending,
  StorageError,
} from '@keelq/core';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { aroundWrites, overriding, range, setUp } from './setup.js';

const HOUR = 3_600_000;
const Job = defineCommand('job', { schema: z.number() });
const hourly = defineSchedule('report', Job(1), { everyMs: HOUR });

/** Each call is four workers that start, do what is due and stop. Resolves with the ticks that ran. */
function fleet() {
  const repository = createMemoryRepository({ now: () => Date.parse('2027-01-01T00:30Z') });
  const { bus } = setUp([handle(Job, () => {})], { repository });
  async function after(afterMs, ...schedules) {
    repository.advance(afterMs);
    const outcomes = await Promise.all(range(4).map(() => runPending(bus, { schedules })));
    return outcomes.flat().map(({ id }) => id.slice(18, 23));
  }
  return Object.assign(after, { schedules: bus.schedules, repository });
}

test('a new schedule waits for its first tick, and each tick runs once', async () => {
  const after = fleet();
  expect(await after(0, hourly)).toEqual([]);
  expect(await after(HOUR / 2 - 1, hourly)).toEqual([]);
  expect(await after(1, hourly)).toEqual(['01:00']);
  expect(await after(0, hourly)).toEqual([]);
  expect(await after(HOUR, hourly)).toEqual(['02:00']);
});

test('downtime gives one catch-up run', async () => {
  const after = fleet();
  await after(0, hourly);
  expect(await after(5 * HOUR, hourly)).toEqual(['01:00']);
  expect(await after(0, hourly)).toEqual([]);
  expect(await after(HOUR / 2, hourly)).toEqual(['06:00']);
});

test('a changed schedule starts from the present, and a removed one never fires', async () => {
  const after = fleet();
  const changed = defineSchedule('report', Job(1), { cron: '45 * * * *' });
  await after(0, hourly);
  expect(await after(HOUR, changed)).toEqual([]);
  expect(await after(HOUR / 4, changed)).toEqual(['01:45']);
  expect(await after(HOUR / 2, changed)).toEqual([]);
  expect(await after(24 * HOUR)).toEqual([]);
});

test("missed: 'skip' gives no catch-up run, but a tick that is only a little late still fires", async () => {
  const after = fleet();
  const skipping = defineSchedule('report', Job(1), { everyMs: HOUR, missed: 'skip' });
  await after(0, skipping);
  expect(await after(5 * HOUR, skipping)).toEqual([]);
  expect(await after(HOUR / 2 + 30_000, skipping)).toEqual(['06:00']);
  expect(await after(3 * HOUR, skipping)).toEqual(['09:00']);
});

test('a schedule whose declarer is down while others handle its command loses no tick', async () => {
  const after = fleet();
  await after(0, hourly);
  expect(await after.schedules.get('report')).toMatchObject({ declared: true, everyMs: HOUR, payload: 1 });
  expect(await after(HOUR)).toEqual([]);
  expect(await after.schedules.get('report')).toMatchObject({ dormant: true });
  expect(await after(HOUR, hourly)).toEqual(['01:00']);
  expect(await after.schedules.get('report')).toMatchObject({ dormant: false });
  expect(await after(HOUR / 2, hourly)).toEqual(['03:00']);
});

/** Does what is due as a service that shares the queue, and handles none of its scheduled commands. */
function runOtherService({ repository }, afterMs, options = {}) {
  repository.advance(afterMs);
  return runPending(setUp([handle(defineCommand('other'), () => {})], { repository, ...options }).bus);
}

test('a schedule whose service is down is kept by another, and makes up one tick', async () => {
  const after = fleet();
  await after(0, hourly);
  for (const _ of range(3)) await runOtherService(after, HOUR);
  expect((await after.schedules.get('report')).nextAt).toBe(Date.parse('2027-01-01T01:00Z'));
  expect(await after(0, hourly)).toEqual(['01:00']);
  expect(await after(HOUR / 2, hourly)).toEqual(['04:00']);
});

test('a schedule whose service stays down for 30 days is forgotten', async () => {
  const after = fleet();
  await after(0, hourly);
  await runOtherService(after, HOUR);
  await runOtherService(after, 30 * 24 * HOUR - 1);
  expect(await after.schedules.get('report')).toBeDefined();
  await runOtherService(after, 1);
  expect(await after.schedules.get('report')).toBeUndefined();
});

test('the service that fires a tick needs none of its codecs, and has no say in what is kept', async () => {
  const after = fleet();
  const { repository } = after;
  const Visit = defineCommand('visit', { maxAttempts: 1 });
  class Page {}
  const codecs = [defineCodec('Page', Page, { encode: () => 0, decode: () => new Page() })];
  const owner = setUp([handle(Visit, () => Promise.reject(new Error('no')))], { repository, codecs });
  await owner.bus.schedules.upsert(defineSchedule('visit', Visit(new Page()), { everyMs: HOUR }));
  await runOtherService(after, HOUR, { keepFailed: false, middleware: [{ dispatch: (_, next) => next() }] });
  await runPending(owner.bus);
  expect(await owner.counts()).toMatchObject({ failed: 1 });
});

test("an operator's pause outlasts a restart of the workers, and no tick of the pause is made up", async () => {
  const after = fleet();
  await after(0, hourly);
  expect(await after.schedules.pause('report')).toBe(true);
  expect(await after(2 * HOUR, hourly)).toEqual([]);
  expect(await after.schedules.get('report')).toMatchObject({ paused: true, nextAt: undefined });
  await after.schedules.resume('report');
  expect(await after(0, hourly)).toEqual([]);
  expect(await after(HOUR / 2, hourly)).toEqual(['03:00']);
});

test('a schedule that format 1 knew makes up the tick that passed during the upgrade', async () => {
  const memory = createMemoryRepository({ now: () => Date.parse('2027-01-01T02:30Z') });
  const firedAt = Date.parse('2027-01-01T01:00Z');
  async function get(queue, name) {
    const found = await memory.schedules.get(queue, name);
    return found.schedule ? found : { ...found, firedAt };
  }
  const repository = { ...memory, schedules: overriding(memory.schedules, { get }) };
  const outcomes = await runPending(setUp([handle(Job, () => {})], { repository }).bus, { schedules: [hourly] });
  expect(outcomes.map(({ id }) => id)).toEqual(['report@2027-01-01T02:00:00.000Z']);
});

test.each([
  ['an hour, with a tick each second', 1000, HOUR, [HOUR + 2000, HOUR + 3000]],
  ['past an hourly tick', HOUR, HOUR + 5000, [3 * HOUR, 4 * HOUR]],
  ['a few ticks', 1000, 2500, [HOUR + 2000, HOUR + 3000]],
])(
  'a clock that jumps %s and returns neither strands a schedule nor repeats a tick',
  async (_, everyMs, jump, next) => {
    let now = HOUR;
    const ticks = [];
    const repository = createMemoryRepository({ now: () => now });
    const { bus } = setUp([handle(Job, (_, { tickAt }) => ticks.push(tickAt))], { repository });
    await bus.schedules.upsert(defineSchedule('beat', Job(1), { everyMs }));
    for (now of [HOUR + jump, HOUR, ...next]) await runPending(bus);
    expect(new Set(ticks).size).toBe(ticks.length);
    expect(ticks.at(-1)).toBe(next[1]);
  },
);

test('an invalid command is refused when the worker starts', async () => {
  const schedules = [defineSchedule('report', Job('text'), { everyMs: HOUR })];
  await expect(setUp().start({ schedules })).rejects.toMatchObject({ code: 'KEELQ_INVALID_PAYLOAD' });
});

test('a tick that cannot be stored is reported and tried again', async () => {
  const ids = [];
  const down = new StorageError('KEELQ_UNAVAILABLE', 'down');
  const repository = aroundWrites(([{ id }], write) => (ids.push(id) === 1 ? Promise.reject(down) : write()));
  const { start, seen, ofType } = setUp([handle(Job, () => {})], { repository });
  await start({ schedules: [defineSchedule('beat', Job(1), { everyMs: 100 })] });
  await seen('succeeded');
  expect(ofType('schedule-failed')).toMatchObject([{ schedule: 'beat', error: { cause: down } }]);
  expect(ofType('succeeded')[0].id).toBe(ids[0]);
});
