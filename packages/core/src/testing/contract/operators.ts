import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { assertFields, type Cases, HOUR, range, until } from './rig.js';
import { done, failed, journaled, retried } from './settlements.js';

/** What an operator does. */
export const OPERATOR_CASES: Cases = {
  async 'a paused queue takes dispatches and settlements, and gives only what is asked for by id'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    await rig.inspector.setPaused(DEFAULT_QUEUE, true);
    await rig.write('b', 'c');
    assertFields(await worker.exchange({ count: 5, settlements: [failed('a')] }), { claimed: [], more: false });
    assert.deepEqual([(await rig.status()).paused, (await rig.inspector.status('mail')).paused], [true, false]);
    assert.deepEqual(await worker.claim(1, { only: 'c' }), ['c']);
    await rig.inspector.setPaused(DEFAULT_QUEUE, false);
    assert.deepEqual(await worker.claim(), ['b']);
  },

  async 'a command removed deep in the queue and stored again runs once, in its new place'(rig) {
    const ids = range(400).map(String);
    await rig.write(...ids);
    assert.equal(await rig.apply('cancel', '300', '0'), 2);
    await rig.write('300');
    const expected = [...ids.filter((id) => id !== '300' && id !== '0'), '300'];
    await rig.assertCounts({ ready: 399 });
    assert.deepEqual(await rig.list('ready', { limit: 500 }), expected);
    const worker = await rig.claimer();
    const claimed: string[] = [];
    for (const _ of range(5)) claimed.push(...(await worker.claim(100)));
    assert.deepEqual(claimed, expected);
  },

  async 'cancel tells the worker, and whatever settles the command removes it'(rig) {
    await rig.write({ id: 'a', orderingKey: 'k' }, 'b', 'c', 'd', { id: 'next', orderingKey: 'k' }, 'failed');
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(failed('failed'));
    assert.equal(await rig.apply('cancel', 'a', 'b', 'c', 'd', 'failed', 'unknown'), 4);
    await until(() => worker.woken);
    assertFields(await rig.find('a'), { state: 'running', cancelled: true });
    assert.deepEqual(await worker.settle(journaled('a', { put: [['step/x', '1']] })), ['a']);
    assert.deepEqual((await worker.exchange()).aborted.toSorted(), [...'abcd']);
    await rig.assertCounts({ running: 4, blocked: 1, failed: 1 });
    assert.deepEqual(await worker.settle(done('a'), retried('b', 0), failed('c')), [...'abc']);
    assert.deepEqual((await worker.exchange()).aborted, ['d']);
    await rig.crash(worker);
    await rig.assertCounts({ ready: 1, failed: 1 });
    assert.deepEqual(await worker.claim(), ['next']);
  },

  async 'delete and the markAs methods remove a running command at once, and its late outcome is refused'(rig) {
    await rig.write(...'abc');
    const worker = await rig.claimer();
    await worker.claim();
    await rig.apply('delete', 'a');
    await rig.repository.markAsDone('b');
    await rig.repository.markAsFailed('c', new RangeError('by hand'));
    await rig.assertCounts({ failed: 1 });
    await until(() => worker.woken);
    assert.deepEqual((await worker.exchange()).aborted.toSorted(), [...'abc']);
    await rig.write('a');
    assert.deepEqual(await worker.settle(done('a'), failed('b'), retried('c', 0)), [...'abc']);
    await rig.assertCounts({ ready: 1, failed: 1 });
    assertFields((await rig.find('c'))?.error, { name: 'RangeError', message: 'by hand' });
  },

  async 'a removed command keeps its id, its ordering key and its place under the limits until it is settled'(rig) {
    await rig.write({ id: 'a', orderingKey: 'k' }, { id: 'next', orderingKey: 'k' });
    const [worker, other] = [await rig.claimer({ limits: { concurrency: 2 } }), await rig.claimer()];
    await worker.claim();
    await rig.apply('delete', 'a');
    assert.deepEqual(await rig.write({ id: 'a', payload: '2' }, 'b', 'c'), []);
    assertFields(await rig.find('a'), { state: 'blocked', payload: 2 });
    assert.deepEqual(await other.claim(), ['b']);
    await rig.assertCounts({ ready: 1, running: 1, blocked: 2 });
    assert.deepEqual(await worker.finish('a'), ['a']);
    await rig.assertCounts({ ready: 3, running: 1 });
    await rig.apply('delete', 'c', 'next');
    assert.deepEqual(await worker.claim(), ['a']);
    assert.deepEqual(await worker.finish('a'), []);
  },

  async 'a command that waits for the id of a removed one gives up its own ordering key when it is removed'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    await rig.apply('delete', 'a');
    await rig.write({ id: 'a', orderingKey: 'k' }, { id: 'next', orderingKey: 'k' });
    await rig.apply('delete', 'a');
    assert.deepEqual(await worker.claim(), ['next']);
  },

  async 'the end of its lease frees what a removed command kept'(rig) {
    await rig.write({ id: 'a', orderingKey: 'k' }, { id: 'next', orderingKey: 'k' }, 'b');
    const worker = await rig.claimer();
    await worker.start();
    await rig.apply('delete', 'a');
    await rig.repository.markAsFailed('b');
    assert.equal(await rig.apply('retry', 'b'), 1);
    await rig.assertCounts({ blocked: 2 });
    await rig.crash(worker);
    assertFields(await rig.find('b'), { state: 'ready', crashes: 0 });
    assert.deepEqual((await worker.claim()).sort(), ['b', 'next']);
  },

  async 'a cancelled command swallows no new dispatch'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    await rig.apply('cancel', 'a');
    assert.deepEqual(await rig.write({ id: 'a', payload: '2' }, 'a'), [1]);
    assertFields(await worker.exchange({ count: 1 }), { claimed: [], aborted: ['a'] });
    const { claimed, refused, aborted } = await worker.exchange({ count: 1, settlements: [done('a')] });
    assert.deepEqual([claimed[0]?.payload, refused, aborted], ['2', ['a'], []]);
  },

  async 'removing a whole ordering key makes none of its commands ready on the way'(rig) {
    const ids = range(1200).map(String);
    for (const start of [0, 400, 800])
      await rig.write(...ids.slice(start, start + 400).map((id) => ({ id, orderingKey: 'k' })));
    const worker = await rig.claimer();
    const claimed = new Set<string>();
    let removing = true;
    const claiming = (async () => {
      while (removing) for (const id of await worker.claim()) claimed.add(id);
    })();
    const removed = await rig.apply('cancel', ...ids).finally(() => {
      removing = false;
    });
    await claiming;
    claimed.delete('0');
    assert.deepEqual([removed, [...claimed]], [1200, []]);
  },

  async 'an action leaves alone a command that is no longer as the operator saw it'(rig) {
    await rig.write('running', 'ready', { id: 'other', name: 'other' }, { id: 'delayed', delayMs: HOUR });
    await (await rig.claimer()).claim(1);
    const ids = ['running', 'ready', 'other', 'delayed'];
    assert.equal(await rig.inspector.apply('delete', DEFAULT_QUEUE, ids, { state: 'ready', name: 'job' }), 1);
    assert.equal(await rig.find('ready'), undefined);
    assert.equal(await rig.inspector.apply('cancel', DEFAULT_QUEUE, ids, { name: 'other' }), 1);
    await rig.assertCounts({ running: 1, delayed: 1 });
  },

  async 'what cannot be an id is unknown, and touches no other command'(rig) {
    await rig.write('a', '5', '\ufffd');
    for (const id of ['', '\ud800', 5, undefined] as string[]) {
      await rig.repository.markAsDone(id);
      const answers = [await rig.repository.findPendingCommand(id), await rig.find(id), await rig.apply('delete', id)];
      assert.deepEqual(answers, [undefined, undefined, 0]);
    }
    await assert.rejects(rig.inspector.apply('cancel', DEFAULT_QUEUE, 'abc' as never), {
      code: 'KEELQ_INVALID_OPTION',
    });
    await rig.assertCounts({ ready: 3 });
  },
};
