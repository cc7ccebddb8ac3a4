import { expect, test } from 'vitest';
import { checkFeatures } from './feature-checker.js';

const run = (startedAt, fields = {}) => ({
  worker: 'w1',
  id: 'id',
  attempt: 1,
  startedAt,
  endedAt: startedAt + 5,
  ...fields,
});
const away = (worker, from, to = from) => [{ worker, from, to }];
const again = { 'step t a': [run(10), run(20_000, { worker: 'w2' })] };
const recorded = { ...again, 'recorded t a': [run(16)] };
const tree = (fields = {}) => [{ kind: 'tree', path: 't', size: 4, hellos: 1, cancelled: false, ...fields }];
const root = (size, hellos) => ({ 'root t': [run(10, { id: JSON.stringify({ size, hellos }) })] });
const burst = (replacedEarlier) => [{ kind: 'burst', sent: [{ tag: 'a' }, { tag: 'b', replacedEarlier }] }];
const result = (answer) => [{ kind: 'result', tag: 'r', answer }];
const schedule = [{ kind: 'schedule', from: 0, to: 30_000 }];

test.for([
  ['a step that ran twice', { runs: again }, ['repeated']],
  ['a step whose worker died before its record', { runs: again, absences: away('w1', 12) }, []],
  [
    'a step whose worker died after its record',
    { runs: recorded, absences: away('w1', 17) },
    ['recorded step ran again'],
  ],
  ['a step by a thawed worker', { runs: recorded, absences: away('w2', 5, 19_999) }, []],
  ['a child that starts twice', { runs: { 'node t.1': [run(10), run(20)] } }, []],
  ['a child under two ids', { runs: { 'node t.1': [run(10), run(20, { id: 'other' })] } }, ['child dispatched twice']],
  ['a whole tree', { plans: tree(), runs: root(4, 1) }, []],
  ['a tree without an end', { plans: tree() }, ['parent never ended']],
  ['a tree that lacks a child', { plans: tree(), runs: root(3, 1) }, ['wrong results of children']],
  ['a notification stored twice', { plans: tree(), runs: root(4, 2) }, ['wrong notifications']],
  ['a notification lost', { plans: tree(), runs: root(4, 0) }, ['wrong notifications']],
  ['a cancelled tree that ended', { plans: tree({ cancelled: true }), runs: root(4, 1) }, ['ended although cancelled']],
  ['a key left behind', { leftovers: ['command:journals'] }, ['left on the server']],
  ['a burst', { plans: burst(true), runs: { b: [run(10)] } }, []],
  ['a burst without its last', { plans: burst(false), runs: { a: [run(10)] } }, ['last of a burst lost']],
  [
    'a replaced command that ran',
    { plans: burst(true), runs: { a: [run(1)], b: [run(10)] } },
    ['ran although replaced'],
  ],
  ['two of a burst at once', { plans: burst(false), runs: { a: [run(8)], b: [run(10)] } }, ['burst overlapped']],
  ['a result', { plans: result('result of r') }, []],
  ["another's result", { plans: result('result of s') }, ['wrong result']],
  ['a result that never came', { plans: result('KEELQ_REQUEST_TIMEOUT') }, ['wrong result']],
  ['a record that was not kept', { runs: { 'result 2': [run(10)] } }, ['wrong number kept']],
  ['a removed command that ran', { runs: { 'doomed 1 1': [run(10)] } }, ['ran although removed']],
  ['a retry that did nothing', { plans: [{ kind: 'retried', tags: ['f'] }] }, ['retried but lost']],
  ['a schedule', { plans: schedule, runs: { 'tick 15000': [run(10)] } }, []],
  ['a tick that ran twice', { plans: schedule, runs: { 'tick 15000': [run(10), run(20)] } }, ['repeated']],
  ['a tick between two times', { plans: schedule, runs: { 'tick 15001': [run(10)] } }, ['tick off its time']],
  ['a schedule without ticks', { plans: schedule }, ['schedule stopped']],
])('the checker of features judges %s', ([, { runs = {}, ...rest }, rules]) => {
  const evidence = { plans: [], absences: [], leftovers: [], quotesKept: 0, ...rest };
  const violations = checkFeatures({ ...evidence, featureRuns: new Map(Object.entries(runs)) });
  expect(violations.map(({ rule }) => rule)).toEqual(rules);
});
