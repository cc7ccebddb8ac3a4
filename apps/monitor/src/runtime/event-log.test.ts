import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventLog } from './event-log.js';
import { formatEntry } from './log.js';

const OUTCOMES = ['succeeded', 'retrying', 'failed', 'deferred', 'unhandled', 'released', 'discarded'];

function play(bursts, foldFailures) {
  const entries = [];
  const log = new EventLog((entry) => entries.push(entry), { foldFailures });
  for (const { type, count, flush, error = 'broken' } of bursts) {
    const event = { type, name: 'job', queue: 'default', attempt: 1, durationMs: 2, inline: false, error };
    for (let n = 0; n < count; n++) log.observe({ ...event, id: `id-${n}` });
    if (flush) log.flush();
  }
  log.flush();
  return entries;
}

test('every run is in exactly one entry, and unfolded failures each have their own', () => {
  const burst = fc.record({ type: fc.constantFrom(...OUTCOMES), count: fc.nat(250), flush: fc.boolean() });
  const property = fc.property(fc.array(burst), fc.boolean(), (bursts, fold) => {
    const entries = play(bursts, fold);
    for (const type of OUTCOMES) {
      const total = bursts.reduce((sum, one) => sum + (one.type === type ? one.count : 0), 0);
      const own = entries.filter(({ outcome }) => outcome === type).length;
      expect(entries.reduce((sum, entry) => sum + (entry[type] ?? 0), own)).toBe(total);
      if (!fold && (type === 'failed' || type === 'retrying')) expect(own).toBe(total);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 50 });
});

test('a flood is summarised, a rare failure in it keeps its line, and single lines return after it', () => {
  const entries = play(
    [
      { type: 'succeeded', count: 5000, flush: true },
      { type: 'succeeded', count: 5000 },
      { type: 'failed', count: 1000 },
      { type: 'failed', count: 1, error: 'rare', flush: true },
      { type: 'succeeded', count: 3, flush: true },
      { type: 'succeeded', count: 1 },
    ],
    true,
  );
  expect(entries.slice(100).map(formatEntry)).toEqual([
    '4,900 succeeded, 2ms each on average',
    ...Array(10).fill(expect.stringMatching(/^failed +job .*broken$/)),
    expect.stringMatching(/^failed +job .*rare$/),
    '990 more job failed, the last (id-999) with Error: broken',
    '5,000 succeeded, 2ms each on average',
    '3 succeeded, 2ms each on average',
    expect.stringMatching(/^succeeded job +id-0 +2ms/),
  ]);
});

test('an outage is one line with its innermost cause, and only other faults of a schedule are logged', () => {
  const messages = [];
  const log = new EventLog(({ msg }) => messages.push(msg), { foldFailures: false });
  const cause = new Error('The outcome of EVALSHA is unknown', { cause: new Error('connect ECONNREFUSED') });
  const error = Object.assign(new Error('Redis is unavailable', { cause }), { code: 'KEELQ_UNAVAILABLE' });
  log.observe({ type: 'schedule-failed', schedule: 'nightly', error });
  log.observe({ type: 'storage-down', error });
  for (const _ of [1, 2]) log.observe({ type: 'schedule-failed', schedule: 'nightly', error: new Error('refused') });
  expect(messages).toEqual([
    'Redis is down, and work resumes when it is back: connect ECONNREFUSED',
    'Schedule "nightly" will try again: refused',
  ]);
});
