// A test as a user of Jest writes it. Jest runs it in a realm of its own, while Node's modules stay in the outer one.
const { readFile } = require('node:fs/promises');
const { createCommandBus, defineCommand, defineSchedule, handle, startWorker } = require('@keelq/core');
const { createTestBus } = require('@keelq/core/testing');
const { createRedisRepository } = require('@keelq/redis-repo');
const entryPoints = require('./entry-points.json');

const Echo = defineCommand('echo', { maxAttempts: 1 });
const echo = handle(Echo, (payload) => payload);

test.each(entryPoints)('%s loads', (specifier) => {
  expect(Object.keys(require(specifier))).not.toEqual([]);
});

test("the test bus takes the outer realm's values", async () => {
  const make = () => ({ list: [1], at: new Date(5), map: new Map([[1, { a: 2 }]]), bytes: Buffer.from('a') });
  const foreign = { ...structuredClone(make()), bytes: Buffer.from('a') };
  expect(foreign.at).not.toBeInstanceOf(Date);
  const bus = createTestBus({ handlers: [echo], now: structuredClone(new Date(0)) });
  await bus.dispatch(Echo(foreign), { runAt: structuredClone(new Date(1000)) });
  bus.assertDispatched(Echo(foreign));
  bus.assertDispatched(Echo(make()));
  expect(await bus.drain()).toEqual([]);
  expect(await bus.advance(1000)).toMatchObject([{ type: 'succeeded' }]);
});

test("an error of Node's own is stored with its name, message and code", async () => {
  const bus = createTestBus({ handlers: [handle(Echo, () => readFile('missing'))] });
  const { id } = await bus.dispatch(Echo());
  await bus.drain();
  const { error } = await bus.repository.inspector.find('default', id);
  expect(error).toMatchObject({ name: 'Error', code: 'ENOENT', message: expect.stringMatching(/^ENOENT/) });
});

test('a cron schedule fires', async () => {
  const schedules = [defineSchedule('hourly', Echo(), { cron: '0 * * * *' })];
  const bus = createTestBus({ handlers: [echo], schedules, now: 0 });
  expect(await bus.advance(7_200_000)).toHaveLength(2);
});

test('a worker runs on Redis, with its heartbeat thread', async () => {
  const warnings = jest.spyOn(process, 'emitWarning');
  const repository = createRedisRepository({ url: process.env.REDIS_URL });
  const bus = createCommandBus({ repository, handlers: [echo] });
  const worker = await startWorker(bus);
  expect(await bus.request(Echo(new Set([1n])))).toEqual(new Set([1n]));
  await worker.stop();
  await repository.close();
  expect(warnings).not.toHaveBeenCalled();
}, 30_000);
