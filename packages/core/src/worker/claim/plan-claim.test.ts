import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_UNSTARTED, planClaim } from './plan-claim.js';

const BACKLOG = {
  claiming: true,
  freeSlots: 10,
  unstarted: 0,
  prefetchTarget: 0,
  more: true,
  willBeTold: false,
  suspectRoom: 0,
  allowance: Number.POSITIVE_INFINITY,
};
const EMPTY = { more: false, willBeTold: true };

test.each([
  // The situation, and then: count, ahead, suspects, and whether the claim is worth an exchange.
  ['free slots and a backlog', {}, [10, 0, 0, true]],
  ['no free slot', { freeSlots: 0 }, [0, 0, 0, false]],
  ['an empty queue with an open offer', EMPTY, [10, 0, 0, false]],
  ['an empty queue with no offer', { more: false }, [10, 0, 0, true]],
  ['an empty queue, after quick commands', { ...EMPTY, prefetchTarget: 40 }, [10, 0, 0, false]],
  ['a worker that stops', { claiming: false, prefetchTarget: 40, suspectRoom: 1 }, [0, 0, 0, false]],
  ['quick commands', { prefetchTarget: 40 }, [10, 40, 0, true]],
  ['over half the reserve left', { freeSlots: -21, unstarted: 21, prefetchTarget: 40 }, [0, 19, 0, false]],
  ['half the reserve left', { freeSlots: -20, unstarted: 20, prefetchTarget: 40 }, [0, 20, 0, true]],
  ['more than the reserve', { freeSlots: -50, unstarted: 50, prefetchTarget: 40 }, [0, 0, 0, false]],
  ['more slots than one claim fills', { freeSlots: 9000, prefetchTarget: 40 }, [500, 0, 0, true]],
  ['many that have not started', { freeSlots: 9000, unstarted: MAX_UNSTARTED - 3 }, [3, 0, 0, true]],
  ['the last of an allowance', { allowance: 12, prefetchTarget: 40 }, [10, 2, 0, true]],
  ['only suspects', { ...EMPTY, suspectRoom: 4 }, [10, 0, 4, true]],
  ['more suspects than slots', { suspectRoom: 32 }, [10, 0, 10, true]],
  ['a suspect that waits for a slot', { freeSlots: 0, suspectRoom: 1, prefetchTarget: 40 }, [0, 0, 0, false]],
])('%s', (_, situation, [count, ahead, suspects, worthwhile]) => {
  expect(planClaim({ ...BACKLOG, ...situation })).toEqual({ count, ahead, suspects, worthwhile });
});

test('no plan passes a bound, or makes an exchange that asks for nothing', () => {
  const snapshots = fc.record({
    claiming: fc.boolean(),
    freeSlots: fc.integer({ min: -1000, max: 1000 }),
    unstarted: fc.nat(MAX_UNSTARTED),
    prefetchTarget: fc.nat(MAX_UNSTARTED),
    more: fc.boolean(),
    willBeTold: fc.boolean(),
    suspectRoom: fc.constantFrom(0, 1, 32),
    allowance: fc.nat(2000),
  });
  const property = fc.property(snapshots, (snapshot) => {
    const { count, ahead, suspects, worthwhile } = planClaim(snapshot);
    expect(Math.min(count, ahead, suspects)).toBeGreaterThanOrEqual(0);
    expect(count).toBeLessThanOrEqual(Math.max(0, snapshot.freeSlots));
    expect(ahead).toBeLessThanOrEqual(snapshot.prefetchTarget);
    expect(suspects).toBeLessThanOrEqual(Math.min(count, snapshot.suspectRoom));
    expect(count + ahead).toBeLessThanOrEqual(Math.min(500, snapshot.allowance, MAX_UNSTARTED - snapshot.unstarted));
    expect(worthwhile && count + ahead === 0).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
