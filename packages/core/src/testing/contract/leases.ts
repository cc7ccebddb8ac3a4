import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { toStoredError } from '../../storage/stored-error.js';
import { DETAILS } from '../../storage/work.js';
import { idsOf } from './claimer.js';
import { assertFields, type Cases, HOUR, range } from './rig.js';
import { done, failed, released, retried, runOf } from './settlements.js';

/** Exchanges that are repeated, and what each kind of settlement does. */
export const LEASE_CASES: Cases = {
  async 'an exchange that is sent again gets the same commands and changes nothing'(rig) {
    await rig.write(...'abcde');
    const worker = await rig.claimer();
    await worker.claim(2);
    const totals = { succeeded: 1, retried: 1, failed: 0, durationMs: 4 };
    const report = { running: 0, busySlots: 0, concurrency: 10, tallies: [{ name: 'job', ...totals, buckets: {} }] };
    const request = worker.request({
      count: 2,
      settlements: [done('a'), retried('b', HOUR), failed('unknown')],
      report,
    });
    for (let sent = 0; sent < 2; sent++) {
      const reply = await worker.session.exchange(request);
      assert.deepEqual([idsOf(reply?.claimed), reply?.refused], [['c', 'd'], ['unknown']]);
      await rig.write('a');
    }
    await rig.assertCounts({ ready: 2, running: 2, delayed: 1 });
    const history = await rig.inspector.history(DEFAULT_QUEUE);
    assert.deepEqual(history, [{ at: history[0]?.at, ...totals }]);
  },

  async 'a late copy of an exchange does nothing'(rig) {
    await rig.write(...'abc');
    const worker = await rig.claimer();
    const late = worker.request({ count: 1 });
    await worker.session.exchange(late);
    await worker.finish('a');
    assert.deepEqual(idsOf((await worker.session.exchange(late))?.claimed), []);
    assert.deepEqual(await worker.claim(), ['b', 'c']);
  },

  async 'a lease is void when storage has not had the exchange before'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.claim();
    const lost = worker.request({});
    assert.equal(await worker.session.exchange(worker.request({})), undefined);
    assert.equal(await worker.session.exchange(lost), undefined);
    await worker.newLease();
    assert.deepEqual(await worker.claim(), ['a']);
  },

  async 'only the lease that holds a command may settle it'(rig) {
    await rig.write('held', 'waiting');
    const [holder, other] = [await rig.claimer(), await rig.claimer()];
    await holder.claim(1);
    assert.deepEqual(await other.finish('held', 'unknown', 'waiting'), ['held', 'unknown', 'waiting']);
    assert.deepEqual(await other.settle(failed('held')), ['held']);
    await other.settle({ kind: 'report', id: 'held', progress: '1' });
    assertFields(await rig.find('held'), { state: 'running', worker: holder.id, progress: undefined });
    assert.deepEqual(await holder.finish('held'), []);
    await rig.assertCounts({ ready: 1 });
  },

  async 'settlements apply in order, and those of kind done last'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    await worker.claim();
    const logs = [{ at: 1, attempt: 1, message: 'last words' }];
    const settlements = [done('a'), { kind: 'report', id: 'a', logs }, { kind: 'report', id: 'b', logs }] as const;
    assert.deepEqual(await worker.settle(...settlements, failed('b')), []);
    assertFields(await rig.find('b'), { state: 'failed', logs });
    await rig.assertCounts({ failed: 1 });
  },

  async 'released commands go to the head of their priority, the last one first'(rig) {
    await rig.write('a', 'b', 'c', { id: 'high', priority: 1 }, { id: 'high2', priority: 1 });
    const worker = await rig.claimer();
    await worker.settle(...(await worker.claim(4)).reverse().map(released));
    assert.deepEqual(await worker.claim(), ['high', 'high2', 'a', 'b', 'c']);
  },

  async 'a retry keeps attempts and the error, and forgets crashes and progress'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    await worker.start(1);
    await rig.crash(worker);
    await worker.claim(1);
    await worker.settle({ kind: 'report', id: 'a', progress: '0.5' });
    assertFields(await rig.find('a'), { attempts: 0, crashes: 1, progress: 0.5 });
    const { claimed } = await worker.exchange({ settlements: [retried('a', 0)], count: 2 });
    assert.deepEqual(idsOf(claimed), ['b', 'a']);
    assertFields(claimed[1], { attempts: 1, crashes: 0, heldInCrash: false });
    assertFields(claimed[1]?.error, { name: 'Error', message: 'boom' });
    assert.equal((await rig.find('a'))?.progress, undefined);
  },

  async 'a command keeps its last log lines and runs, and a new one with its id has none'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    const attempts = range(DETAILS.attempts + 2).map((index) => index + 1);
    const linesOf = (attempt: number): { at: number; attempt: number; message: string }[] =>
      range(20).map((line) => ({ at: line, attempt, message: `"é\n\t${line}` }));
    for (const attempt of attempts) {
      const retry = retried('a', 0, { attempts: attempt, run: runOf(attempt) });
      await worker.claim();
      await worker.settle({ kind: 'report', id: 'a', logs: linesOf(attempt) }, retry);
    }
    const details = { logs: attempts.flatMap(linesOf).slice(-DETAILS.logLines), runs: attempts.slice(2).map(runOf) };
    assertFields(await rig.find('a'), details);
    await rig.repository.markAsFailed('a');
    assertFields(await rig.find('a'), details);
    await rig.write('a');
    assertFields(await rig.find('a'), { logs: [], runs: [] });
  },

  async 'a final failure is stored before its hook runs, and comes with the claim after a crash'(rig) {
    await rig.write('a');
    const worker = await rig.claimer();
    await worker.start();
    await rig.crash(worker);
    await worker.claim();
    const error = { ...toStoredError('boom'), final: true } as const;
    await worker.settle({ kind: 'failing', id: 'a', attempts: 3, error, run: runOf(3) });
    assertFields(await rig.find('a'), { state: 'running', attempts: 3, crashes: 0, runs: [runOf(3)] });
    await rig.crash(worker);
    const [command] = (await worker.exchange({ count: 1 })).claimed;
    assertFields(command, { attempts: 3, crashes: 1 });
    assertFields(command?.error, { message: 'boom', final: true });
  },

  async 'a command found corrupt is failed with its bytes, and cannot be retried'(rig) {
    await rig.write({ id: 'a', payload: '{broken', orderingKey: 'k' }, { id: 'b', orderingKey: 'k' });
    const worker = await rig.claimer();
    await worker.claim();
    await worker.settle({ kind: 'corrupt', id: 'a', error: toStoredError('unreadable') });
    const found = await rig.find('a');
    assertFields(found, { state: 'failed', name: '' });
    assert.match(Buffer.from(found?.bytes ?? []).toString(), /\{broken$/);
    assert.equal(await rig.apply('retry', 'a'), 0);
    assert.deepEqual(await worker.claim(), ['b']);
  },

  async 'a closed repository refuses writes as not stored'(rig) {
    await rig.repository.writer.ping();
    assert.equal(rig.repository.writer.closed, false);
    await rig.repository.close();
    assert.equal(rig.repository.writer.closed, true);
    await assert.rejects(rig.write('a'), { code: 'KEELQ_CLOSED', outcome: 'not-stored' });
  },
};
