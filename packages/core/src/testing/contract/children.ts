import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { type ChildEntry, type GroupEntry, PARENTS_OF_CHILD, type Spawn } from '../../storage/journal.js';
import type { Settlement } from '../../storage/work.js';
import type { Claimer } from './claimer.js';
import { readJournal } from './journals.js';
import { assertFields, type Cases, commandOf, HOUR, type Rig, until } from './rig.js';
import { done, failed, journaled, succeeded, suspended } from './settlements.js';

function spawned(id: string, children: Parameters<typeof commandOf>[0][], spawn: Partial<Spawn> = {}): Settlement {
  return journaled(id, {
    spawn: { group: 'g', last: true, failFast: false, children: children.map(commandOf), ...spawn },
  });
}

async function startParent(rig: Rig): Promise<Claimer> {
  await rig.write('parent');
  const worker = await rig.claimer();
  await worker.claim();
  return worker;
}

async function groupOf(rig: Rig): Promise<GroupEntry> {
  return JSON.parse((await readJournal(rig, 'parent', 'group/g')).entries[0]?.[1] ?? 'null');
}

async function childrenOf(rig: Rig): Promise<ChildEntry[]> {
  return (await readJournal(rig, 'parent', 'child/g/')).entries.map(([, value]) => JSON.parse(value));
}

async function endingsOf(rig: Rig): Promise<(string | undefined)[]> {
  return (await childrenOf(rig)).map(({ ending }) => (typeof ending === 'object' ? ending.state : ending));
}

/** What passes between two queues may take storage a moment, and an exchange, so the cases wait for it. */
function eventually(workers: readonly Claimer[], condition: () => Promise<boolean>): Promise<void> {
  return until(async () => {
    for (const worker of workers) await worker.exchange();
    return condition();
  }, String(condition));
}

/** Commands that a step dispatches. */
export const CHILD_CASES: Cases = {
  async 'children are stored once, and the last ending wakes their parent ahead of other work'(rig) {
    const worker = await startParent(rig);
    const request = worker.request({ settlements: [spawned('parent', ['a', 'b'], { last: false })] });
    for (let sent = 0; sent < 2; sent++) await worker.session.exchange(request);
    assert.deepEqual(await groupOf(rig), { spawned: 2, ended: 0, failed: 0, failFast: false });
    assertFields(await rig.find('a'), { parent: { queue: DEFAULT_QUEUE, id: 'parent' } });
    assertFields((await worker.exchange({ count: 2 })).claimed[0], { id: 'a', awaited: true });
    assert.deepEqual((await worker.exchange({ settlements: [done('a')] })).wanted, ['a']);
    await worker.settle(succeeded('b', { result: '"b"' }), failed('a'));
    await worker.settle(spawned('parent', ['c']), suspended('parent'));
    await rig.write('other');
    assert.deepEqual(await worker.claim(1), ['c']);
    assert.deepEqual(await worker.claim(2, { settlements: [succeeded('c')] }), ['parent', 'other']);
    assert.deepEqual(await groupOf(rig), {
      spawned: 3,
      ended: 3,
      failed: 1,
      firstFailed: 0,
      total: 3,
      failFast: false,
    });
    const { entries, signals } = await readJournal(rig, 'parent', 'child/');
    assert.deepEqual(
      [entries.map(([key]) => key), signals],
      [['child/g/0000000', 'child/g/0000001', 'child/g/0000002'], 1],
    );
    const [a, b] = await childrenOf(rig);
    assertFields(b, { queue: DEFAULT_QUEUE, id: 'b' });
    assertFields(Object(b?.ending), { state: 'succeeded', name: 'job', result: '"b"', attempts: 1 });
    assert.equal(Object(a?.ending).error.message, 'boom');
  },

  async 'a child keeps its options, and reports from another queue'(rig) {
    const worker = await startParent(rig);
    const mailer = await rig.claimer({ queue: 'mail' });
    const child = { id: 'a', queue: 'mail', tenant: 't', priority: 2, metadata: '{"a":1}', maxAttempts: 9 };
    await worker.settle(spawned('parent', [child, { id: 'b', queue: 'mail', delayMs: HOUR }]), suspended('parent'));
    await eventually([worker], async () => (await rig.inspector.status('mail')).counts.delayed === 1);
    const [claimed] = (await mailer.exchange({ count: 5 })).claimed;
    assertFields(claimed, { id: 'a', tenant: 't', metadata: '{"a":1}', maxAttempts: 9, awaited: true });
    await mailer.settle(succeeded('a'));
    await rig.inspector.apply('delete', 'mail', ['b']);
    await eventually([mailer], async () => (await rig.find('parent'))?.state === 'ready');
    assert.deepEqual(await endingsOf(rig), ['succeeded', 'cancelled']);
  },

  async 'under failFast the first child that does not succeed decides its group, once'(rig) {
    const worker = await startParent(rig);
    await worker.settle(spawned('parent', [...'abc'], { failFast: true }), suspended('parent'));
    await worker.claim(2);
    await worker.settle(succeeded('a'));
    assertFields(await rig.find('parent'), { state: 'waiting' });
    assert.deepEqual(await worker.claim(1, { settlements: [failed('b')] }), ['parent']);
    await rig.apply('cancel', 'c');
    assertFields(await groupOf(rig), { ended: 3, failed: 2, firstFailed: 1 });
    assert.equal((await readJournal(rig, 'parent')).signals, 1);
  },

  async 'a child whose id is taken counts as failed, and a group of none is decided at once'(rig) {
    const worker = await startParent(rig);
    await rig.write('taken');
    await worker.settle(spawned('parent', ['taken']), spawned('parent', [], { group: 'none' }));
    assert.deepEqual(await endingsOf(rig), ['duplicate']);
    assertFields(await groupOf(rig), { ended: 1, failed: 1, firstFailed: 0, total: 1 });
    assert.equal((await readJournal(rig, 'parent')).signals, 2);
    await rig.apply('delete', 'parent');
    assertFields(await rig.find('taken'), { state: 'ready', parent: undefined });
  },

  async 'a failed parent goes on collecting endings, and a failed child is reported once'(rig) {
    const worker = await startParent(rig);
    await worker.settle(spawned('parent', ['a', 'b']), failed('parent'));
    await worker.claim();
    await worker.settle(failed('a'), succeeded('b'));
    assertFields(await rig.find('a'), { state: 'failed', parent: { queue: DEFAULT_QUEUE, id: 'parent' } });
    await rig.apply('retry', 'a');
    await worker.claim();
    await worker.settle(succeeded('a'));
    assert.deepEqual(await endingsOf(rig), ['failed', 'succeeded']);
    assertFields(await groupOf(rig), { ended: 2, failed: 1 });
    await rig.assertCounts({ failed: 1 });
  },

  async 'a spawn that resumes takes over its earlier children, and retries those that failed'(rig) {
    const worker = await startParent(rig);
    await worker.settle(spawned('parent', ['failed', 'pending', 'gone'], { group: 'earlier' }));
    await worker.claim();
    await worker.settle(journaled('failed', { put: [['step/a', '1']] }), failed('failed'), succeeded('gone'));
    await worker.settle(spawned('parent', ['failed', 'pending', 'gone'], { resume: true }));
    assert.deepEqual(await worker.claim(), ['failed', 'gone']);
    assert.deepEqual((await readJournal(rig, 'failed')).entries, [['step/a', '1']]);
    await worker.settle(succeeded('failed'), succeeded('pending'), succeeded('gone'));
    assertFields(await groupOf(rig), { ended: 3, failed: 0, total: 3 });
  },

  async 'a spawn that resumes takes the ending of a child that an operator has made succeed'(rig) {
    const worker = await startParent(rig);
    await worker.settle(spawned('parent', ['a'], { group: 'earlier' }));
    await worker.claim();
    await worker.settle(failed('a'));
    await rig.apply('retry', 'a');
    await worker.claim();
    await worker.settle(succeeded('a', { result: '7' }));
    await worker.settle(spawned('parent', ['a'], { resume: true }));
    assertFields(Object((await childrenOf(rig))[0]?.ending), { state: 'succeeded', result: '7' });
    await rig.assertCounts({ running: 1 });
  },

  async 'a spawn that resumes leaves alone a command that only has the id of its child'(rig) {
    const worker = await startParent(rig);
    await rig.write('taken');
    await worker.settle(spawned('parent', ['taken', 'twice', 'twice'], { resume: true }));
    assert.deepEqual(await endingsOf(rig), ['duplicate', undefined, 'duplicate']);
    assertFields(await rig.find('taken'), { parent: undefined });
  },

  async 'debounced children share the ending of the last, up to a bound'(rig) {
    const worker = await startParent(rig);
    const debounce = { key: 'k', waitMs: 0 };
    const children = Array.from({ length: PARENTS_OF_CHILD + 1 }, (_, n) => ({
      id: `c${n}`,
      idGiven: false,
      debounce,
    }));
    await worker.settle(spawned('parent', children));
    for (const id of ['c0', `c${PARENTS_OF_CHILD}`]) {
      assert.deepEqual(await worker.claim(), [id]);
      await worker.settle(succeeded(id));
    }
    assertFields(await groupOf(rig), { ended: children.length, failed: 0 });
  },

  async 'a parent that succeeds leaves its children running, and their endings reach no later command'(rig) {
    const worker = await startParent(rig);
    await worker.settle(spawned('parent', ['old']), succeeded('parent'));
    await rig.write('parent');
    assert.deepEqual(await worker.claim(), ['old', 'parent']);
    await worker.settle(spawned('parent', ['new']), suspended('parent'), succeeded('old'));
    assert.deepEqual(await endingsOf(rig), [undefined]);
    await rig.assertCounts({ ready: 1, waiting: 1 });
  },

  async 'cancelling a parent cancels its descendants, in any queue'(rig) {
    const worker = await startParent(rig);
    const mailer = await rig.claimer({ queue: 'mail' });
    await worker.settle(spawned('parent', ['middle', 'running', 'ready']), suspended('parent'));
    await worker.claim(2);
    await worker.settle(spawned('middle', [{ id: 'leaf', queue: 'mail' }]), suspended('middle'));
    await eventually([worker], async () => (await rig.inspector.find('mail', 'leaf')) !== undefined);
    assert.equal(await rig.apply('cancel', 'parent'), 1);
    await eventually([worker, mailer], async () => (await rig.inspector.find('mail', 'leaf')) === undefined);
    assert.deepEqual((await worker.exchange()).aborted, ['running']);
    await worker.finish('running');
    await rig.assertCounts({});
  },

  async 'deleting a failed parent cancels its children, and a cancelled one can spawn no more'(rig) {
    const worker = await startParent(rig);
    await worker.settle(spawned('parent', ['middle']), failed('parent'));
    await worker.claim();
    await rig.apply('delete', 'parent');
    await eventually([worker], async () => (await rig.find('middle'))?.cancelled === true);
    assert.deepEqual(await worker.settle(spawned('middle', ['late'])), ['middle']);
    await worker.settle(suspended('middle'));
    await rig.assertCounts({});
  },
};
