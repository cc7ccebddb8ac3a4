import assert from 'node:assert/strict';
import type { Debounce } from '../../storage/five-methods.js';
import type { NewCommand } from '../../storage/writer.js';
import { assertFields, type Cases, HOUR } from './rig.js';
import { journaled, retried, succeeded } from './settlements.js';

/** Its payload is its id. */
function edit(id: string, debounce: Partial<Debounce> = {}): Partial<NewCommand> & { id: string } {
  return { id, idGiven: false, payload: `"${id}"`, debounce: { key: 'doc', waitMs: 0, ...debounce } };
}

/** Dispatches that replace one another. */
export const DEBOUNCE_CASES: Cases = {
  async 'the last payload wins, goes by the first id, and waits anew'(rig) {
    const slow = { waitMs: HOUR };
    assertFields(await rig.writeFully(edit('a', slow), edit('b', slow)), { duplicates: [], debounced: [[1, 'a']] });
    await rig.pass(2);
    const { at, debounced } = await rig.writeFully({ ...edit('c', slow), priority: 3 });
    assert.deepEqual(debounced, [[0, 'a']]);
    assertFields(await rig.find('a'), { state: 'delayed', payload: 'c', priority: 3, dueAt: at + HOUR });
    await rig.assertCounts({ delayed: 1 });
    await rig.write(edit('d'));
    assertFields((await (await rig.claimer()).exchange({ count: 5 })).claimed[0], {
      id: 'a',
      payload: '"d"',
      keyed: true,
    });
  },

  async 'a row that waited in a database replaces no dispatch that came after it'(rig) {
    const slow = { waitMs: HOUR };
    await rig.write(edit('new', slow));
    assertFields(await rig.writeFully({ ...edit('old', slow), ageMs: HOUR }), { debounced: [[0, 'new']] });
    assertFields(await rig.find('new'), { payload: 'new' });
    await rig.pass(5);
    await rig.write({ ...edit('newer', slow), ageMs: 1 });
    assertFields(await rig.find('new'), { payload: 'newer' });
    await rig.assertCounts({ delayed: 1 });
  },

  async 'of rows from two databases the later dispatch stays, and of rows from one the later to arrive'(rig) {
    const relay = (id: string, database: string, microseconds: number): Promise<unknown> =>
      rig.write({ ...edit(id, { waitMs: HOUR }), ageMs: HOUR, row: { database, stamp: 1.8e15 + microseconds } });
    await relay('a', 'first database', 2);
    await relay('older', 'second database', 1);
    assertFields(await rig.find('a'), { payload: 'a' });
    await relay('newer', 'second database', 3);
    assertFields(await rig.find('a'), { payload: 'newer' });
    await relay('committed late', 'second database', 0);
    assertFields(await rig.find('a'), { payload: 'committed late' });
    await rig.assertCounts({ delayed: 1 });
  },

  async 'maxWaitMs counts from the first of a burst'(rig) {
    const bounded = { waitMs: HOUR, maxWaitMs: HOUR + 1 };
    const { at } = await rig.writeFully(edit('a', bounded));
    for (const id of 'bc') {
      await rig.pass(2);
      await rig.write(edit(id, bounded));
    }
    assertFields(await rig.find('a'), { payload: 'c', dueAt: at + HOUR + 1 });
    await rig.apply('cancel', 'a');
    const next = await rig.writeFully(edit('d', bounded));
    assertFields(await rig.find('d'), { dueAt: next.at + HOUR });
  },

  async 'the scope of a debounce key is the name and the tenant'(rig) {
    const write = await rig.writeFully(
      edit('a'),
      edit('b', { key: 'other' }),
      { ...edit('c'), name: 'other' },
      { ...edit('d'), tenant: 't' },
    );
    assert.deepEqual(write.debounced, []);
    await rig.assertCounts({ ready: 4 });
  },

  async 'dispatches during a run give exactly one more run, after it'(rig) {
    await rig.write(edit('a'));
    const worker = await rig.claimer();
    await worker.claim();
    assert.deepEqual((await rig.writeFully(edit('b'), edit('c'))).debounced, [[1, 'b']]);
    assert.deepEqual(await worker.claim(), []);
    await worker.settle(retried('a', 0));
    assert.deepEqual((await rig.writeFully(edit('d'))).debounced, [[0, 'b']]);
    assert.deepEqual(await worker.claim(), ['a']);
    await worker.finish('a');
    const { claimed } = await worker.exchange({ count: 5 });
    assert.deepEqual(
      claimed.map(({ id, payload }) => [id, payload]),
      [['b', '"d"']],
    );
  },

  async 'a command that waits to be retried is replaced, and starts afresh'(rig) {
    await rig.write(edit('a'));
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(retried('a', HOUR));
    await rig.write(edit('b'));
    const { claimed } = await worker.exchange({ count: 5 });
    assertFields(claimed[0], { id: 'a', payload: '"b"', attempts: 0, error: undefined });
  },

  async 'a command with a journal, or one that has failed, is not replaced'(rig) {
    await rig.write(edit('a'));
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(journaled('a', { put: [['step/x', '1']] }), retried('a', HOUR));
    assert.deepEqual((await rig.writeFully(edit('b'))).debounced, []);
    await rig.repository.markAsFailed('b');
    assert.deepEqual((await rig.writeFully(edit('c'))).debounced, []);
    await rig.assertCounts({ delayed: 1, blocked: 1, failed: 1 });
  },

  async 'a debounced command obeys its own ordering key'(rig) {
    await rig.write(
      { id: 'head', orderingKey: 'k' },
      { ...edit('a'), orderingKey: 'k' },
      { ...edit('b'), orderingKey: 'k' },
    );
    const worker = await rig.claimer();
    assert.deepEqual(await worker.claim(), ['head']);
    assertFields(await rig.find('a'), { state: 'blocked', payload: 'b' });
    await rig.write({ ...edit('c'), orderingKey: 'other' });
    assert.deepEqual(await worker.claim(), ['a']);
  },

  async 'the watches of all the dispatches of a burst get its one ending'(rig) {
    const watches = [rig.watch('a'), rig.watch('b')];
    for (const [index, watch] of watches.entries()) {
      await rig.write({ ...edit('ab'.charAt(index)), watch: watch.token });
      watch.start(true, 'a');
    }
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(succeeded('a', { result: '7' }));
    for (const { ending } of watches) assertFields(await ending, { state: 'succeeded', result: '7' });
  },
};
