import { createCommandBus, createMemoryRepository, defineCommand, handle, PermanentError } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, test } from 'vitest';
import { range } from './setup.js';

const obey = (definition) =>
  handle(definition, (wish) => (wish === 'fail' ? Promise.reject(new PermanentError()) : wish));
const states = (bus, definition, ids) => Promise.all(ids.map(async (id) => (await bus.status(definition, id))?.state));
const counts = async (bus) => (await bus.repository.inspector.status('default')).counts;

async function runEach(bus, command, ids) {
  for (const id of ids) await bus.dispatch(command, { id }).then(() => bus.advance(1));
}

test('by default nothing completed is kept and nothing failed is dropped', async () => {
  const Job = defineCommand('job');
  const bus = createTestBus({ handlers: [obey(Job)] });
  await runEach(bus, Job(), ['good']);
  await runEach(bus, Job('fail'), ['bad']);
  await bus.advance(3650 * 86_400_000);
  expect(await states(bus, Job, ['good', 'bad'])).toEqual([undefined, 'failed']);
});

test.each([
  ['keepCompleted', 'work', 'succeeded', 'completed'],
  ['keepFailed', 'fail', 'failed', 'failed'],
])("%s bounds by count and by age, and leaves other names' records alone", async (option, wish, state, counted) => {
  const Few = defineCommand('few', { [option]: { count: 2 } });
  const Brief = defineCommand('brief', { [option]: { ageMs: 1000, count: 10 } });
  const Usual = defineCommand('usual');
  const bus = createTestBus({ handlers: [Few, Brief, Usual].map(obey), [option]: { count: 3 } });
  await runEach(bus, Usual(wish), ['u1', 'u2', 'u3', 'u4']);
  await runEach(bus, Few(wish), ['f1', 'f2', 'f3']);
  await runEach(bus, Brief(wish), ['b']);
  expect(await states(bus, Few, ['f1', 'f2', 'f3'])).toEqual([undefined, state, state]);
  bus.repository.advance(990);
  expect(await states(bus, Brief, ['b'])).toEqual([state]);
  bus.repository.advance(10);
  expect(await states(bus, Brief, ['b'])).toEqual([undefined]);
  expect(await states(bus, Usual, ['u1', 'u2', 'u4'])).toEqual([undefined, state, state]);
  await bus.drain();
  expect((await counts(bus))[counted]).toBe(5);
});

test("false on a definition overrides the bus's default, and a waiter still hears of the failure", async () => {
  const Job = defineCommand('job', { keepCompleted: false, keepFailed: false });
  const bus = createTestBus({ handlers: [obey(Job)], keepCompleted: { count: 10 } });
  const failure = bus.request(Job('fail')).catch((error) => error);
  await runEach(bus, Job(), ['good']);
  expect([(await failure).name, await counts(bus)]).toMatchObject(['PermanentError', { completed: 0, failed: 0 }]);
});

test('an expired result is gone, and its records go although nothing else finishes', async () => {
  const Job = defineCommand('job', { keepCompleted: { ageMs: 1000 } });
  const bus = createTestBus({ handlers: [obey(Job)] });
  const [{ id }] = await bus.dispatchMany(range(1500).map(Job));
  await bus.advance(999);
  expect([await bus.result(Job, id), (await counts(bus)).completed]).toEqual([0, 1500]);
  await bus.advance(2);
  await expect(bus.result(Job, id)).rejects.toMatchObject({ code: 'KEELQ_COMMAND_GONE' });
  expect((await counts(bus)).completed).toBe(0);
});

test('a failed command holds its id only within its dedupe window', async () => {
  const Job = defineCommand('job', { keepCompleted: { count: 1 } });
  const bus = createTestBus({ handlers: [obey(Job)] });
  const dispatch = (wish) => bus.dispatch(Job(wish), { id: 'sync:7', dedupeMs: 200 });
  await dispatch('fail').then(() => bus.advance(199));
  expect(await dispatch('early')).toMatchObject({ duplicate: true });
  await bus.advance(1);
  expect(await dispatch('again')).toMatchObject({ duplicate: false, replacedFailed: true });
  expect(await bus.status(Job, 'sync:7')).toMatchObject({ state: 'ready', attempts: 0, error: undefined, runs: [] });
  await bus.drain();
  expect([await bus.result(Job, 'sync:7'), (await counts(bus)).failed]).toEqual(['again', 0]);
});

test.each([
  [{ keepCompleted: {} }, 'keepCompleted needs'],
  [{ keepCompleted: true }, 'keepCompleted'],
  [{ keepFailed: { age: 1 } }, 'keepFailed has no option "age"'],
  [{ keepFailed: { count: 0 } }, 'keepFailed.count'],
])('%j is refused by name', (options, message) => {
  expect(() => defineCommand('job', options)).toThrow(message);
  expect(() => createCommandBus({ repository: createMemoryRepository(), ...options })).toThrow(message);
});
