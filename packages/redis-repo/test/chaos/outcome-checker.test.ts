import { expect, test } from 'vitest';
import { checkOutcomes } from './outcome-checker.js';

const run = (attempt) => ({ worker: 'w1', id: 'id', attempt, startedAt: attempt, endedAt: attempt });
const event = (type, attempt, id = 'id') => ({ type, id, attempt });
const missed = (count, queue = 'default') => ({ type: 'missed', queue, count });
const [retry, success] = [event('retrying', 1), event('succeeded', 2)];
const doomed = {
  failures: 3,
  runs: [run(1), run(2), run(3)],
  failed: ['id'],
  heard: [retry, event('retrying', 2), event('failed', 3)],
};
const [TWICE, WRONG, DROPPED] = ['event came twice', 'event against the journals', 'event dropped in silence'];

test.for([
  ['a failure with its hook', { ...doomed, hooked: ['id'] }, []],
  ['a failure without its hook', { ...doomed, hooked: ['other'] }, ['failed without its hook']],
  ['a failure whose handler has no hook', { failed: ['feature'] }, []],
  ['a retry and a success', {}, []],
  ['repeated runs with one event each', { runs: [run(1), run(1), run(2), run(2)] }, []],
  ['a success told twice', { heard: [retry, success, success] }, [TWICE]],
  ['a retry told twice, after a gap', { heard: [retry, missed(5), retry, success] }, [TWICE]],
  ['a success told as a failure', { heard: [retry, event('failed', 2)] }, [WRONG, DROPPED]],
  ['a success in another attempt', { heard: [retry, event('succeeded', 1), missed(1)] }, [WRONG]],
  ['an event of no command', { heard: [retry, success, event('succeeded', 1, 'other')] }, [WRONG]],
  ['a gap that was not told', { heard: [success] }, [DROPPED]],
  ['a gap that was told', { heard: [missed(1), missed(1)] }, []],
  ['a gap larger than was told', { heard: [missed(1)] }, [DROPPED]],
  ['a gap told of another queue', { heard: [missed(1, 'api'), success] }, [DROPPED]],
])('the checker of outcomes judges %s', ([, given, rules]) => {
  const { failures = 1, runs = [run(1), run(2)], failed = [], hooked = [], heard = [retry, success] } = given;
  const violations = checkOutcomes({
    dispatches: [{ tag: 'a', id: 'id', failures }],
    runs: new Map([['a', runs]]),
    failed: new Map(failed.map((id) => [id, ''])),
    hooked: new Set(hooked),
    heard,
  });
  expect(violations.map(({ rule }) => rule)).toEqual(rules);
});
