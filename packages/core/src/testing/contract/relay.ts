import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import type { Write } from '../../storage/writer.js';
import { assertFields, type Cases, commandOf, type Rig, range } from './rig.js';

/** Each row's mark is its id, after `row-`. */
function send(rig: Rig, epoch: string, ids: readonly string[], source = 'db'): Promise<Write | undefined> {
  const commands = ids.map((id) => commandOf({ id, mark: `row-${id}` }));
  return rig.repository.relay.send(DEFAULT_QUEUE, source, epoch, commands);
}

async function marksOf(rig: Rig, source = 'db'): Promise<string[]> {
  const marks = new Set<string>();
  for await (const page of rig.repository.relay.marks(DEFAULT_QUEUE, source)) for (const mark of page) marks.add(mark);
  return [...marks].sort();
}

/** Moving the rows of a database into a queue once. */
export const RELAY_CASES: Cases = {
  async 'a row that is sent again is a duplicate, even after its command has gone'(rig) {
    const epoch = await rig.repository.relay.epoch(DEFAULT_QUEUE, 'db');
    await rig.write('taken');
    assertFields(await send(rig, epoch, ['a', 'taken']), { duplicates: [1] });
    await rig.apply('delete', 'a', 'taken');
    assertFields(await send(rig, epoch, ['a', 'b', 'taken']), { duplicates: [0, 2] });
    assert.deepEqual(await marksOf(rig), ['row-a', 'row-b', 'row-taken']);
    assert.deepEqual(await rig.list('ready'), ['b']);
  },

  async 'forgetting marks refuses every relay that read its rows before'(rig) {
    const { relay } = rig.repository;
    const [before, other] = [await relay.epoch(DEFAULT_QUEUE, 'db'), await relay.epoch(DEFAULT_QUEUE, 'other')];
    await send(rig, before, ['a', 'b']);
    await rig.apply('delete', 'a', 'b');
    const after = await relay.forget(DEFAULT_QUEUE, 'db', ['row-a', 'row-b']);
    assert.equal(await relay.epoch(DEFAULT_QUEUE, 'db'), after);
    assert.equal(await send(rig, before, ['a', 'c']), undefined);
    assert.deepEqual(await marksOf(rig), []);
    await rig.assertCounts({});
    assertFields(await send(rig, other, ['a'], 'other'), { duplicates: [] });
    assertFields(await send(rig, after, ['c']), { duplicates: [] });
    assert.notEqual(await relay.forget(DEFAULT_QUEUE, 'db', []), after);
  },

  async 'a command may come without a mark, and asking for an epoch leaves no queue behind'(rig) {
    const { relay } = rig.repository;
    await relay.epoch('only-asked', 'db');
    const write = await relay.send(
      DEFAULT_QUEUE,
      'db',
      await relay.epoch(DEFAULT_QUEUE, 'db'),
      [...'ab'].map(commandOf),
    );
    assert.deepEqual([write?.duplicates, await marksOf(rig), await rig.inspector.queues()], [[], [], [DEFAULT_QUEUE]]);
  },

  async 'lists the marks of a source over many pages'(rig) {
    const epoch = await rig.repository.relay.epoch(DEFAULT_QUEUE, 'db');
    for (const batch of range(3))
      await send(
        rig,
        epoch,
        range(400).map((n) => `${batch}-${n}`),
      );
    assert.deepEqual([(await marksOf(rig)).length, await marksOf(rig, 'other')], [1200, []]);
  },
};
