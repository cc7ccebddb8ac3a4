import { defineCommand, defineSchedule, handle } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { range } from './setup.js';

const Mail = defineCommand('mail', { queue: 'mail', backoff: 1000 });
const Job = defineCommand('job');
const DAY = 86_400_000;

test('lists what was stored, as it was, with its options', async () => {
  const bus = createTestBus();
  const payload = { to: 'ada' };
  await bus.dispatch(Mail(payload), { id: 'a', delayMs: 5, priority: 1 });
  payload.to = 'bob';
  await bus.dispatchMany([{ command: Mail(payload), options: { id: 'a' } }, Job(1)]);
  expect(bus.dispatched(Mail)).toEqual([
    { id: 'a', name: 'mail', queue: 'mail', payload: { to: 'ada' }, delayMs: 5, priority: 1 },
  ]);
  expect(bus.dispatched().map(({ name }) => name)).toEqual(['mail', 'job']);
  expect(await bus.advance(2 * DAY)).toEqual([]);
  expect((await bus.repository.getPendingCommands()).size).toBe(2);
});

test('assertions pass on a match, and otherwise say what was dispatched', async () => {
  const bus = createTestBus();
  expect(() => bus.assertDispatched(Mail)).toThrow(
    'Expected "mail" to be dispatched, but it was not.\nNothing was dispatched.',
  );
  await bus.dispatchMany([...range(10).map(Job), Mail({ to: 'ada', at: new Date(0) })]);
  bus.assertDispatched(Mail({ to: 'ada', at: new Date(0) }));
  bus.assertDispatched(Job, { times: 10 });
  bus.assertNotDispatched(Job(10));
  expect(() => bus.assertDispatched(Mail({ to: 'bob' }))).toThrow(
    /^Expected "mail" { to: 'bob' } to be dispatched, but it was not.\nDispatched:\n {2}"mail" { to: 'ada', at: 1970.*and 1 more$/s,
  );
  expect(() => bus.assertDispatched(Job, { times: 1 })).toThrow(
    'to be dispatched once, but it was dispatched 10 times',
  );
  expect(() => bus.assertNotDispatched(Job(0))).toThrow(
    'Expected "job" 0 not to be dispatched, but it was dispatched once',
  );
  expect(() => bus.assertNotDispatched('job')).toThrow('The expected command must be');
});

test('drain runs what is ready, and advance runs the rest at its time', async () => {
  const times = [];
  const mail = handle(Mail, (_, { attempt }) => {
    times.push(bus.now());
    if (attempt < 3) throw new Error('boom');
  });
  const bus = createTestBus({ now: 0, handlers: [mail, handle(Job, () => bus.dispatch(Mail(), { delayMs: 500 }))] });
  await bus.dispatch(Job());
  expect(await bus.drain()).toMatchObject([{ name: 'job', type: 'succeeded' }]);
  expect(await bus.advance(499)).toEqual([]);
  expect((await bus.advance(DAY)).map(({ type }) => type)).toEqual(['retrying', 'retrying', 'succeeded']);
  expect([times, bus.now()]).toEqual([[500, 1500, 2500], DAY + 499]);
  bus.assertDispatched(Mail, { times: 1 });
});

test('advance ends dedupe windows, and passes a paused queue', async () => {
  const bus = createTestBus({ handlers: [handle(Job, () => {})] });
  const again = async () => (await bus.dispatch(Job(), { id: 'a', dedupeMs: 1000, delayMs: 1 })).duplicate;
  await again();
  await bus.advance(999);
  expect(await again()).toBe(true);
  await bus.advance(1);
  expect(await again()).toBe(false);
  await bus.repository.inspector.setPaused('default', true);
  expect(await bus.advance(1000)).toEqual([]);
});

test('a daily schedule fires once a day through both clock changes, and a yearly one fires too', async () => {
  const schedules = [
    defineSchedule('daily', Job(), { cron: '30 2 * * *', timeZone: 'America/New_York' }),
    defineSchedule('night', Job(), { cron: '30 1 * * *', timeZone: 'America/New_York' }),
  ];
  for (const now of ['2027-03-12T12:00Z', '2027-11-05T12:00Z']) {
    const bus = createTestBus({ now: new Date(now), schedules, handlers: [handle(Job, () => {})] });
    const days = (await bus.advance(4 * DAY)).map(({ id }) => id.slice(0, 16));
    expect([days.length, new Set(days).size]).toEqual([8, 8]);
  }
  const yearly = createTestBus({
    now: new Date('2027-02-01'),
    schedules: [defineSchedule('year', Job(), { cron: '@yearly' })],
  });
  await yearly.advance(365 * DAY);
  expect(yearly.dispatched().map(({ id }) => id)).toEqual(['year@2028-01-01T00:00:00.000Z']);
});

test("works under a test framework's fake timers", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const bus = createTestBus({ handlers: [handle(Job, async () => {})] });
  await bus.dispatch(Job(), { delayMs: DAY });
  expect(await bus.advance(DAY)).toMatchObject([{ type: 'succeeded' }]);
});

test('drain follows commands into queues that no definition names', async () => {
  const hop = handle(Job, (left) => left > 0 && bus.dispatch(Job(left - 1), { queue: `hop-${left}` }));
  const bus = createTestBus({ handlers: [hop] });
  await bus.dispatch(Job(2), { queue: 'bulk' });
  expect((await bus.drain()).map(({ queue }) => queue)).toEqual(['bulk', 'hop-2', 'hop-1']);
});

test("advance passes a month's sleep at once, and wakes the command on time", async () => {
  const sleeper = handle(Job, async (_, { step }) => {
    await step.sleep('trial', 30 * DAY);
    return bus.now();
  });
  const bus = createTestBus({ now: 0, handlers: [sleeper], keepCompleted: { count: 1 } });
  const { id } = await bus.dispatch(Job());
  await bus.advance(DAY);
  expect(await bus.status(Job, id)).toMatchObject({
    state: 'waiting',
    dueAt: 30 * DAY,
    steps: [{ name: 'trial', kind: 'sleep', state: 'waiting' }],
  });
  await bus.advance(60 * DAY);
  expect(await bus.result(Job, id)).toBe(30 * DAY);
});

test.for([{}, 'tx', null])('stores a dispatch in the transaction %j at once', async (transaction) => {
  const ran = [];
  const bus = createTestBus({ handlers: [handle(Job, (payload) => ran.push(payload))] });
  await bus.dispatch(Job(1), { transaction });
  await bus.tryDispatch(Job(2), { transaction });
  await bus.dispatchMany([Job(3), { command: Job(4), options: { transaction } }], { transaction });
  expect(bus.dispatched(Job).map(({ payload }) => payload)).toEqual([1, 2, 3, 4]);
  await expect(bus.request(Job(5), { transaction })).rejects.toThrow('request takes no transaction');
  await bus.drain();
  expect(ran).toEqual([1, 2, 3, 4]);
});
