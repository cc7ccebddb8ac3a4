import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { type Claimer, idsOf } from './claimer.js';
import { assertFields, type Cases, HOUR, until } from './rig.js';

/** Opens an offer, and checks that the action leads storage to get the command to the worker one way or the other. */
export async function assertReaches(worker: Claimer, id: string, action: () => Promise<unknown>): Promise<void> {
  assertFields(await worker.exchange({ count: 1, offer: 'handoff' }), { claimed: [], more: false });
  await action();
  await until(() => worker.woken || worker.handoffs.length > 0, `word of "${id}"`);
  assert.deepEqual(await worker.claim(1), [id]);
}

const handedTo = ({ handoffs }: Claimer): string[] => idsOf(handoffs.flatMap(({ commands }) => commands));

/** How an idle worker gets work. Storage need never hand a command over, so these cases allow for a wake in its place. */
export const OFFER_CASES: Cases = {
  async 'an offer is open only when it was asked for and slots are left free'(rig) {
    await rig.write('a', 'b');
    const worker = await rig.claimer();
    assertFields(await worker.exchange({ count: 1, offer: 'handoff' }), { offered: undefined, more: true });
    assertFields(await worker.exchange({ count: 5 }), { offered: undefined, more: false });
    assertFields(await worker.exchange({ count: 5, offer: 'wake' }), { offered: 0 });
    const { offered = -1 } = await worker.exchange({ count: 5, offer: 'handoff' });
    assert.ok(offered >= 0 && offered <= 5, `${offered} were offered`);
  },

  async 'an offer to be woken hands nothing over'(rig) {
    const worker = await rig.claimer();
    await worker.exchange({ count: 5, offer: 'wake' });
    await rig.write('a');
    await until(() => worker.woken);
    assert.deepEqual(handedTo(worker), []);
    await rig.assertCounts({ ready: 1 });
  },

  async 'what is handed over is claimed, in order and within the offer'(rig) {
    const worker = await rig.claimer();
    const { offered = 0 } = await worker.exchange({ count: 2, offer: 'handoff' });
    for (const id of 'abc') await rig.write({ id, idGiven: false });
    const { running } = (await rig.status()).counts;
    await until(() => handedTo(worker).length >= Math.max(running, 1) || worker.woken);
    const handed = handedTo(worker);
    assert.ok(handed.length <= offered, `${handed} were handed over under an offer of ${offered}`);
    for (const { offer, position, commands } of worker.handoffs) {
      assert.deepEqual([offer, commands[0]?.id, commands[0]?.payload], [1, 'abc'[position], '1']);
    }
    assert.deepEqual([...handed, ...(await worker.claim(5, { handed: handed.length }))], [...'abc']);
    assert.deepEqual(await worker.finish(...'abc'), []);
    await rig.assertCounts({});
  },

  async 'a handoff that did not arrive comes first in the next exchange, also when that is sent again'(rig) {
    const worker = await rig.claimer();
    await worker.exchange({ count: 2, offer: 'handoff' });
    for (const id of 'abcd') await rig.write({ id, idGiven: false });
    await until(() => worker.woken || worker.handoffs.length > 0);
    const request = worker.request({ count: 3, handed: 0 });
    for (let sent = 0; sent < 2; sent++) {
      assert.deepEqual(idsOf((await worker.session.exchange(request))?.claimed), [...'abc']);
    }
    await rig.assertCounts({ ready: 1, running: 3 });
  },

  async 'a command that was handed over to a lost lease is not charged a crash'(rig) {
    const worker = await rig.claimer();
    await worker.exchange({ count: 1, offer: 'handoff' });
    await rig.write({ id: 'a', idGiven: false });
    await until(() => worker.woken || worker.handoffs.length > 0);
    await rig.crash(worker);
    assertFields((await worker.exchange({ count: 1 })).claimed[0], { id: 'a', crashes: 0 });
  },

  async 'a handoff respects names, priorities, pauses and limits'(rig) {
    const worker = await rig.claimer();
    const writeUnderOffer = async (...specs: Parameters<typeof rig.write>): Promise<string[]> => {
      await worker.exchange({ count: 1, offer: 'handoff' });
      await rig.write(...specs);
      await rig.pass(5);
      return worker.claim(1);
    };
    assert.deepEqual(await writeUnderOffer({ id: 'foreign', name: 'other' }), []);
    assert.deepEqual(await writeUnderOffer('low', { id: 'high', priority: 1 }), ['high']);
    await rig.apply('delete', 'low');
    await worker.exchange({ count: 1, offer: 'handoff' });
    await rig.inspector.setPaused(DEFAULT_QUEUE, true);
    await rig.write('paused');
    await rig.pass(5);
    assert.deepEqual(await worker.claim(1), []);
    await rig.inspector.setLimits(DEFAULT_QUEUE, { concurrency: 1 });
    await rig.inspector.setPaused(DEFAULT_QUEUE, false);
    assert.deepEqual(await writeUnderOffer('capped'), []);
  },

  async 'a command that reaches an idle worker keeps its tenant, its key and its priority'(rig) {
    const worker = await rig.claimer();
    const routed = { tenant: 't', orderingKey: 'k', priority: 1 };
    await assertReaches(worker, 'a', () => rig.write({ id: 'a', ...routed }));
    await worker.exchange({ count: 1, offer: 'handoff' });
    await rig.write({ id: 'b', ...routed });
    assert.deepEqual(await worker.claim(1), []);
    await rig.assertCounts({ running: 1, blocked: 1 });

    await rig.inspector.setLimits(DEFAULT_QUEUE, { perTenant: { concurrency: 1 } });
    await worker.exchange({ count: 1, offer: 'handoff' });
    await rig.write({ id: 'capped', tenant: 't' });
    assert.deepEqual(await worker.claim(1), []);
    await rig.inspector.setLimits(DEFAULT_QUEUE, undefined);
    await worker.settle({ kind: 'release', id: 'a' });
    assert.deepEqual(await worker.claim(), ['a', 'capped']);
  },

  async 'a command with a tenant or a priority is not handed over past a pause or a command that waits'(rig) {
    const worker = await rig.claimer();
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 't', true);
    await worker.exchange({ count: 1, offer: 'handoff' });
    await rig.write({ id: 'paused', tenant: 't' });
    assert.deepEqual(await worker.claim(1), []);
    await rig.apply('delete', 'paused');

    // Neither offer has room for both, so one may still be open when the third command comes.
    const other = await rig.claimer();
    for (const idle of [worker, other]) await idle.exchange({ count: 1, offer: 'handoff' });
    await rig.write('x', 'y');
    await rig.write({ id: 'low', priority: -1 });
    assert.deepEqual([...(await worker.claim(1)), ...(await other.claim(1))].toSorted(), ['x', 'y']);
  },

  async 'a command is not handed over past a higher priority that has fallen due'(rig) {
    const [keeper, worker] = [await rig.claimer(), await rig.claimer()];
    for (const low of [
      { id: 'plain', idGiven: false },
      { id: 'low', priority: -1 },
    ]) {
      await rig.write({ id: 'due', priority: 1, delayMs: 100 });
      // The first to hear of it keeps the time, and then makes no exchange, as if a handler blocked it.
      await keeper.exchange({ count: 0 });
      const { claimed } = await worker.exchange({ count: 1, offer: 'handoff' });
      await rig.pass(101);
      await rig.write(low);
      assert.deepEqual([...idsOf(claimed), ...(await worker.claim(2))], ['due', low.id]);
      await worker.finish('due', low.id);
    }
  },

  async 'a handoff that did not arrive does not get past a later pause or limit, and keeps its place'(rig) {
    const { inspector } = rig;
    const worker = await rig.claimer();
    const holds = [
      (on: boolean) => inspector.setPaused(DEFAULT_QUEUE, on),
      (on: boolean) => inspector.setTenantPaused(DEFAULT_QUEUE, 't', on),
      (on: boolean) => inspector.setLimits(DEFAULT_QUEUE, on ? { perTenant: { concurrency: 1 } } : undefined),
    ];
    await rig.write({ id: 'running', tenant: 't' });
    await worker.claim(1);
    for (const hold of holds) {
      await worker.exchange({ count: 2, offer: 'handoff' });
      for (const id of 'abc') await rig.write({ id, tenant: 't' });
      await hold(true);
      assert.deepEqual(await worker.claim(2), []);
      await rig.assertCounts({ running: 1, ready: 3 });
      await hold(false);
      assert.deepEqual(await worker.claim(3), [...'abc']);
      await worker.finish(...'abc');
    }
  },

  async 'a handoff that did not arrive is held by the pause that comes in the same exchange'(rig) {
    const worker = await rig.claimer();
    await rig.write({ id: 'refused', tenant: 't' });
    await worker.exchange({ count: 5, offer: 'handoff' });
    for (const [id, tenant] of Object.entries({ held: 't', deleted: 't', free: 'u' })) await rig.write({ id, tenant });
    await rig.apply('delete', 'deleted');
    const settlements = [{ kind: 'retry', id: 'refused', delayMs: HOUR, attempts: 0, pause: 'tenant' }] as const;
    const { claimed, refused, aborted } = await worker.exchange({ count: 5, settlements });
    assert.deepEqual([idsOf(claimed), refused, aborted], [['free'], [], []]);
    await rig.assertCounts({ running: 1, ready: 1, delayed: 1 });
  },

  async 'an idle worker hears when a queue is resumed, a key is freed, a cap has room or an operator acts'(rig) {
    await rig.inspector.setPaused(DEFAULT_QUEUE, true);
    await rig.write({ id: 'a', orderingKey: 'k' }, { id: 'b', orderingKey: 'k' });
    const [first, second] = [await rig.claimer(), await rig.claimer()];
    await assertReaches(first, 'a', () => rig.inspector.setPaused(DEFAULT_QUEUE, false));
    await assertReaches(second, 'b', () => first.finish('a'));
    await rig.inspector.setLimits(DEFAULT_QUEUE, { concurrency: 1 });
    await rig.write('c', 'd', { id: 'e', delayMs: HOUR });
    await assertReaches(first, 'c', () => second.finish('b'));
    await assertReaches(first, 'd', () => rig.inspector.setLimits(DEFAULT_QUEUE, undefined));
    await assertReaches(second, 'e', () => rig.apply('run-now', 'e'));
  },

  async 'a worker hears of a command that falls due sooner than it was told'(rig) {
    await rig.write({ id: 'late', delayMs: 2 * HOUR });
    const worker = await rig.claimer();
    await worker.exchange({ count: 1, offer: 'handoff' });
    const { at } = await rig.writeFully({ id: 'soon', delayMs: HOUR });
    await until(() => worker.woken);
    const { now, wakeInMs = 0 } = await worker.exchange({ count: 1, offer: 'handoff' });
    assert.equal(now + wakeInMs, at + HOUR);
  },

  async 'a dispatch reaches the idle worker that handles it, not one that does not'(rig) {
    const [stranger, worker] = [await rig.claimer({ handles: ['other'] }), await rig.claimer()];
    await stranger.exchange({ count: 1, offer: 'handoff' });
    await assertReaches(worker, 'a', async () => {
      await rig.write('a');
      await until(() => stranger.woken || worker.woken || worker.handoffs.length > 0);
      if (stranger.woken) assert.deepEqual(await stranger.claim(1, { offer: 'handoff' }), []);
    });
  },
};
