import { expect, test } from 'vitest';
import { pace, updateBlocking } from './pacing.js';

test.each([
  ['a quick handler', {}, 'start'],
  ['a quick handler, with outcomes to record', { outcomesPending: true }, 'start'],
  ['the end of a slice', { busyMs: 5 }, 'turn'],
  ['a blocking handler, with nothing to record', { blocksForMs: 600 }, 'start'],
  ['a blocking handler, with outcomes to record', { blocksForMs: 20, outcomesPending: true }, 'record'],
  ['a handler that has never run', { blocksForMs: undefined, outcomesPending: true }, 'record'],
  ['recording comes before a turn', { busyMs: 600, blocksForMs: 600, outcomesPending: true }, 'record'],
  ['storage that does not answer', { blocksForMs: 600, outcomesPending: true, waitedMs: 100 }, 'start'],
])('%s', (_, situation, decision) => {
  expect(pace({ busyMs: 4.9, blocksForMs: 19, outcomesPending: false, waitedMs: 0, ...situation })).toBe(decision);
});

test.each([
  [undefined, 3, 3],
  [1, 600, 600],
  [600, 0, 540],
])('an estimate of %s ms, after a run of %i, is %i', (before, tookMs, after) => {
  expect(updateBlocking(before, tookMs)).toBe(after);
});
