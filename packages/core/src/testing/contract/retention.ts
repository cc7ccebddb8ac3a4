import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { toStoredError } from '../../storage/stored-error.js';
import { assertFields, type Cases, HOUR, range, until } from './rig.js';
import { failed, runOf, succeeded } from './settlements.js';

const KEEP = { completed: { ageMs: HOUR } };

/** What is kept of commands that have ended. */
export const RETENTION_CASES: Cases = {
  async 'a completed command keeps its result, logs and runs, and nothing of its content'(rig) {
    const { at } = await rig.writeFully(
      { id: 'a', tenant: 't', priority: 2, orderingKey: 'k', metadata: '{"a":1}' },
      'b',
      'c',
    );
    const worker = await rig.claimer();
    await worker.claim();
    const logs = [{ at, attempt: 2, message: 'hello' }];
    const { now } = await worker.exchange({
      settlements: [
        { kind: 'report', id: 'a', logs, progress: '1' },
        succeeded('a', { createdAt: at, run: runOf(2), result: '{"url":"x"}', keep: KEEP }),
        succeeded('b', { error: toStoredError('Cannot be encoded'), keep: KEEP }),
        succeeded('c', { result: '1' }),
      ],
    });
    const found = await rig.find('a');
    assertFields(found, { state: 'completed', cancelled: false, attempts: 2, createdAt: at, completedAt: now });
    assertFields(found, { result: { url: 'x' }, logs, runs: [runOf(2)], progress: undefined, error: undefined });
    assertFields(found, { payload: undefined, metadata: undefined, tenant: undefined, orderingKey: undefined });
    assert.equal((await rig.find('b'))?.error?.message, 'Cannot be encoded');
    assert.deepEqual(await rig.list('completed', { limit: 1 }), ['b', 'a']);
    assert.equal(await rig.repository.findPendingCommand('a'), undefined);
    await rig.assertCounts({ completed: 2 });
  },

  async 'a completed record goes when its id is used again or an operator deletes it'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    await worker.settle(...(await worker.claim()).map((id) => succeeded(id, { keep: KEEP, result: '1' })));
    assertFields(await rig.writeFully('a'), { duplicates: [], replaced: [] });
    assertFields(await rig.find('a'), { state: 'ready', result: undefined, runs: [], completedAt: undefined });
    assert.deepEqual(
      [await rig.apply('cancel', 'b'), await rig.apply('retry', 'b'), await rig.apply('delete', 'b')],
      [0, 0, 1],
    );
    await rig.assertCounts({ ready: 1 });
  },

  async "an ending that no worker has a part in follows the producer's settings"(rig) {
    await rig.write(...['running', 'cancelled', 'deleted', 'done'].map((id) => ({ id, keep: KEEP })));
    await rig.write({ id: 'dropped', keep: { failed: false } });
    const worker = await rig.claimer();
    await worker.claim(1);
    await rig.apply('cancel', 'running', 'cancelled');
    await rig.apply('delete', 'deleted');
    await rig.repository.markAsDone('done');
    await rig.repository.markAsFailed('dropped');
    await worker.finish('running');
    for (const id of ['running', 'cancelled'])
      assertFields(await rig.find(id), { state: 'completed', cancelled: true });
    assertFields(await rig.find('done'), { state: 'completed', cancelled: false });
    await rig.assertCounts({ completed: 3 });
  },

  async 'a count keeps the newest records of its own name and kind'(rig) {
    await rig.write({ id: 'other', name: 'other' }, ...range(8).map(String));
    const worker = await rig.claimer({ handles: ['job', 'other'] });
    await worker.claim();
    await worker.settle(succeeded('other', { name: 'other', keep: KEEP }));
    const keep = { completed: { count: 2 }, failed: { count: 1 } };
    for (const id of '0123') await worker.settle(succeeded(id, { keep }));
    for (const id of '456') await worker.settle(failed(id, 'boom', { keep }));
    await worker.settle(failed('7', 'boom', { keep: { failed: false } }));
    assert.deepEqual([await rig.list('completed'), await rig.list('failed')], [['3', '2', 'other'], ['6']]);
    assert.equal(await rig.find('0'), undefined);
    assert.deepEqual(await rig.inspector.failureGroups(DEFAULT_QUEUE), [
      { name: 'job', group: 'Error: boom', count: 1 },
    ]);
  },

  async 'the latest setting applies to all the records of a name, and only a run can lift it'(rig) {
    await rig.write(...'abcde');
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(failed('a'), failed('b'), failed('c', 'boom', { keep: { failed: { count: 2 } } }));
    assert.deepEqual(await rig.list('failed'), ['c', 'b']);
    await rig.repository.markAsFailed('d');
    assert.deepEqual(await rig.list('failed'), ['d', 'c']);
    await worker.settle(failed('e', 'boom', { run: runOf(3) }));
    assert.deepEqual(await rig.list('failed'), [...'edc']);
  },

  async 'an expired record is never returned, and is removed even if nothing else finishes'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    await worker.claim();
    const keep = { completed: { ageMs: 20 }, failed: { ageMs: 20 } };
    await worker.settle(succeeded('a', { keep }), failed('b', 'boom', { keep }));
    await rig.pass(20);
    assert.deepEqual([await rig.find('a'), await rig.find('b')], [undefined, undefined]);
    assert.deepEqual([await rig.list('completed'), await rig.list('failed'), await rig.select('failed')], [[], [], []]);
    assert.equal(await rig.apply('retry', 'b'), 0);
    const watch = rig.watch('a');
    watch.start(false);
    assert.equal(await watch.ending, undefined);
    await until(async () => (await worker.exchange()).wakeInMs !== 0);
    await rig.assertCounts({});
  },
};
