import { expect, test } from 'vitest';
import { check } from './checker.js';

const dispatch = (fields = {}) => ({
  tag: 'a',
  position: 0,
  failures: 0,
  id: 'id',
  outcome: 'stored',
  calledAt: 0,
  answeredAt: 1,
  ...fields,
});
const run = (startedAt, fields = {}) => ({
  worker: 'w1',
  id: 'id',
  attempt: 1,
  startedAt,
  endedAt: startedAt + 5,
  ...fields,
});
const twice = { a: [run(10), run(20_000, { worker: 'w2' })] };
const thrice = { a: [run(10), run(20, { attempt: 2 }), run(30, { attempt: 3 })] };
const lane = [dispatch({ orderingKey: 'k' }), dispatch({ tag: 'b', position: 1, orderingKey: 'k' })];
const crowd = ['a', 'b', 'c'].map((tag) => dispatch({ tag, limitedTenant: 't' }));
const committed = dispatch({ transaction: 'committed' });
const rolledBack = dispatch({ transaction: 'rolled back', outcome: 'not-stored' });
const away = (worker, from, to = from) => [{ worker, from, to }];

test.for([
  ['one run', {}, []],
  ['no run', { runs: {} }, ['lost']],
  ['a run that never ended', { runs: { a: [run(10, { endedAt: undefined })] } }, ['lost']],
  ['an unknown outcome and no run', { dispatches: [dispatch({ outcome: 'unknown' })], runs: {} }, []],
  ['a run of what was not stored', { dispatches: [dispatch({ outcome: 'not-stored' })] }, ['ran although not stored']],
  ['a commit that ran', { dispatches: [committed] }, []],
  ['a commit and no run', { dispatches: [committed], runs: {} }, ['committed but never ran']],
  ['a commit that ran twice', { dispatches: [committed], runs: twice }, ['repeated']],
  ['a rollback and no run', { dispatches: [rolledBack], runs: {} }, []],
  ['a rollback that ran', { dispatches: [rolledBack] }, ['ran although rolled back']],
  ['a duplicate of a new id', { dispatches: [dispatch({ outcome: 'duplicate' })] }, ['repeated']],
  ['a second run', { runs: twice }, ['repeated']],
  ['a second run after a kill', { runs: twice, absences: away('w1', 12) }, []],
  ['a second run before the kill', { runs: twice, absences: away('w1', 30_000) }, ['repeated']],
  ["a second run after another worker's kill", { runs: twice, absences: away('w3', 12) }, ['repeated']],
  ['a second run long after a freeze', { runs: twice, absences: away('w1', -20_000, -5000) }, ['repeated']],
  ['a late run by a thawed worker', { runs: twice, absences: away('w2', 5, 19_999) }, []],
  ['three failures', { dispatches: [dispatch({ failures: 3 })], runs: thrice, failed: { id: '' } }, []],
  ['three failures and no record', { dispatches: [dispatch({ failures: 3 })], runs: thrice }, ['lost']],
  ['attempts after a success', { runs: thrice }, ['wrong attempts']],
  ['another id', { runs: { a: [run(10, { id: 'other' })] } }, ['wrong id']],
  ['a run before its delay', { dispatches: [dispatch({ delayMs: 100 })] }, ['early']],
  ['an ordering key kept', { dispatches: lane, runs: { a: [run(10)], b: [run(16)] } }, []],
  ['an ordering key broken', { dispatches: lane, runs: { a: [run(10)], b: [run(14)] } }, ['out of order']],
  ['two of a tenant at once', { dispatches: crowd, runs: { a: [run(10)], b: [run(12)], c: [run(15)] } }, []],
  [
    'three of a tenant at once',
    { dispatches: crowd, runs: { a: [run(10)], b: [run(12)], c: [run(14)] } },
    ['tenant over its limit'],
  ],
  ['a slow answer', { dispatches: [dispatch({ answeredAt: 50_000 })] }, ['hung']],
  ['a run from nowhere', { dispatches: [] }, ['never dispatched']],
  ['a command left behind', { pending: ['id'] }, ['left pending']],
])('the chaos checker judges %s', ([, { runs = { a: [run(10)] }, failed = {}, ...rest }, rules]) => {
  const maps = { runs: new Map(Object.entries(runs)), failed: new Map(Object.entries(failed)) };
  const violations = check({ dispatches: [dispatch()], absences: [], pending: [], ...rest, ...maps });
  expect(violations.map(({ rule }) => rule)).toEqual(rules);
});
