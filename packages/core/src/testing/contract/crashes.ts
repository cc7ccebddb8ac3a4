import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { SUSPECT_CRASHES } from '../../storage/work.js';
import { type Claimer, idsOf } from './claimer.js';
import { assertFields, type Cases, type Rig, range, until } from './rig.js';
import { done, released } from './settlements.js';

const SUSPECTS = { suspects: { count: 100, crashes: SUSPECT_CRASHES } };

/** Crashes the worker with all that is ready, until those commands are suspects. */
async function makeSuspects(rig: Rig, worker: Claimer): Promise<void> {
  for (const _ of range(SUSPECT_CRASHES)) {
    await worker.start();
    await rig.crash(worker);
  }
}

/** What becomes of the commands of a lease that ends. */
export const CRASH_CASES: Cases = {
  async 'releaseWorker puts commands back at the head, in order, and refuses the late outcome'(rig) {
    await rig.write(...'abdc');
    const [dead, other] = [await rig.claimer(), await rig.claimer()];
    await dead.start(2);
    await other.claim(1);
    await rig.inspector.releaseWorker(dead.id);
    assert.equal(await dead.session.exchange(dead.request({ settlements: [done('a')] })), undefined);
    const { claimed } = await other.exchange({ count: 10 });
    const facts = claimed.map(
      ({ id, crashes, attempts, heldInCrash }) => `${id} ${crashes} ${attempts} ${heldInCrash}`,
    );
    assert.deepEqual(facts, ['a 1 0 true', 'b 1 0 true', 'c 0 0 false']);
    assert.deepEqual(idsOf((await rig.status()).workers), [other.id]);
  },

  async 'a crash counts only against commands that were reported as started'(rig) {
    await rig.write(...'abcd');
    const worker = await rig.claimer();
    await worker.claim(1, { ahead: 2 });
    assert.deepEqual(await worker.claim(1, { unstarted: ['b', 'c'], prefetched: 1 }), ['d']);
    await rig.crash(worker);
    const { claimed } = await worker.exchange({ count: 10 });
    const facts = claimed.map(({ id, crashes, heldInCrash }) => `${id} ${crashes} ${heldInCrash}`);
    assert.deepEqual(facts, ['a 1 true', 'b 0 true', 'c 0 true', 'd 0 true']);
  },

  async 'leave hands commands back without counting a crash'(rig) {
    await rig.write(...'abc');
    const worker = await rig.claimer();
    await worker.start(2);
    await worker.session.leave();
    assert.deepEqual(await rig.list('ready'), [...'abc']);
    assertFields(await rig.find('a'), { crashes: 0, attempts: 0, worker: undefined });
    assert.deepEqual((await rig.status()).workers, []);
    assertFields((await (await rig.claimer()).exchange({ count: 1 })).claimed[0], { id: 'a', heldInCrash: false });
  },

  async 'suspects count as ready, and go first to a claim that asks for their count of crashes'(rig) {
    await rig.write(...'abc');
    const worker = await rig.claimer();
    await makeSuspects(rig, worker);
    await rig.write({ id: 'high', priority: 9 }, 'plain');
    await rig.assertCounts({ ready: 5 });
    assert.deepEqual(await rig.list('ready'), ['high', 'plain', ...'abc']);
    assert.deepEqual(await worker.start(2, { suspects: { count: 1, crashes: SUSPECT_CRASHES } }), ['a', 'high']);
    await worker.finish('high');
    await rig.crash(worker);
    const reply = await worker.exchange({ count: 10 });
    assert.deepEqual([idsOf(reply.claimed), reply.more], [['plain'], false]);
    assertFields(reply.suspects, { waiting: 3, crashes: SUSPECT_CRASHES });
    assert.deepEqual(await worker.claim(10, SUSPECTS), ['b', 'c']);
    assertFields((await worker.exchange()).suspects, { waiting: 1, crashes: SUSPECT_CRASHES + 1 });
    const last = await worker.exchange({ count: 1, suspects: { count: 1, crashes: SUSPECT_CRASHES + 1 } });
    assert.deepEqual([idsOf(last.claimed), last.suspects], [['a'], undefined]);
  },

  async 'a released suspect is a suspect again, and can be claimed by id or removed'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    await makeSuspects(rig, worker);
    await worker.settle(...(await worker.claim(2, SUSPECTS)).reverse().map(released));
    await rig.pass(5);
    const { claimed, suspects } = await worker.exchange({ count: 5 });
    assert.deepEqual([claimed, suspects?.waiting], [[], 2]);
    assert.ok((suspects?.waitedMs ?? 0) >= 5, `The first has waited ${suspects?.waitedMs} ms`);
    assert.deepEqual(await worker.claim(1, { only: 'b' }), ['b']);
    assert.equal(await rig.apply('cancel', 'a'), 1);
    assertFields(await worker.exchange({ count: 5, ...SUSPECTS }), { claimed: [], suspects: undefined });
  },

  async 'suspects obey limits and pauses, and wait for a worker that handles them'(rig) {
    await rig.write({ id: 'a', tenant: 't' }, 'b', 'c');
    const [worker, stranger] = [await rig.claimer(), await rig.claimer({ handles: ['other'] })];
    await makeSuspects(rig, worker);
    assertFields(await stranger.exchange({ count: 5, ...SUSPECTS }), { claimed: [], suspects: undefined });
    await rig.inspector.setPaused(DEFAULT_QUEUE, true);
    assertFields(await worker.exchange({ count: 5, ...SUSPECTS }), { claimed: [], suspects: undefined });
    await rig.inspector.setPaused(DEFAULT_QUEUE, false);
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 't', true);
    await rig.inspector.setLimits(DEFAULT_QUEUE, { concurrency: 1 });
    assert.deepEqual(await worker.claim(5, SUSPECTS), ['b']);
  },

  async 'an idle worker hears of the commands of a lease that ends'(rig) {
    await rig.write('a');
    const [dead, idle] = [await rig.claimer(), await rig.claimer()];
    await dead.start();
    await idle.exchange({ count: 1, offer: 'wake' });
    await rig.inspector.releaseWorker(dead.id);
    await until(() => idle.woken);
    assert.deepEqual(await idle.claim(), ['a']);
  },
};
