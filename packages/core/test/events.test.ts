import { createCommandBus, defineCommand, handle, runPending } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { range } from './setup.js';

const Job = defineCommand('job', { maxAttempts: 2, backoff: 10 });
const Mail = defineCommand('mail', { queue: 'mail' });
const handlers = [
  handle(Job, (text) => (text === 'secret' ? Promise.reject(new Error('no')) : text)),
  handle(Mail, String),
];

async function take(events, enough) {
  const taken = [];
  for await (const event of events) if (taken.push(event) && enough(taken)) break;
  return taken;
}

test('gives the outcomes of all queues, in order within each, and no payload or result', async () => {
  const bus = createTestBus({ now: 0, handlers });
  await bus.dispatch(Job(), { id: 'before' }).then(bus.drain);
  const events = bus.events();
  await events.open();
  await bus.dispatch(Mail('secret'), { id: 'mail' });
  await bus.dispatch(Job('secret'), { id: 'bad' });
  await bus.dispatch(Job(), { id: 'unwanted', delayMs: 1000 });
  await bus.advance(10);
  await bus.cancel(Job, 'unwanted');
  const taken = await take(events, ({ length }) => length === 4);
  expect(taken.filter(({ queue }) => queue === 'default')).toMatchObject([
    { type: 'retrying', id: 'bad', name: 'job', attempt: 1, at: 0, error: { message: 'no' } },
    { type: 'failed', id: 'bad', attempt: 2, at: 10 },
    { type: 'cancelled', id: 'unwanted' },
  ]);
  expect(taken).toContainEqual(
    expect.objectContaining({ type: 'succeeded', id: 'mail', durationMs: expect.any(Number) }),
  );
  expect(JSON.stringify(taken)).not.toContain('secret');
});

test('follows only the queues that it is given', async () => {
  const bus = createTestBus({ handlers });
  const events = bus.events({ queues: ['mail'] });
  await events.open();
  for (const command of [Job(), Mail()]) await bus.dispatch(command).then(bus.drain);
  expect(await take(events, () => true)).toMatchObject([{ name: 'mail' }]);
});

test('finds a queue that is first used later', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const bus = createTestBus({ handlers });
  const events = bus.events();
  await events.open();
  const elsewhere = createCommandBus({ repository: bus.repository, handlers });
  await elsewhere.dispatchMany([Mail(), Mail()], { queue: 'new' });
  await runPending(elsewhere, { queues: ['new'] });
  await vi.advanceTimersByTimeAsync(5000);
  await elsewhere.dispatch(Mail(), { queue: 'new' });
  await runPending(elsewhere, { queues: ['new'] });
  expect(await take(events, ({ length }) => length === 2)).toMatchObject([
    { type: 'missed', queue: 'new', count: 2 },
    { type: 'succeeded', queue: 'new' },
  ]);
});

test('misses nothing of a new queue that this process defines or dispatches to', async () => {
  const { repository } = createTestBus();
  const reader = createCommandBus({ repository });
  const events = reader.events();
  await events.open();
  const worker = createCommandBus({ repository, handlers });
  await worker.dispatch(Mail());
  await reader.dispatch(Mail(), { queue: 'new' });
  await runPending(worker, { queues: ['mail', 'new'] });
  const taken = await take(events, ({ length }) => length === 2);
  expect(taken.map(({ type, queue }) => `${type} ${queue}`).sort()).toEqual(['succeeded mail', 'succeeded new']);
});

test('tells a slow reader how many it has missed', async () => {
  const bus = createTestBus({ handlers });
  const events = bus.events({ queues: ['mail'] });
  await events.open();
  const receipts = await bus.dispatchMany(range(23_000).map(Mail));
  await bus.drain();
  const taken = await take(events, (sofar) => sofar.at(-1).id === receipts.at(-1).id);
  const missed = taken.filter(({ type }) => type === 'missed');
  expect(missed).toMatchObject([{ queue: 'mail' }]);
  expect(taken.length - 1 + missed[0].count).toBe(23_000);
});

test('ends quietly when it is closed, and with an error on an abort or a closed repository', async () => {
  const bus = createTestBus();
  const controller = new AbortController();
  const streams = [bus.events(), bus.events({ signal: controller.signal }), bus.events()];
  const ends = streams.map((events) => take(events, () => false).catch((error) => error));
  await Promise.all(streams.map((events) => events.open()));
  streams[0].close();
  controller.abort('enough');
  await bus.repository.close();
  expect(await Promise.all(ends)).toMatchObject([[], 'enough', { code: 'KEELQ_CLOSED' }]);
});

test('refuses bad options by name', () => {
  const bus = createTestBus();
  expect(() => bus.events({ queue: 'mail' })).toThrow('no option "queue"');
  expect(() => bus.events({ queues: 'mail' })).toThrow('queues must be');
});
