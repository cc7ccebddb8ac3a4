import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { type Ending, EVENTS_KEPT, type EventFeed, type QueueEvent } from '../../storage/results.js';
import { assertFields, type Cases, HOUR, type Rig, range, until } from './rig.js';
import { done, failed, retried, runOf, succeeded, suspended } from './settlements.js';

function endingOf(rig: Rig, id: string): Promise<Ending | undefined> {
  const watch = rig.watch(id);
  watch.start(false);
  return watch.ending;
}

/** Reads until so many events have been received or missed. */
async function read(feed: EventFeed, count: number): Promise<{ events: QueueEvent[]; missed: number }> {
  const all = { events: [] as QueueEvent[], missed: 0 };
  while (all.events.length + all.missed < count) {
    const next = await feed.next();
    assert.ok(next, 'The feed has ended');
    all.events = all.events.concat(next.events);
    all.missed += next.missed;
  }
  return all;
}

/** Watches on single commands, and the events of a queue. */
export const RESULT_CASES: Cases = {
  async 'a watch that comes with a write gets the ending, though nothing is kept'(rig) {
    const watch = rig.watch('a');
    const { at } = await rig.writeFully({ id: 'a', watch: watch.token });
    const worker = await rig.claimer();
    assert.equal((await worker.exchange({ count: 1 })).claimed[0]?.awaited, true);
    const { now } = await worker.exchange({
      settlements: [succeeded('a', { createdAt: at, run: runOf(2), result: '42' })],
    });
    await rig.write('a');
    watch.start(true);
    const expected = {
      state: 'succeeded',
      name: 'job',
      createdAt: at,
      finishedAt: now,
      attempts: 2,
      result: '42',
    } as const;
    assertFields(await watch.ending, { ...expected, error: undefined });
  },

  async 'a watch joins the command that its write duplicates, whose details are then wanted'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    await worker.claim();
    const watch = rig.watch('a');
    assert.deepEqual(await rig.write({ id: 'a', watch: watch.token }), [0]);
    assertFields(await worker.exchange({ settlements: [done('a'), done('b')] }), { wanted: ['a'], refused: [] });
    const request = worker.request({ settlements: [succeeded('a', { withheld: true })] });
    for (let sent = 0; sent < 2; sent++) assert.deepEqual((await worker.session.exchange(request))?.wanted, ['a']);
    await rig.assertCounts({ running: 1 });
    await worker.settle(succeeded('a', { result: '1' }));
    watch.start(false);
    assertFields(await watch.ending, { state: 'succeeded', result: '1' });
  },

  async 'a watch outlasts retries, and learns of every kind of ending'(rig) {
    const ids = ['failed', 'running', 'cancelled', 'deleted', 'done', 'marked'];
    await rig.write(...ids);
    const watches = await Promise.all(ids.map((id) => rig.watching(id)));
    const worker = await rig.claimer();
    await worker.claim(2);
    await worker.settle(retried('failed', HOUR));
    await worker.claim(1, { only: 'failed' });
    await rig.apply('cancel', 'running', 'cancelled');
    await worker.settle(failed('failed', 'for good', { keep: { failed: false } }), succeeded('running'));
    await rig.apply('delete', 'deleted');
    await rig.repository.markAsDone('done');
    await rig.repository.markAsFailed('marked', 'by hand');
    const endings = await Promise.all(watches.map(({ ending }) => ending));
    assert.deepEqual(
      endings.map((ending) => `${ending?.name} ${ending?.state} ${ending?.error?.message ?? ''}`.trim()),
      ['job failed for good', 'job cancelled', 'job cancelled', 'job cancelled', 'job succeeded', 'job failed by hand'],
    );
    assert.equal(endings[0]?.attempts, 3);
  },

  async 'a watch that comes late gets the ending that was kept, or else nothing'(rig) {
    const { at } = await rig.writeFully(...'abc');
    const worker = await rig.claimer();
    await worker.claim();
    const kept = succeeded('a', { createdAt: at, result: '1', keep: { completed: { count: 1 } } });
    const { now } = await worker.exchange({ settlements: [kept, failed('b'), done('c')] });
    const common = { name: 'job', createdAt: at, finishedAt: now };
    assertFields(await endingOf(rig, 'a'), { ...common, state: 'succeeded', attempts: 1, result: '1' });
    const failure = await endingOf(rig, 'b');
    assertFields(failure, { ...common, state: 'failed', attempts: 3 });
    assert.equal(failure?.error?.message, 'boom');
    assert.deepEqual([await endingOf(rig, 'c'), await endingOf(rig, 'unknown')], [undefined, undefined]);
  },

  async 'each command with an id has its own watches'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    const earlier = await rig.watching('a');
    await rig.apply('cancel', 'a');
    const later = rig.watch('a');
    await rig.write({ id: 'a', watch: later.token });
    later.start(true);
    await worker.settle(succeeded('a', { result: '"old"' }));
    await worker.claim();
    await worker.settle(succeeded('a', { result: '"new"' }));
    assertFields(await earlier.ending, { state: 'cancelled', result: undefined });
    assertFields(await later.ending, { state: 'succeeded', result: '"new"' });
  },

  async 'a watch can be told of every change'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    let changes = 0;
    const watch = rig.watch('a', () => void changes++);
    const steps = [
      async () => watch.start(false),
      () => worker.claim(),
      () => worker.settle({ kind: 'report', id: 'a', progress: '1' }),
      () => worker.settle({ kind: 'report', id: 'a', logs: [{ at: 1, attempt: 1, message: 'x' }] }),
      () => worker.settle(retried('a', 0)),
      () => worker.claim(),
      () => worker.settle(suspended('a')),
    ];
    for (const step of steps) {
      changes = 0;
      await step();
      await until(() => changes > 0, `word of ${step}`);
    }
  },

  async 'a stopped watch never settles, and closing the repository rejects the others'(rig) {
    await rig.write('a', 'b');
    const [stopped, witness, open] = [await rig.watching('a'), await rig.watching('a'), await rig.watching('b')];
    const feed = await rig.repository.results.follow('quiet');
    const rejections = [open.ending, feed.next()].map((wait) => assert.rejects(wait, { code: 'KEELQ_CLOSED' }));
    stopped.stop();
    await rig.apply('cancel', 'a');
    await witness.ending;
    await rig.repository.close();
    await Promise.all(rejections);
    assert.equal(await Promise.race([stopped.ending, 'unsettled']), 'unsettled');
  },

  async 'a feed gives every later outcome of its queue, in order'(rig) {
    await rig.write('early', ...'abcd');
    const worker = await rig.claimer();
    await worker.claim(4);
    assert.equal((await worker.exchange({ settlements: [done('early')] })).followed, false);
    const feed = await rig.repository.results.follow(DEFAULT_QUEUE);
    assertFields(await worker.exchange({ settlements: [done('a')] }), { wanted: ['a'], followed: true });
    const error = { name: 'Error', message: 'boom' };
    const run = { ...runOf(2), error };
    const settlements = [
      succeeded('a', { result: '1', withheld: true }),
      retried('b', HOUR, { run }),
      failed('c', 'boom', { run }),
    ];
    const { now } = await worker.exchange({ settlements });
    await rig.apply('cancel', 'd');
    const { events, missed } = await read(feed, 4);
    const common = { name: 'job', queue: DEFAULT_QUEUE, at: now, durationMs: 2.5 };
    assert.deepEqual(JSON.parse(JSON.stringify(events)), [
      { ...common, type: 'succeeded', id: 'a', attempt: 1 },
      { ...common, type: 'retrying', id: 'b', attempt: 2, error },
      { ...common, type: 'failed', id: 'c', attempt: 2, error },
      { type: 'cancelled', id: 'd', name: 'job', queue: DEFAULT_QUEUE, at: events[3]?.at },
    ]);
    assert.equal(missed, 0);
    const waiting = feed.next();
    feed.close();
    assert.equal(await waiting, undefined);
  },

  async 'a slow reader is told how many events it missed'(rig) {
    const feed = await rig.repository.results.follow(DEFAULT_QUEUE);
    const ids = range(EVENTS_KEPT * 1.2).map(String);
    for (let start = 0; start < ids.length; start += 500) {
      await rig.write(...ids.slice(start, start + 500));
      await rig.apply('cancel', ...ids.slice(start, start + 500));
    }
    const { events, missed } = await read(feed, ids.length);
    feed.close();
    assert.ok(missed > 0 && events.length >= EVENTS_KEPT * 0.9, `It missed ${missed}`);
    assert.deepEqual([events.length + missed, events.at(-1)?.id], [ids.length, ids.at(-1)]);
  },
};
