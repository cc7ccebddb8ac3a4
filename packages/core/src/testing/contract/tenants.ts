import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { TENANTS_LISTED } from '../../storage/inspector.js';
import { assertReaches } from './offers.js';
import { assertFields, type Cases, HOUR, range } from './rig.js';
import { released, retried } from './settlements.js';

/** The first letter of each id is its tenant. */
const owned = (...ids: string[]): { id: string; tenant: string }[] => ids.map((id) => ({ id, tenant: id.charAt(0) }));

/** Turns, limits and pauses by tenant. */
export const TENANT_CASES: Cases = {
  async 'tenants are served in turn within a priority, and commands without one share a turn'(rig) {
    await rig.write(...owned('a1', 'a2', 'a3', 'b1'), 'x1', 'x2', ...owned('b2'));
    await rig.write({ id: 'high', tenant: 'b', priority: 1 }, { id: 'low', tenant: 'c', priority: -1 });
    const worker = await rig.claimer();
    assert.deepEqual(await worker.claim(2), ['high', 'a1']);
    await rig.write(...owned('c1'));
    assert.deepEqual(await worker.claim(), ['b1', 'x1', 'a2', 'c1', 'b2', 'x2', 'a3', 'low']);
  },

  async 'commands that were stored before any tenant came take turns too'(rig) {
    await rig.write('x1', 'x2', 'x3');
    await rig.write(...owned('a1', 'a2'));
    assert.deepEqual(await (await rig.claimer()).claim(), ['x1', 'a1', 'x2', 'a2', 'x3']);
  },

  async 'a command goes back to the line of its tenant'(rig) {
    await rig.write(...owned('a1', 'a2', 'b1', 'c1', 'c2'), { id: 'a3', tenant: 'a', delayMs: 1 });
    const worker = await rig.claimer();
    await rig.pass(1);
    assert.deepEqual(await worker.claim(3), ['a1', 'b1', 'c1']);
    await worker.settle(released('b1'), released('a1'), retried('c1', 0));
    assert.deepEqual(await worker.claim(), ['a1', 'c2', 'b1', 'a2', 'c1', 'a3']);
  },

  async 'the scope of an ordering key is its tenant'(rig) {
    await rig.write(...[...owned('a1', 'a2', 'b1'), { id: 'x1' }].map((spec) => ({ ...spec, orderingKey: 'k' })));
    const worker = await rig.claimer();
    assert.deepEqual(await worker.claim(), ['a1', 'b1', 'x1']);
    await worker.finish('a1');
    assert.deepEqual(await worker.claim(), ['a2']);
  },

  async 'a cap for each tenant binds every worker and priority, and no command without a tenant'(rig) {
    await rig.write(...owned('a1', 'a2', 'a3', 'b1'), 'x1', 'x2', 'x3', { id: 'a0', tenant: 'a', priority: 1 });
    const [first, second] = [await rig.claimer({ limits: { perTenant: { concurrency: 2 } } }), await rig.claimer()];
    assert.deepEqual(await first.claim(1, { ahead: 9 }), ['a0']);
    assert.deepEqual(await second.claim(), ['a1', 'b1', 'x1', 'x2', 'x3']);
    assertFields(await second.exchange({ count: 5 }), { claimed: [], more: false, limited: true, wakeInMs: undefined });
    await assertReaches(second, 'a2', () => first.finish('a0'));
    await rig.apply('delete', 'a1');
    assert.deepEqual(await first.claim(), []);
    await second.finish('a1');
    assert.deepEqual(await first.claim(), ['a3']);
  },

  async 'a rate for each tenant holds back only that tenant, and says when it opens'(rig) {
    await rig.write(...owned('a1', 'a2', 'a3', 'b1'));
    const worker = await rig.claimer({ limits: { perTenant: { rate: { max: 2, perMs: HOUR } } } });
    const first = await worker.exchange({ count: 10 });
    await worker.finish('a1', 'b1', 'a2');
    await rig.write(...owned('b2', 'b3'));
    assert.deepEqual(await worker.claim(), ['b2']);
    const { more, now, wakeInMs = 0 } = await worker.exchange({ count: 1 });
    assert.ok(!more && Math.abs(now + wakeInMs - (first.now + HOUR)) <= 1, `It opens in ${wakeInMs} ms`);
    await rig.inspector.setLimits(DEFAULT_QUEUE, { perTenant: { rate: { max: 1, perMs: 20 } } });
    await rig.pass(20);
    assert.deepEqual((await worker.claim()).sort(), ['a3', 'b3']);
    await rig.write(...owned('a4'));
    await rig.pass(20);
    assert.deepEqual(await worker.claim(), ['a4']);
  },

  async 'an operator can pause one tenant, which rejoins at the back'(rig) {
    await rig.write(...owned('a1', 'a2', 'b1', 'b2', 'b3'));
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 'a', true);
    const worker = await rig.claimer();
    assert.deepEqual(await worker.claim(1, { ahead: 5 }), ['b1']);
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'a'), { ready: 2, running: 0, paused: true });
    await rig.assertCounts({ ready: 4, running: 1 });
    assert.deepEqual(await rig.list('ready', { tenant: 'a' }), ['a1', 'a2']);
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 'a', false);
    assert.deepEqual(await worker.claim(1, { ahead: 5 }), ['b2', 'a1', 'b3', 'a2']);
  },

  async "a paused tenant's commands are no wait of the queue's, and hide none"(rig) {
    await rig.write(...owned('a1', 'b1', 'b2'), { id: 'a2', tenant: 'a', priority: -1 });
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 'a', true);
    const worker = await rig.claimer();
    await worker.claim(1);
    await worker.settle(retried('b1', HOUR, { pause: 'tenant' }));
    await rig.pass(20);
    assertFields(await rig.status(), { pausedReady: 3, oldestReadyMs: undefined });
    for (const other of [{ id: 'c1', tenant: 'c' }, { id: 'x1' }, { id: 'x2', priority: -2 }]) {
      const { at } = await rig.writeFully(other);
      const { now, oldestReadyMs } = await rig.status();
      assert.ok(oldestReadyMs !== undefined && oldestReadyMs <= now - at, `${other.id} has waited ${oldestReadyMs} ms`);
      await rig.apply('delete', other.id);
    }
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 'a', false);
    const { pausedReady, oldestReadyMs = 0 } = await rig.status();
    assert.ok(pausedReady === 1 && oldestReadyMs >= 20);
  },

  async 'an operator can give one tenant other limits, and undo that'(rig) {
    await rig.write(...owned('a1', 'a2', 'a3', 'a4', 'a5', 'b1', 'b2'));
    const worker = await rig.claimer({ limits: { perTenant: { concurrency: 1 } } });
    assert.deepEqual(await worker.claim(), ['a1', 'b1']);
    await assertReaches(worker, 'a2', () => rig.inspector.setTenantLimits(DEFAULT_QUEUE, 'a', { concurrency: 2 }));
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'a'), { ready: 3, running: 2, limits: { concurrency: 2 } });
    await rig.inspector.setTenantLimits(DEFAULT_QUEUE, 'a', {});
    assert.deepEqual(await worker.claim(2), ['a3', 'a4']);
    await rig.inspector.setTenantLimits(DEFAULT_QUEUE, 'a', undefined);
    assert.deepEqual(await worker.claim(), []);
  },

  async 'a handler can pause its tenant for a time, and resuming ends that'(rig) {
    await rig.write(...owned('a1', 'b1', 'a2', 'b2', 'c1'));
    const worker = await rig.claimer();
    await worker.claim(2);
    const { now } = await worker.exchange({
      settlements: [retried('a1', HOUR, { pause: 'tenant' }), retried('b1', 20, { pause: 'tenant' })],
    });
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 'a'), { paused: false, pausedUntil: now + HOUR });
    const early = await worker.claim();
    await rig.pass(20);
    assert.deepEqual([...early, ...(await worker.claim())].sort(), ['b1', 'b2', 'c1']);
    await assertReaches(worker, 'a2', () => rig.inspector.setTenantPaused(DEFAULT_QUEUE, 'a', false));
    assert.equal((await worker.exchange()).limited, false);
  },

  async 'lists the tenants with the most waiting, the longest wait and rules of their own'(rig) {
    await rig.write({ id: 'first', tenant: 'patient' }, 'plain');
    await rig.pass(2);
    await rig.write(
      ...range(25).flatMap((size) => range(size + 1).map((n) => ({ id: `${size}-${n}`, tenant: `t${size}` }))),
    );
    await rig.inspector.setTenantPaused(DEFAULT_QUEUE, 'absent', true);
    const { total, mostWaiting, longestWait, withRules } = await rig.inspector.tenants(DEFAULT_QUEUE);
    assert.deepEqual([total, mostWaiting.length, longestWait.length], [26, TENANTS_LISTED, TENANTS_LISTED]);
    assert.deepEqual(
      mostWaiting.slice(0, 2).map(({ tenant, ready }) => `${tenant} ${ready}`),
      ['t24 25', 't23 24'],
    );
    assert.ok(longestWait[0]?.tenant === 'patient' && (longestWait[0].oldestReadyMs ?? 0) > 2);
    assert.deepEqual(
      withRules.map(({ tenant }) => tenant),
      ['absent'],
    );
    assert.equal(await rig.apply('cancel', ...(await rig.select('pending', { tenant: 't24' }))), 25);
    assert.equal((await rig.inspector.tenants(DEFAULT_QUEUE)).total, 25);
    assertFields(await rig.inspector.tenant(DEFAULT_QUEUE, 't24'), { ready: 0, oldestReadyMs: undefined });
  },
};
