import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import { assertFields, type Cases, HOUR, range, until } from './rig.js';
import { retried } from './settlements.js';

/** The limits and pauses of a whole queue. */
export const LIMIT_CASES: Cases = {
  async 'a concurrency cap binds every worker, and ends with the one that declared it'(rig) {
    await rig.write(...'abcdef');
    const [capped, plain] = [await rig.claimer({ limits: { concurrency: 3 } }), await rig.claimer()];
    assert.deepEqual(await capped.claim(1, { ahead: 5 }), ['a']);
    assert.deepEqual(await plain.claim(), ['b', 'c']);
    assertFields(await plain.exchange({ count: 1 }), { claimed: [], more: false, limited: true });
    await capped.finish('a');
    assert.deepEqual(await plain.claim(), ['d']);
    await capped.session.leave();
    assert.deepEqual(await plain.claim(), ['e', 'f']);
    assert.equal((await plain.exchange()).limited, false);
  },

  async 'a rate limit counts the claims of every worker, and says when it opens'(rig) {
    await rig.write(...'abcde');
    const [limited, plain] = [await rig.claimer({ limits: { rate: { max: 3, perMs: HOUR } } }), await rig.claimer()];
    const first = await limited.exchange({ count: 2 });
    await limited.finish('a', 'b');
    await limited.exchange();
    await rig.pass(5);
    assert.deepEqual(await plain.claim(), ['c']);
    const { claimed, more, now, wakeInMs = 0 } = await plain.exchange({ count: 1 });
    assert.deepEqual([claimed, more], [[], false]);
    assert.ok(Math.abs(now + wakeInMs - (first.now + HOUR)) <= 1, `It opens in ${wakeInMs} ms`);
  },

  async 'a rate limit is a sliding window'(rig) {
    await rig.write(...range(12).map(String));
    const worker = await rig.claimer({ limits: { rate: { max: 3, perMs: 40 } } });
    const starts: number[] = [];
    await until(async () => {
      const { claimed, now } = await worker.exchange({ count: 2 });
      return starts.push(...claimed.map(() => now)) === 12;
    });
    for (const [index, at] of starts.slice(3).entries()) assert.ok(at - (starts[index] ?? 0) >= 40, `${starts}`);
  },

  async 'a queue has one set of limits: the latest declared'(rig) {
    await rig.write(...'abcdef');
    const older = await rig.claimer({ limits: { concurrency: 4 } });
    await rig.pass(1);
    const newer = await rig.claimer({ limits: { concurrency: 2 } });
    assert.deepEqual(await older.claim(), ['a', 'b']);
    assert.deepEqual((await rig.status()).limits, { concurrency: 2 });
    await newer.session.leave();
    assert.deepEqual(await older.claim(), ['c', 'd']);
  },

  async "an operator's limits take the place of the declared ones, until they are undone"(rig) {
    await rig.write(...'abcdef');
    const worker = await rig.claimer({ limits: { concurrency: 1 } });
    await rig.inspector.setLimits(DEFAULT_QUEUE, { concurrency: 2 });
    assert.deepEqual(await worker.claim(), ['a', 'b']);
    assertFields(await rig.status(), { limits: { concurrency: 2 }, limitsOverridden: true });
    await rig.inspector.setLimits(DEFAULT_QUEUE, {});
    assert.deepEqual(await worker.claim(1, { ahead: 1 }), ['c', 'd']);
    await rig.inspector.setLimits(DEFAULT_QUEUE, undefined);
    assert.deepEqual(await worker.claim(), []);
    assertFields(await rig.status(), { limits: { concurrency: 1 }, limitsOverridden: false });
    await assert.rejects(rig.inspector.setLimits(DEFAULT_QUEUE, { concurrency: 0 }), { message: /concurrency/ });
  },

  async 'a handler can pause its queue for a time, which a shorter pause does not cut and resuming ends'(rig) {
    await rig.write(...'abc');
    const worker = await rig.claimer();
    await worker.claim(2);
    const settlements = [retried('a', HOUR, { pause: 'queue' }), retried('b', 0, { pause: 'queue' })];
    const reply = await worker.exchange({ settlements, count: 5 });
    assertFields(reply, { claimed: [], more: false, limited: true, wakeInMs: HOUR });
    assertFields(await rig.status(), { paused: false, pausedUntil: reply.now + HOUR });
    await rig.inspector.setPaused(DEFAULT_QUEUE, false);
    assert.deepEqual(await worker.claim(1), ['c']);
    await worker.settle(retried('c', 20, { pause: 'queue' }));
    await rig.pass(20);
    assert.deepEqual(await worker.claim(), ['b', 'c']);
    assert.equal((await rig.status()).pausedUntil, undefined);
  },
};
