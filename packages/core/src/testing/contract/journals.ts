import assert from 'node:assert/strict';
import { DEFAULT_QUEUE, LIMITS } from '../../limits.js';
import { type JournalPage, NOTIFICATIONS_KEPT } from '../../storage/journal.js';
import { assertReaches } from './offers.js';
import { assertFields, type Cases, HOUR, type Rig, range } from './rig.js';
import { failed, journaled, retried, succeeded, suspended } from './settlements.js';

const EMPTY: JournalPage = { entries: [], more: false, signals: 0 };

export function readJournal(rig: Rig, id: string, prefix = '', after?: string): Promise<JournalPage> {
  return rig.repository.journals.read(DEFAULT_QUEUE, id, prefix, after);
}

function notify(rig: Rig, id: string, topic = 'go', value = '1', name = 'job'): Promise<string> {
  return rig.repository.journals.notify(DEFAULT_QUEUE, { id, name }, topic, value);
}

/** Journals, waits and notifications. */
export const JOURNAL_CASES: Cases = {
  async 'a journal keeps values in the order of their keys, through retries and crashes'(rig) {
    await rig.write('a', 'ab');
    const worker = await rig.claimer();
    await worker.claim();
    assert.deepEqual(await readJournal(rig, 'a'), EMPTY);
    await worker.settle(
      journaled('a', {
        put: [
          ['step/b', 'old'],
          ['step/c', 'gone'],
          ['step/a', '"é\n\t'],
        ],
      }),
      journaled('a', {
        put: [
          ['step/b', ''],
          ['step/b/1', '2'],
        ],
        erase: ['step/c', 'step/unknown'],
      }),
      journaled('ab', { put: [['step/z', '1']] }),
      retried('a', 0, { attempts: 2 }),
    );
    await rig.crash(worker);
    assertFields((await worker.exchange({ count: 2 })).claimed[1], { id: 'a', journaled: true, attempts: 2 });
    const entries = [
      ['step/a', '"é\n\t'],
      ['step/b', ''],
      ['step/b/1', '2'],
    ];
    assert.deepEqual(await readJournal(rig, 'a'), { ...EMPTY, entries });
    assert.deepEqual((await readJournal(rig, 'a', 'step/b')).entries, entries.slice(1));
    assert.deepEqual((await readJournal(rig, 'a', 'step/', 'step/b')).entries, entries.slice(2));
    await worker.settle(journaled('a', { resetAttempts: true }));
    assertFields(await rig.find('a'), { state: 'running', attempts: 0, journaled: true });
  },

  async 'a page of a journal is bounded in count and in bytes'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    const small = range(1100).map((n) => [`step/s/${1000 + n}`, '1'] as const);
    const large = range(4).map((n) => [`step/l/${n}`, 'x'.repeat(LIMITS.batchBytes * 0.6)] as const);
    for (const put of [small.slice(0, 550), small.slice(550), ...large.map((entry) => [entry])]) {
      await worker.settle(journaled('a', { put }));
    }
    const first = await readJournal(rig, 'a', 'step/s/');
    const rest = await readJournal(rig, 'a', 'step/s/', first.entries.at(-1)?.[0]);
    assert.deepEqual([first.more, rest.more, [...first.entries, ...rest.entries]], [true, false, small]);
    const { entries, more } = await readJournal(rig, 'a', 'step/l/');
    assert.ok(more && entries.length > 0 && entries.length < 4, `A page has ${entries.length} large values`);
  },

  async 'a journal lasts as long as the record of its command'(rig) {
    const ids = ['done', 'kept', 'failed', 'replaced', 'deleted'];
    await rig.write(...ids);
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle(
      ...ids.map((id) =>
        journaled(id, {
          put: [
            ['step/a', '1'],
            ['step/b', 'error'],
          ],
        }),
      ),
    );
    await worker.settle(succeeded('done'), succeeded('kept', { keep: { completed: { count: 1 } } }));
    await worker.settle(failed('failed', 'boom', { erase: ['step/b'] }), failed('replaced'), failed('deleted'));
    await rig.write('replaced', 'done');
    await rig.apply('delete', 'deleted');
    await rig.apply('retry', 'failed');
    const sizes = await Promise.all(ids.map(async (id) => (await readJournal(rig, id)).entries.length));
    assert.deepEqual(sizes, [0, 2, 1, 0, 0]);
    await rig.apply('delete', 'kept');
    assert.deepEqual(await readJournal(rig, 'kept'), EMPTY);
  },

  async 'a waiting command holds no slot, keeps its id and ordering key, and resumes at the head'(rig) {
    await rig.write({ id: 'a', orderingKey: 'k', attempts: 1 }, { id: 'next', orderingKey: 'k' }, 'long');
    const worker = await rig.claimer({ limits: { concurrency: 2 } });
    await worker.start();
    await rig.crash(worker);
    const { now } = await worker.exchange({ count: 2 });
    await worker.settle(suspended('long', 0, now + HOUR));
    assert.deepEqual(await rig.write('long', 'b', 'c'), [0]);
    await rig.assertCounts({ running: 1, waiting: 1, blocked: 1, ready: 2 });
    assertFields(await rig.find('long'), { state: 'waiting', dueAt: now + HOUR, worker: undefined });
    await worker.settle(suspended('a', 0, (await rig.status()).now + 20));
    await rig.pass(20);
    const reply = await worker.exchange({ count: 5 });
    assertFields(reply.claimed[0], { id: 'a', attempts: 1, crashes: 0, heldInCrash: false });
    assert.deepEqual([reply.claimed[1]?.id, reply.now + (reply.wakeInMs ?? 0)], ['b', now + HOUR]);
    assert.equal(await rig.apply('cancel', 'long'), 1);
    await rig.assertCounts({ running: 2, blocked: 1, ready: 1 });
  },

  async 'notifications are kept in order for a pending command of that name'(rig) {
    await rig.write({ id: 'a', delayMs: HOUR }, 'failed');
    await rig.repository.markAsFailed('failed');
    const answers = [
      await notify(rig, 'unknown'),
      await notify(rig, 'failed'),
      await notify(rig, 'a', 'go', '1', 'other'),
    ];
    assert.deepEqual(answers, ['unknown', 'unknown', 'unknown']);
    for (const n of range(11)) assert.equal(await notify(rig, 'a', n === 3 ? 'stop' : 'go', `${n}`), 'stored');
    const { entries, signals } = await readJournal(rig, 'a', 'note/go/');
    assert.deepEqual([entries.map(([, value]) => Number(value)), signals], [range(11).filter((n) => n !== 3), 11]);
    assert.match(entries[0]?.[0] ?? '', /^note\/go\/\d{12}\.\d{13}$/);
    assertFields(await rig.find('a'), { state: 'delayed', journaled: true });
  },

  async 'a notification wakes a waiting command, and none slips in before the wait'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    await notify(rig, 'a');
    assert.deepEqual(await worker.claim(1, { settlements: [suspended('a', 0)] }), ['a']);
    await worker.settle(suspended('a', 1));
    await rig.assertCounts({ waiting: 1 });
    await assertReaches(worker, 'a', () => notify(rig, 'a'));
  },

  async 'a journal that is full of notifications takes more once one is erased'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    await Promise.all(range(NOTIFICATIONS_KEPT).map(() => notify(rig, 'a')));
    assert.equal(await notify(rig, 'a', 'other'), 'full');
    const [[oldest] = ['']] = (await readJournal(rig, 'a', 'note/')).entries;
    await worker.settle(journaled('a', { erase: [oldest] }));
    assert.deepEqual([await notify(rig, 'a'), await notify(rig, 'a')], ['stored', 'full']);
  },
};
