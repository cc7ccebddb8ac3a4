import assert from 'node:assert/strict';
import { DEFAULT_QUEUE, LIMITS } from '../../limits.js';
import { assertFields, type Cases, HOUR, range, until } from './rig.js';
import { done, failed, released, retried } from './settlements.js';

const keyed = (orderingKey: string, ...ids: string[]): { id: string; orderingKey: string }[] =>
  ids.map((id) => ({ id, orderingKey }));

/** What is stored, and in which order it is claimed. */
export const ORDER_CASES: Cases = {
  async 'claims by priority, and in dispatch order within one'(rig) {
    const priorities = { z: 0, y: -1, x: 5, w: 0, v: LIMITS.priority, u: 5, t: -LIMITS.priority, s: -1 };
    await rig.write(...Object.entries(priorities).map(([id, priority]) => ({ id, priority: priority || undefined })));
    const worker = await rig.claimer();
    assert.deepEqual(await rig.list('ready', { limit: 3 }), [...'vxuzwyst']);
    assert.deepEqual(await worker.claim(2), [...'vx']);
    await rig.write({ id: 'r', priority: 5 });
    assert.deepEqual(await worker.claim(2, { ahead: 100 }), [...'urzwyst']);
  },

  async 'a claim carries what was written'(rig) {
    const keep = { completed: { count: 5 }, failed: { ageMs: HOUR } };
    const fields = {
      id: 'a\tb',
      name: 'é',
      payload: '"x"',
      metadata: '{"a":1}',
      keep,
      attempts: 2,
      maxAttempts: 7,
      tenant: 'a:"é',
    };
    const { at } = await rig.writeFully({ ...fields, orderingKey: 'a\t"\n', original: 'AP8=' });
    const { claimed } = await (await rig.claimer({ handles: ['é'] })).exchange({ count: 1 });
    assertFields(claimed[0], {
      ...fields,
      createdAt: at,
      crashes: 0,
      heldInCrash: false,
      keyed: true,
      error: undefined,
    });
    assertFields(await rig.find('a\tb'), { orderingKey: 'a\t"\n', payload: 'x', metadata: { a: 1 } });
    assert.deepEqual([...((await rig.find('a\tb'))?.bytes ?? [])], [0, 255]);
  },

  async 'a plain command is claimed with nothing extra'(rig) {
    const { at } = await rig.writeFully({ id: 'a', idGiven: false });
    const [command] = (await (await rig.claimer()).exchange({ count: 1 })).claimed;
    assertFields(command, { id: 'a', name: 'job', payload: '1', createdAt: at, attempts: 0, keyed: false });
    assertFields(command, { tenant: undefined, metadata: undefined, keep: undefined, tickAt: undefined });
    assert.ok(!command?.awaited && !command?.journaled);
  },

  async 'a claim is bounded in bytes, and says that there is more'(rig) {
    const payload = JSON.stringify('x'.repeat(LIMITS.batchBytes));
    for (const id of 'ab') await rig.write({ id, payload });
    const worker = await rig.claimer();
    const first = await worker.exchange({ count: 10 });
    assert.deepEqual([first.claimed.length, first.more], [1, true]);
    assert.deepEqual(await worker.claim(), ['b']);
  },

  async 'delayed commands join the tail of their priority by due time, then dispatch order'(rig) {
    const worker = await rig.claimer();
    const soon = { delayMs: 20 };
    await rig.write(
      { id: 'c', delayMs: 30 },
      { id: 'b', ...soon },
      { id: 'a', ...soon },
      { id: 'high', ...soon, priority: 1 },
    );
    await rig.write({ id: 'later', delayMs: HOUR }, { id: 'past', runAt: 1 }, 'plain');
    await rig.pass(30);
    await rig.assertCounts({ ready: 6, delayed: 1 });
    assert.deepEqual(await worker.claim(), ['high', 'past', 'plain', 'b', 'a', 'c']);
    const { more, wakeInMs = 0, now } = await worker.exchange({ count: 1 });
    assert.equal(more, false);
    assert.equal(now + wakeInMs, (await rig.find('later'))?.dueAt);
  },

  async 'a due command takes its place by priority at once, however many fell due before it'(rig) {
    const worker = await rig.claimer();
    for (const batch of range(3)) await rig.write(...range(500).map((n) => ({ id: `${batch}-${n}`, delayMs: 1 })));
    await rig.write({ id: 'urgent', delayMs: 2, priority: 5 });
    await rig.pass(2);
    const claimed: string[] = [];
    // Storage may spend some exchanges on moving the others, as long as it gives none of them first.
    await until(async () => claimed.push(...(await worker.claim(1))) > 0);
    assert.deepEqual(claimed, ['urgent']);
  },

  async 'a pending id is a duplicate in its own queue, and a failed one is replaced'(rig) {
    assert.deepEqual(await rig.write('a', 'b', 'a', 'c', { id: 'd', delayMs: HOUR }), [2]);
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(failed('b'), done('c'));
    const write = await rig.writeFully(...[...'abcd'].map((id) => ({ id, payload: '2' })));
    assertFields(write, { duplicates: [0, 3], replaced: [1], debounced: [] });
    assertFields(await rig.find('b'), { state: 'ready', payload: 2, attempts: 0, error: undefined });
    assert.deepEqual(await rig.inspector.failureGroups(DEFAULT_QUEUE), []);
    assert.equal((await rig.find('a'))?.payload, 1);
    assert.deepEqual(await rig.write({ id: 'a', queue: 'mail' }), []);
    await rig.assertCounts({ ready: 2, running: 1, delayed: 1 });
  },

  async 'a dedupe window outlives its command, then ends'(rig) {
    await rig.write({ id: 'long', dedupeMs: HOUR }, { id: 'short', dedupeMs: 20 });
    await rig.apply('delete', 'long', 'short');
    await rig.pass(20);
    assert.deepEqual(await rig.write('long', 'short'), [0]);
    assert.deepEqual(await rig.write({ id: 'long', queue: 'mail' }), []);
    await rig.write({ id: 'failed', dedupeMs: HOUR });
    await rig.repository.markAsFailed('failed');
    assert.deepEqual(await rig.write('failed'), [0]);
    await rig.assertCounts({ ready: 1, failed: 1 });
  },

  async 'withdraw removes the commands that are waiting, and were stored at the given time'(rig) {
    await rig.write('a', 'b', { id: 'c', delayMs: HOUR }, 'd');
    const worker = await rig.claimer();
    await worker.claim(1);
    const { writer } = rig.repository;
    const storedAt = async (id: string): Promise<number> => (await rig.find(id))?.createdAt ?? 0;
    for (const id of ['a', 'b', 'c', 'unknown']) await writer.withdraw(DEFAULT_QUEUE, id, await storedAt(id));
    await writer.withdraw(DEFAULT_QUEUE, 'd', (await storedAt('d')) - 1);
    await rig.assertCounts({ running: 1, ready: 1 });
    assert.deepEqual(await worker.claim(), ['d']);
  },

  async 'an ordering key lets its oldest command go, however the one before it left'(rig) {
    await rig.write(...keyed('a', 'a1', 'a2', 'a3', 'a4', 'a5'), { id: 'a6', orderingKey: 'a', priority: 9 });
    await rig.write(...keyed('ab', 'b1', 'b2'), 'free');
    await rig.assertCounts({ ready: 3, blocked: 6 });
    const worker = await rig.claimer();
    assert.deepEqual(await worker.claim(), ['a1', 'b1', 'free']);
    await rig.write('tail');
    await worker.finish('a1');
    assert.deepEqual(await worker.claim(), ['tail', 'a2']);
    await worker.settle(failed('a2'));
    assert.equal(await rig.apply('delete', 'a4', 'a3'), 2);
    assert.equal(await rig.apply('retry', 'a2'), 1);
    for (const id of ['a5', 'a6', 'a2']) {
      assert.deepEqual(await worker.claim(), [id]);
      await worker.finish(id);
    }
    await rig.assertCounts({ running: 3, blocked: 1 });
  },

  async 'an ordering key holds through a retry, a release, a crash and a delay'(rig) {
    await rig.write(...keyed('k', 'first'), { id: 'second', orderingKey: 'k', delayMs: HOUR }, ...keyed('k', 'third'));
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(retried('first', HOUR));
    assert.deepEqual(await worker.claim(), []);
    assert.equal(await rig.apply('run-now', 'first', 'second'), 1);
    assert.deepEqual(await worker.claim(), ['first']);
    await worker.settle(released('first'));
    assert.deepEqual(await worker.claim(), ['first']);
    await rig.crash(worker);
    assert.deepEqual(await worker.claim(), ['first']);
    await worker.finish('first');
    await rig.assertCounts({ delayed: 1, blocked: 1 });
    assert.deepEqual(await worker.claim(1, { only: 'third' }), []);
    assert.deepEqual(await worker.claim(1, { only: 'second' }), ['second']);
  },

  async 'a command waits, in order, for a worker that handles its name'(rig) {
    const foreign = (id: string): { id: string; name: string } => ({ id, name: 'foreign' });
    await rig.write(foreign('f1'), 'a', foreign('f2'), foreign('f3'), 'b');
    const worker = await rig.claimer({ limits: { rate: { max: 6, perMs: HOUR } } });
    assert.deepEqual(await worker.claim(), ['a', 'b']);
    assertFields(await worker.exchange({ count: 5 }), { claimed: [], more: false, wakeInMs: undefined });
    assert.deepEqual((await rig.status()).unhandled, ['foreign']);
    await rig.assertCounts({ ready: 3, running: 2 });
    await rig.write(foreign('f4'));
    assert.deepEqual((await rig.list('ready')).sort(), ['f1', 'f2', 'f3', 'f4']);
    const other = await rig.claimer({ handles: ['foreign'] });
    assert.deepEqual((await rig.status()).unhandled, []);
    assert.deepEqual(await other.claim(), ['f1', 'f2', 'f3', 'f4']);
  },

  async 'a command that goes back stays ahead of the later ones of its name that were set aside'(rig) {
    await rig.write(...['f1', 'f2', 'f3'].map((id) => ({ id, name: 'foreign' })));
    const [worker, stranger] = [await rig.claimer({ handles: ['foreign'] }), await rig.claimer()];
    await worker.claim(1);
    await stranger.claim();
    await worker.settle(released('f1'));
    await stranger.claim();
    assert.deepEqual(await worker.claim(), ['f1', 'f2', 'f3']);
  },

  async 'a command that was set aside can be removed or claimed by id, and its name goes with it'(rig) {
    await rig.write({ id: 'a', name: 'foreign' }, { id: 'b', name: 'foreign' });
    const worker = await rig.claimer();
    assert.deepEqual(await worker.claim(), []);
    assert.equal(await rig.apply('cancel', 'a'), 1);
    assert.deepEqual(await worker.claim(1, { only: 'b' }), ['b']);
    assert.deepEqual((await rig.status()).unhandled, []);
    await rig.assertCounts({ running: 1 });
  },

  async 'a busy ordering key does not hold up the others'(rig) {
    const ids = range(2000).map(String);
    while (ids.length > 0) await rig.write(...keyed('busy', ...ids.splice(0, LIMITS.batchCount)));
    await rig.write(...keyed('quiet', 'other'));
    assert.deepEqual(await (await rig.claimer()).claim(2), ['0', 'other']);
  },
};
