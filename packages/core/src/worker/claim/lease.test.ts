import { expect, test } from 'vitest';
import { Lease } from './lease.js';

/** Storage's clock is this far ahead of the worker's. */
const AHEAD = 1_000_000;
const handoff = (fields) => ({ offer: 1, position: 0, now: AHEAD, commands: [{}], ...fields });

/** A lease of ten seconds, after an exchange at time 0. */
function leaseWith(offered) {
  const lease = new Lease('lease', 10_000);
  lease.beginExchange();
  lease.endExchange({ now: AHEAD, offered }, 0, 0);
  return lease;
}

test.each([
  ['in order', [{}, { position: 1, commands: [{}, {}] }, { position: 3 }], ['taken', 'taken', 'taken'], 4],
  ['after a lost one', [{}, { position: 2 }, { position: 3 }], ['taken', 'missed', 'missed'], 1],
  ['twice', [{}, {}], ['taken', 'missed'], 1],
  ['of another offer', [{ offer: 0 }, { offer: 2 }], ['ignored', 'ignored'], 0],
])('handoffs that come %s', (_, handoffs, outcomes, handed) => {
  const lease = leaseWith(10);
  expect(handoffs.map((fields) => lease.receive(handoff(fields), 0))).toEqual(outcomes);
  expect([lease.handed, lease.holding]).toEqual([handed, handed > 0]);
});

test('during an exchange, a handoff of the closed offer is dropped, and one of the next waits for the reply', () => {
  const lease = leaseWith(10);
  const early = handoff({ offer: 2 });
  lease.beginExchange();
  expect([lease.receive(handoff(), 0), lease.receive(early, 0), lease.handed]).toEqual(['ignored', 'ignored', 0]);
  expect([lease.exchanging, lease.offerIsOpen]).toEqual([true, false]);
  expect(lease.endExchange({ now: AHEAD, offered: 10 }, 0, 0)).toEqual([early]);
  expect([lease.exchanging, lease.receive(early, 0)]).toEqual([false, 'taken']);
});

test.each([
  [undefined, 0, false],
  [0, 0, true],
  [2, 1, true],
  [2, 2, false],
])('an offer of %s, with %i handed over, is open: %s', (offered, handed, open) => {
  const lease = leaseWith(offered);
  for (let position = 0; position < handed; position++) lease.receive(handoff({ position }), 0);
  expect(lease.offerIsOpen).toBe(open);
});

test('a lease is certain for half its length from when the exchange was sent, however late the reply', () => {
  const lease = leaseWith(0);
  lease.beginExchange();
  lease.endExchange({ now: AHEAD + 1000 }, 1000, 5000);
  expect([lease.isCertain(5999), lease.isCertain(6000)]).toEqual([true, false]);
});

test.each([
  ['a fresh handoff renews an idle lease', false, 60_000, true],
  ['one that waited behind a blocked event loop does not', false, 50_000, false],
  ['nor does one to a lease that holds commands', true, 60_000, false],
])('%s', (_, holding, sentAt, certain) => {
  const lease = Object.assign(leaseWith(10), { holding });
  lease.receive(handoff({ now: AHEAD + sentAt }), 60_000);
  expect(lease.isCertain(60_000)).toBe(certain);
});

test("a jump of storage's clock does not make a lease certain for longer", () => {
  const lease = leaseWith(10);
  expect(lease.toStorageTime(5)).toBe(AHEAD + 5);
  lease.receive(handoff({ now: AHEAD + 3_600_000 }), 1000);
  expect([lease.isCertain(5999), lease.isCertain(6000)]).toEqual([true, false]);
});
