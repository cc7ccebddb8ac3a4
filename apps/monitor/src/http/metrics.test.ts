import { createMemoryRepository } from '@keelq/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { watchDatabases } from '../operations/databases.js';
import { createCounters } from './counters.js';
import { createMetrics } from './metrics.js';

const fresh = (repository = createMemoryRepository()) => createMetrics({ repository, databases: watchDatabases({}) });
const run = (type, name = 'mail', durationMs = 1, queue = 'q') => ({ type, id: '1', name, queue, durationMs });
const lines = async (metrics, start = '') =>
  (await metrics.scrape()).split('\n').filter((line) => line.startsWith(start));

test('the histogram is cumulative, includes its bounds, and counts only attempts', async () => {
  const metrics = fresh();
  for (const event of [
    run('succeeded', 'mail', 5),
    run('retrying', 'mail', 6),
    run('failed', 'mail', 1e6),
    run('released'),
  ])
    metrics.observe(event);
  expect(await lines(metrics)).toEqual(
    expect.arrayContaining([
      '# TYPE keelq_attempt_duration_seconds histogram',
      'keelq_attempt_duration_seconds_bucket{queue="q",name="mail",le="0.001"} 0',
      'keelq_attempt_duration_seconds_bucket{queue="q",name="mail",le="0.005"} 1',
      'keelq_attempt_duration_seconds_bucket{queue="q",name="mail",le="900"} 2',
      'keelq_attempt_duration_seconds_bucket{queue="q",name="mail",le="+Inf"} 3',
      'keelq_attempt_duration_seconds_sum{queue="q",name="mail"} 1000.011',
      'keelq_attempt_duration_seconds_count{queue="q",name="mail"} 3',
      'keelq_runs_total{queue="q",name="mail",outcome="released"} 1',
    ]),
  );
});

test('snapshots sent as JSON add up to what was observed', async () => {
  const types = ['succeeded', 'retrying', 'failed', 'deferred', 'unhandled', 'dispatched', 'abandoned', 'storage-up'];
  const event = fc.tuple(fc.constantFrom(...types), fc.constantFrom('a', '__proto__', 'q"\\'), fc.nat(2000));
  const property = fc.asyncProperty(fc.array(fc.array(event)), async (batches) => {
    const [direct, merged, counters] = [fresh(), fresh(), createCounters()];
    for (const batch of batches) {
      for (const fields of batch) for (const sink of [direct, counters]) sink.observe(run(...fields));
      merged.merge(JSON.parse(JSON.stringify(counters.takeSnapshot())));
    }
    expect(await merged.scrape()).toBe(await direct.scrape());
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});

test('labels stay bounded, and nothing goes uncounted', async () => {
  const [metrics, counters] = [fresh(), createCounters()];
  for (let n = 0; n < 5000; n++) {
    metrics.observe(run('succeeded', `a${n}`, 1, `q${n}`));
    counters.observe(run('succeeded', `b${n}`));
    if (n % 100 === 99) metrics.merge(counters.takeSnapshot());
  }
  const counts = (await lines(metrics, 'keelq_attempt_duration_seconds_count')).map((line) =>
    Number(line.split(' ')[1]),
  );
  expect([counts.length, counts.reduce((a, b) => a + b)]).toEqual([201, 10_000]);
});

test('names with no handler do not use up the labels', async () => {
  const metrics = fresh();
  for (let n = 0; n < 1000; n++) metrics.observe(run('unhandled', `junk${n}`));
  metrics.observe(run('succeeded'));
  expect((await lines(metrics, 'keelq_runs_total')).filter((line) => !line.endsWith(' 0'))).toEqual([
    'keelq_runs_total{queue="q",name="{other}",outcome="unhandled"} 1000',
    'keelq_runs_total{queue="q",name="mail",outcome="succeeded"} 1',
  ]);
});

test('queues past the hundredth share a label', async () => {
  const repository = createMemoryRepository();
  for (let n = 0; n < 150; n++) await repository.store(`${n}`, { name: 'a', payload: n, queue: `q${n}` });
  const ready = (await lines(fresh(repository), 'keelq_commands')).filter((line) => line.includes('ready'));
  expect([ready.length, ready.at(-1)]).toEqual([101, 'keelq_commands{queue="{other}",state="ready"} 51']);
});
