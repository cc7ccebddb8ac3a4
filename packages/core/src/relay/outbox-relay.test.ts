import { expect, test } from 'vitest';
import { pollDelayMs } from './outbox-relay.js';

const NEVER = Number.POSITIVE_INFINITY;

test.for([
  ['just after a row of its own', 0, NEVER, 1],
  ['while that transaction stays open', 200, NEVER, 50],
  ['just after other activity', NEVER, 0, 25],
  ['after both, by the sooner', 200, 0, 25],
  ['a second after activity', NEVER, 1000, 250],
  ['when idle', NEVER, 60_000, 600],
])('the wait for the next poll %s', ([, sinceOwnRowMs, sinceActivityMs, expected]) => {
  expect(pollDelayMs(sinceOwnRowMs, sinceActivityMs)).toBe(expected);
});
