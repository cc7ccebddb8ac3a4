import { expect, test } from 'vitest';
import { MAX_UNSTARTED } from './plan-claim.js';
import { PrefetchEstimator, prefetchTarget } from './prefetch-estimator.js';

test.each([
  ['a hundred slots of 10 ms, a millisecond away', {}, 80],
  ['the same on loopback', { roundTripMs: 0 }, 40],
  ['a round trip that was held up', { roundTripMs: 5000 }, 280],
  ['too few measurements', { samples: 49 }, 0],
  ['ten slots of a second', { endedPerMs: 0.01 }, 0],
  ['handlers that do nothing', { endedPerMs: 5000 }, MAX_UNSTARTED],
  ['payloads of a mebibyte', { bytesEach: 2 ** 20 }, 4],
  ['payloads of sixteen', { bytesEach: 2 ** 24 }, 0],
])('the reserve for %s', (_, measured, expected) => {
  expect(prefetchTarget({ samples: 50, endedPerMs: 10, roundTripMs: 1, bytesEach: 100, ...measured })).toBe(expected);
});

/** Runs commands one after another, and returns the time after the last. */
function feed(estimator, { from = 0, count = 100, runMs, idleMs = 0 }) {
  let now = from;
  for (let run = 0; run < count; run++) {
    estimator.started(now);
    estimator.ended(now + runMs, 10, true);
    now += runMs + idleMs;
  }
  return now;
}

test.each([0, 1000])('%i ms of idleness between commands does not make them look slow', (idleMs) => {
  const estimator = new PrefetchEstimator();
  feed(estimator, { runMs: 0.25, idleMs });
  expect(estimator.target).toBe(16);
});

test('the reserve goes when commands turn slow, and at once on a reset', () => {
  const estimator = new PrefetchEstimator();
  const now = feed(estimator, { runMs: 0.25 });
  const later = feed(estimator, { from: now, count: 5, runMs: 500 });
  expect(estimator.target).toBe(0);
  feed(estimator, { from: later, count: 2000, runMs: 0.25 });
  expect(estimator.target).toBeGreaterThan(12);
  estimator.reset();
  expect(estimator.target).toBe(0);
});
