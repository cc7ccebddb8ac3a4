import { expect, test } from 'vitest';
import { lastMinute, toSpans } from '../../ui/src/trend.js';
import { judge } from '../../ui/src/verdict.js';

const queue = ({ ready = 0, ...rest } = {}) => ({
  queue: 'mail',
  paused: false,
  stalled: 0,
  pausedReady: 0,
  workers: [{ concurrency: 1 }],
  unhandled: [],
  counts: { ready },
  ...rest,
});
const minute = (name, succeeded, failed) => ({ queue: name, succeeded, retried: 0, failed });

test.each([
  ['Keeping up', [queue({ ready: 9000, oldestReadyMs: 59_000 })], [minute('mail', 91, 9)]],
  ['Keeping up', [queue({ workers: [] }), queue()], []],
  ['Running behind', [queue(), queue({ ready: 1, oldestReadyMs: 61_000 })], []],
  ['Stalled', [queue({ ready: 1, oldestReadyMs: 1e6 }), queue({ ready: 1, workers: [] })], []],
  ['Stalled', [queue({ stalled: 5, workers: [] })], []],
  ['Stalled', [queue({ ready: 1, workers: [{ concurrency: 0 }] })], []],
  ['Commands are failing', [queue()], [minute('mail', 90, 10)]],
  ['Commands are failing', [queue({ queue: 'busy' }), queue()], [minute('busy', 2000, 0), minute('mail', 0, 40)]],
  ['A handler is missing', [queue({ unhandled: ['new'] })], []],
  ['Paused', [queue({ ready: 1, oldestReadyMs: 1e6, paused: true, workers: [] })], []],
  ['Paused', [queue({ ready: 1, oldestReadyMs: 1e6, now: 0, pausedUntil: 5000 })], []],
  ['Idle', [queue({ workers: [] })], []],
])('the verdict is "%s"', (title, queues, minutes) => {
  expect(judge(queues, minutes).title).toBe(title);
});

test.each([
  ['Commands are not relayed', queue({ workers: [] }), 300_000],
  ['Commands are not relayed', queue(), 61_000],
  ['Keeping up', queue(), 59_000],
  ['Stalled', queue({ ready: 1, workers: [] }), 300_000],
])('with rows in the outbox, the verdict is "%s"', (title, status, oldestMs) => {
  expect(judge([status], [], [{ database: 'outbox', count: 2, oldestMs }]).title).toBe(title);
});

test.each([0, 2000, 5000, 9000])('a steady load draws a level line %i ms into a step', (intoMs) => {
  const point = (at, seconds) => ({
    at,
    succeeded: 7 * seconds,
    retried: 0,
    failed: seconds,
    durationMs: 80 * seconds,
  });
  const history = [...Array.from({ length: 20 }, (_, step) => point(step * 10_000, 10)), point(200_000, intoMs / 1000)];
  const now = 200_000 + intoMs;
  for (const span of [...toSpans(history, now, 30_000, 5), lastMinute(history, now)])
    expect(span).toMatchObject({ succeededPerSecond: 7, failedPerMinute: 60, meanMs: 10 });
});

test.each([
  [{ pausedReady: 30 }, 'Keeping up', /^Paused tenants have 30 commands ready\.$/],
  [{ pausedReady: 30, workers: [] }, 'Idle', /^Paused tenants have 30/],
  [{ pausedReady: 20, workers: [] }, 'Stalled', /no live worker/],
  [{ pausedReady: 20, oldestReadyMs: 5 }, 'Keeping up', /The rest have 10 commands ready/],
  [{ oldestReadyMs: 61_000, limits: {} }, 'Running behind', /waited 1m 1s\.$/],
  [{ oldestReadyMs: 61_000, limits: { perTenant: { concurrency: 1 } } }, 'Running behind', /Its limits may be/],
])('a wait that somebody asked for: %j is "%s"', (facts, title, detail) => {
  expect(judge([queue({ ready: 30, ...facts })], [])).toMatchObject({ title, detail: expect.stringMatching(detail) });
});
