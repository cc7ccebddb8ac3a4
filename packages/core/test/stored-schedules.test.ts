import { createCommandBus, defineCodec, defineCommand, defineSchedule, handle, runPending } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { gate, range, setUp, until } from './setup.js';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const Digest = defineCommand('digest', { schema: z.string() });
const Mail = defineCommand('mail', { queue: 'mail' });
const hourly = (name, options = {}) => defineSchedule(name, Digest(name), { everyMs: HOUR, ...options });

/** A worker's bus that has no schedules of its own, and another process that has no handlers. */
function services(options = {}) {
  const runs = [];
  const note = (payload, { tickAt, tenant }) => void runs.push({ payload, tickAt, tenant, at: bus.now() });
  const bus = createTestBus({ now: 0, handlers: [handle(Digest, note), handle(Mail, note)], ...options });
  const { schedules } = createCommandBus({ repository: bus.repository });
  return { bus, schedules, runs, ticks: () => runs.map(({ tickAt }) => tickAt / HOUR) };
}

test('a schedule stored by another process fires until it is removed', async () => {
  const { bus, schedules, runs } = services();
  await schedules.upsert(hourly('ada', { tenant: 'acme', priority: 2 }));
  expect((await bus.advance(2 * HOUR)).map(({ id }) => id)).toEqual([
    'ada@1970-01-01T01:00:00.000Z',
    'ada@1970-01-01T02:00:00.000Z',
  ]);
  expect(runs[0]).toEqual({ payload: 'ada', tickAt: HOUR, tenant: 'acme', at: HOUR });
  expect(bus.dispatched(Digest)[0].priority).toBe(2);
  expect(await schedules.get('ada')).toMatchObject({ declared: false, lastTickAt: 2 * HOUR, nextAt: 3 * HOUR });
  expect([await schedules.remove('ada'), await schedules.remove('ada')]).toEqual([true, false]);
  expect(await bus.advance(2 * HOUR)).toEqual([]);
});

test('an upsert with the same timing keeps the tick that is owed, and one with another starts from now', async () => {
  const { bus, schedules, runs } = services();
  await Promise.all(['same', 'longer', 'other'].map((name) => schedules.upsert(hourly(name))));
  bus.repository.advance(HOUR + MINUTE);
  await schedules.upsert(defineSchedule('same', Digest('new payload'), { everyMs: HOUR }));
  await schedules.upsert(hourly('longer', { endAt: 9 * HOUR }));
  await schedules.upsert(hourly('other', { everyMs: HOUR / 2 }));
  await bus.drain();
  expect(runs.map(({ payload }) => payload).sort()).toEqual(['longer', 'new payload']);
  expect((await schedules.get('other')).nextAt).toBe(1.5 * HOUR);
});

test('a paused schedule stays paused through an upsert, can be triggered, and resumes with its next tick', async () => {
  const { bus, schedules, ticks } = services();
  await schedules.upsert(hourly('a'));
  await schedules.pause('a');
  await schedules.upsert(hourly('a', { everyMs: 2 * HOUR }));
  await bus.advance(4.5 * HOUR);
  expect(await schedules.trigger('a')).toMatchObject({ id: 'a@1970-01-01T04:30:00.000Z', duplicate: false });
  await schedules.resume('a');
  await bus.advance(2 * HOUR);
  expect(ticks()).toEqual([4.5, 6]);
});

test('calls on a schedule that does not exist say so', async () => {
  const { schedules } = services();
  const answers = ['pause', 'resume', 'remove', 'trigger', 'get'].map((call) => schedules[call]('nobody'));
  expect(await Promise.all(answers)).toEqual([false, false, false, undefined, undefined]);
});

test('ticks keep within the start and the end, both included', async () => {
  const { bus, schedules, ticks } = services();
  await schedules.upsert(hourly('a', { startAt: new Date(2 * HOUR), endAt: 4 * HOUR }));
  await bus.advance(10 * HOUR);
  expect(ticks()).toEqual([2, 3, 4]);
  expect(await schedules.get('a')).toMatchObject({ nextAt: undefined, paused: false });
});

test('jitter spreads schedules out, is the same for every tick of one, and leaves the time of the tick', async () => {
  const { bus, schedules, runs } = services({ now: HOUR / 2 });
  const upsertAll = () =>
    Promise.all(range(40).map((n) => schedules.upsert(hourly(`u${n}`, { jitterMs: 4 * MINUTE }))));
  for (const _ of range(2)) await upsertAll().then(() => bus.advance(HOUR));
  const lateness = (hour) =>
    runs.filter((run) => run.tickAt === hour * HOUR).map((run) => [run.payload, run.at % HOUR]);
  expect(lateness(1)).toHaveLength(40);
  expect(lateness(2)).toEqual(lateness(1));
  expect(new Set(lateness(1).map(([, ms]) => Math.floor(ms / MINUTE)))).toEqual(new Set([0, 1, 2, 3]));
});

test.each([
  ['queue', 1, [1, 2]],
  ['skip', 1, [1]],
  ['allow', 4, [1, 2, 3, 4]],
])(
  'under overlap: %s, four ticks during one slow run give %i at once and the runs %j',
  async (overlap, most, hours) => {
    const { open, opened } = gate();
    const ticks = [];
    const { repository, now } = createTestBus({ now: 0 });
    const slow = handle(Digest, (_, { tickAt }) => ticks.push(tickAt / HOUR) && opened);
    const { bus, start, seen } = setUp([slow], { repository });
    await bus.schedules.upsert(hourly('a', { overlap }));
    await start();
    for (const _ of range(4)) {
      repository.advance(HOUR);
      await until(async () => ticks.length > 0 && (await bus.schedules.get('a')).nextAt > now());
    }
    await until(() => ticks.length >= most);
    expect(ticks).toHaveLength(most);
    open();
    await seen('succeeded', hours.length);
    expect([ticks, (await repository.getPendingCommands()).size]).toEqual([hours, 0]);
  },
);

test('ticks do not pile up in a paused queue', async () => {
  const { bus, ticks } = services({ schedules: [hourly('a')] });
  await bus.repository.inspector.setPaused('default', true);
  await bus.advance(20.5 * HOUR);
  await bus.repository.inspector.setPaused('default', false);
  await bus.drain();
  expect(ticks()).toEqual([1]);
});

test('a tick passes through the dispatch middleware of the worker that fires it, with its codecs', async () => {
  const codecs = [
    defineCodec('Pattern', URLSearchParams, { encode: String, decode: (text) => new URLSearchParams(text) }),
  ];
  const seen = [];
  const middleware = {
    dispatch(context, next) {
      context.metadata.query = context.payload.get('q');
      return next();
    },
    execute: ({ metadata }) => void seen.push(metadata),
  };
  const { bus, schedules } = services({ codecs, middleware: [middleware] });
  await bus.schedules.upsert(defineSchedule('a', Mail(new URLSearchParams('q=1')), { everyMs: HOUR }));
  await bus.advance(HOUR);
  expect(seen).toEqual([{ query: '1' }]);
  expect((await schedules.get('a')).payload).toMatchObject({ codec: 'Pattern', value: 'q=1' });
});

test('a worker without the definition fires a schedule for one that has it', async () => {
  const { bus, schedules, ticks } = services();
  await schedules.upsert(hourly('a'));
  bus.repository.advance(HOUR);
  await runPending(setUp([handle(defineCommand('other'), () => {})], { repository: bus.repository }).bus);
  expect(await bus.status(Digest, 'a@1970-01-01T01:00:00.000Z')).toMatchObject({ state: 'ready' });
  await bus.drain();
  expect(ticks()).toEqual([1]);
});

test('a schedule whose command moves to another queue fires only there', async () => {
  const { bus, schedules } = services();
  await schedules.upsert(hourly('a'));
  await schedules.upsert(defineSchedule('a', Mail(), { everyMs: HOUR }));
  expect(await bus.advance(HOUR)).toMatchObject([{ queue: 'mail' }]);
});

test('a name that workers declare in two queues needs the queue', async () => {
  const { bus, schedules } = services();
  for (const command of [Digest('a'), Mail()]) {
    await runPending(bus, { schedules: [defineSchedule('a', command, { everyMs: HOUR })] });
  }
  await expect(schedules.pause('a')).rejects.toThrow('Several queues have a schedule named "a" (default, mail)');
  expect(await schedules.pause('a', { queue: 'mail' })).toBe(true);
  expect((await schedules.list()).schedules.map(({ paused }) => paused)).toEqual([false, true]);
});

test('a declared schedule that has moved is found by its name, past the dormant one that it left', async () => {
  const { bus, schedules } = services();
  const [before, after] = [Digest('a'), Mail()].map((command) => [defineSchedule('a', command, { everyMs: HOUR })]);
  await runPending(bus, { schedules: before });
  await bus.advance(HOUR);
  await runPending(bus, { schedules: after });
  expect(await schedules.pause('a')).toBe(true);
  expect(await schedules.get('a')).toMatchObject({ queue: 'mail', paused: true });
  expect(await schedules.get('a', { queue: 'default' })).toMatchObject({ dormant: true });
  await expect(schedules.remove('a')).rejects.toThrow('Several queues');
});

test.each([1, 3, 4, 500])('pages of %i list every schedule once, queue by queue and soonest first', async (limit) => {
  const { schedules } = services();
  const define = (n) => defineSchedule(`s${n}`, n < 4 ? Digest('') : Mail(), { everyMs: (n + 1) * HOUR });
  await Promise.all(range(7).map((n) => schedules.upsert(define(6 - n))));
  const pages = [await schedules.list({ limit })];
  while (pages.at(-1).cursor) pages.push(await schedules.list({ limit, cursor: pages.at(-1).cursor }));
  expect(pages.flatMap((page) => page.schedules.map(({ name }) => name))).toEqual(range(7).map((n) => `s${n}`));
  expect(pages.filter((page) => page.total !== 7 || page.schedules.length > limit)).toEqual([]);
  expect((await schedules.list({ queue: 'mail' })).total).toBe(3);
});

test('a pause is not lost among upserts that race with it', async () => {
  const { schedules } = services();
  await schedules.upsert(hourly('a'));
  await Promise.all(range(20).map((n) => (n === 10 ? schedules.pause('a') : schedules.upsert(hourly('a')))));
  expect((await schedules.get('a')).paused).toBe(true);
});

test('thousands of schedules that fall due together each fire once, with two workers at it', async () => {
  const { bus, schedules, runs } = services();
  await Promise.all(range(2100).map((n) => schedules.upsert(defineSchedule(`${n}`, Mail(n), { cron: '0 1 * * *' }))));
  bus.repository.advance(HOUR);
  await Promise.all([runPending(bus), runPending(bus)]);
  expect(runs.map(({ payload }) => payload).sort((a, b) => a - b)).toEqual(range(2100));
});

test('an unreadable schedule is reported, holds no other up, and can be removed', async () => {
  const events = [];
  const { bus, schedules, ticks } = services({ onEvent: (event) => events.push(event) });
  const to = { revision: 'r', definition: '{', nextAt: HOUR };
  await bus.repository.schedules.put('default', [{ name: 'bad', expected: undefined, to }]);
  await schedules.upsert(hourly('good'));
  await bus.advance(HOUR);
  expect(ticks()).toEqual([1]);
  expect(events.filter(({ type }) => type === 'schedule-failed')).toMatchObject([{ schedule: 'bad' }]);
  expect([(await schedules.get('bad')).command, await schedules.remove('bad')]).toEqual(['', true]);
});

test('bad input is refused by name, and nothing is stored', async () => {
  const { schedules } = services();
  await expect(schedules.upsert(defineSchedule('a', Digest(1), { everyMs: HOUR }))).rejects.toThrow('Invalid payload');
  await expect(schedules.upsert('a')).rejects.toThrow('what defineSchedule returns');
  await expect(schedules.get('a', { queu: 'mail' })).rejects.toThrow('no option "queu"');
  await expect(schedules.list({ limit: 501 })).rejects.toThrow('limit');
  await expect(schedules.list({ cursor: 'x' })).rejects.toThrow('cursor');
  expect(await schedules.list()).toEqual({ schedules: [], total: 0, cursor: undefined });
});

test.each(range(8))('random upserts, pauses and outages give each tick that is owed once (seed %i)', async (seed) => {
  let state = seed + 1;
  function random(below) {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  }
  const { bus, schedules, runs } = services();
  const missed = seed % 2 ? 'skip' : 'once';
  const upsert = () => schedules.upsert(hourly('a', { missed, priority: random(3) }));
  const expected = [];
  let paused = false;
  await upsert();
  // From here on the clock stops only at half past, so a tick in an outage is always late enough to count as missed.
  await bus.advance(HOUR / 2);
  for (const _ of range(60)) {
    const ahead = range(1 + random(3)).map((hour) => bus.now() + HOUR / 2 + hour * HOUR);
    const isOutage = random(3) === 0;
    if (!paused) expected.push(...(isOutage ? ahead.slice(0, missed === 'once' ? 1 : 0) : ahead));
    await (isOutage ? bus.repository : bus).advance(ahead.length * HOUR);
    if (random(2) === 0) await upsert();
    await Promise.all([bus.drain(), bus.drain(), upsert()]);
    paused = random(4) === 0;
    await schedules[paused ? 'pause' : 'resume']('a');
  }
  expect(runs.map(({ tickAt }) => tickAt)).toEqual(expected);
});
