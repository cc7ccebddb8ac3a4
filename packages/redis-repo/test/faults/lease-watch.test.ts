import { expect, test } from 'vitest';
import { LeaseWatch } from '../../src/leases/lease-watch.js';

/** Visits are a time and the expiry that they find, or 'away' when the server was. Both clocks start at 0. */
function lastFindings(leaseMs, visits) {
  const watch = new LeaseWatch(leaseMs);
  const findings = visits.map((visit) =>
    visit === 'away' ? watch.reset() : watch.observe([{ lease: 'other', expiresAt: visit[1] }], visit[0], visit[0]),
  );
  return [findings.at(-1).silent.length === 1, findings.at(-1).lookAgainInMs];
}

test.each([
  // The lease, its visits, and then whether it is silent and when to look again.
  ['seen once, with time left', 10_000, [[0, 9000]], [false, undefined]],
  ['seen once, long expired', 10_000, [[0, -3_600_000]], [false, 7000]],
  [
    'renewed between visits',
    10_000,
    [
      [0, 9000],
      [8000, 17_000],
    ],
    [false, undefined],
  ],
  [
    'unchanged for a short while',
    10_000,
    [
      [0, 9000],
      [5000, 9000],
    ],
    [false, 4000],
  ],
  [
    'unchanged for long',
    10_000,
    [
      [0, 9000],
      [9000, 9000],
    ],
    [true, undefined],
  ],
  ['unchanged across an outage', 10_000, [[0, 9000], 'away', [60_000, 9000]], [false, 7000]],
  [
    'short, before its worker could have reconnected',
    1000,
    [
      [0, 500],
      [1000, 500],
    ],
    [false, 1500],
  ],
  [
    'short, after that',
    1000,
    [
      [0, 500],
      [2500, 500],
    ],
    [true, undefined],
  ],
])('a lease that is %s', (_, leaseMs, visits, expected) => {
  expect(lastFindings(leaseMs, visits)).toEqual(expected);
});
