import { expect, test } from 'vitest';
import { batchSize } from './batch-size.js';

const LARGE = 'x'.repeat(300_000);

test.each([
  ['plain successes', { kind: 'done' }, 500],
  ['plain successes of large commands, whose records are not read', { kind: 'done', bytes: 300_000 }, 500],
  ['releases of large commands that were cancelled', { kind: 'release', bytes: 300_000, abortReason: {} }, 3],
  ['successes with details', { kind: 'succeeded' }, 333],
  ['large results', { kind: 'succeeded', result: LARGE }, 3],
  ['retries', { kind: 'retry' }, 125],
  ['retries of large commands', { kind: 'retry', bytes: 300_000 }, 3],
  ['failures with large stacks', { kind: 'failed', error: { stack: LARGE } }, 3],
  ['failures that are each past the bound', { kind: 'failed', bytes: 16_000_000 }, 1],
  ['large log lines', { kind: 'report', logs: [{ message: LARGE }] }, 3],
  ['large values of steps', { kind: 'journal', put: [['key', LARGE]] }, 3],
  ['a hundred children each', { kind: 'journal', spawn: { children: Array(100).fill({ payload: '1' }) } }, 2],
  ['a large child each', { kind: 'journal', spawn: { children: [{ payload: LARGE }] } }, 3],
])('one exchange carries a bounded number of %s', (_, { bytes = 10, abortReason, ...verdict }, expected) => {
  const verdicts = Array(1000).fill({ ...verdict, job: { abortReason, state: { bytes, claimed: {} } } });
  expect(batchSize(verdicts)).toBe(expected);
  expect([batchSize([]), batchSize(verdicts.slice(0, 1))]).toEqual([0, 1]);
});
