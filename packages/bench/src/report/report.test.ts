import { describe, expect, test } from 'vitest';
import { chartOf } from './chart.js';
import { compare, judge } from './judge.js';
import { withTables } from './markdown.js';
import { withOutcome } from './results.js';
import { closingText, outcomeText } from './terminal.js';

function rowOf(unit, medians, { spread = 0.01, ...rest } = {}) {
  const figures = Object.entries(medians).map(([name, median]) => ({ name, median, spread, size: 1, values: [1, 1] }));
  return { title: 'Drain', unit, targets: [], subject: 'keelq', figures, ...rest };
}

function resultsOf(...outcomes) {
  return {
    format: 2,
    mode: { quick: true, scale: 1 },
    environment: { machine: 'A <box>', server: 'Redis 7', node: '20', packages: { bullmq: '6.9.0' } },
    outcomes: outcomes.map((outcome) => ({
      id: 'a',
      section: 'Throughput',
      date: '2027-01-02T10:00:00Z',
      seconds: 1,
      rows: [],
      ...outcome,
    })),
  };
}

describe('targets', () => {
  test('the best peer has the highest rate, or the lowest time', () => {
    const medians = { keelq: 100, low: 20, high: 50 };
    expect(compare(rowOf('/s', medians))).toMatchObject({ ratio: 2, rival: { name: 'high' } });
    expect(compare(rowOf('ms', medians))).toMatchObject({ ratio: 0.2, rival: { name: 'low' } });
    expect(compare(rowOf('/s', medians), { against: 'low' }).ratio).toBe(5);
  });

  test.each([
    [200, 0.01, { ratio: 2 }, 'met'],
    [199, 0.2, { ratio: 2 }, 'missed'],
    [99, 0.01, { ratio: 1 }, 'level'],
    [97, 0.01, { ratio: 1 }, 'missed'],
    [94, 0.5, { ratio: 1 }, 'missed'],
    [49, 0, { under: 50 }, 'met'],
    [50, 0, { under: 50 }, 'missed'],
    [2, 0, { atMost: 2 }, 'met'],
    [2.1, 0, { atMost: 2 }, 'missed'],
    [200, 0, { ratio: 2, against: 'absent' }, undefined],
  ])('%d beside 100, spread %d, target %j: %s', (keelq, spread, target, verdict) => {
    expect(judge(rowOf('/s', { keelq, peer: 100 }, { spread }), target)).toBe(verdict);
  });

  test('keelq without prefetch is judged against the peers, and is not one of them', () => {
    const medians = { keelq: 100, 'keelq, no prefetch': 30, 'no queue': 125, 'plain keelq': 110, peer: 20 };
    const row = rowOf('/s', medians);
    expect(compare(row)).toMatchObject({ ratio: 5, rival: { name: 'peer' } });
    expect(compare(row, { against: 'no queue' }).ratio).toBe(0.8);
    expect([1.5, 2].map((ratio) => judge(row, { ratio, of: 'keelq, no prefetch' }))).toEqual(['met', 'missed']);
  });

  test('a figure can be held to that of another row', () => {
    const one = rowOf('connections', { keelq: 2 }, { title: 'One queue' });
    const verdictOf = (keelq) => judge(rowOf('connections', { keelq }), { sameAs: 'One queue' }, [one]);
    expect([2, 3].map(verdictOf)).toEqual(['met', 'missed']);
  });

  test('there is no verdict when keelq did not run', () => {
    expect(judge(rowOf('/s', { a: 200, b: 100 }), { ratio: 1 })).toBeUndefined();
  });
});

describe('reports', () => {
  const targets = [{ ratio: 2 }, { ratio: 3, against: 'BullMQ' }];
  const medians = { keelq: 19_999, BullMQ: 5000, 'bee-queue': 10_000, 'keelq, no prefetch': 15_000 };
  const detail = rowOf('ms', { keelq: 7 }, { title: 'Aside', section: 'Details' });
  const results = resultsOf({ rows: [rowOf('/s', medians, { targets }), detail] }, { id: 'b', error: 'lost one' });
  const methods = new Map([['a', 'How it is timed.']]);

  test('the terminal shows misses and failures, and never rounds a miss up to its target', () => {
    expect(outcomeText(results.outcomes[0])).toContain('1.99x bee-queue, target 2x: missed; 3x BullMQ: met (3.99x)');
    expect(closingText(results)).toContain('Targets: 1 met, 0 level, 1 missed.\nMissed in: a\nDid not finish: b');
  });

  test('the page gives each figure once, with its method and without targets', () => {
    const page = withTables('', results, methods);
    expect(page).toContain(
      '| Drain | 20,000/s ±1% | 15,000/s ±1% | 5,000/s ±1% | 10,000/s ±1% | 1.99x bee-queue; 1.5x without prefetch |' +
        '\n\n- `a`: How it is timed.\n\n## Details',
    );
    expect(page.match(/Aside/g)).toHaveLength(1);
    expect(page).not.toMatch(/target|missed/i);
    expect(page).toContain('did not finish: `b`');
    expect(page).toContain('`npm run bench -- --quick`, on 2027-01-02');
    expect(page).toContain('Redis 7, Node 20, bullmq 6.9.0');
  });

  test('replaces only the marked region, and can do so again', () => {
    const page = withTables(
      'Before\r\n<!-- results:start -->\r\nstale\r\n<!-- results:end -->\r\nAfter',
      results,
      methods,
    );
    expect(page).toMatch(/^Before\r\n<!-- results:start -->\n\n## Throughput.*<!-- results:end -->\r\nAfter$/s);
    expect(page).not.toContain('stale');
    expect(withTables(page, results, methods)).toBe(page);
  });

  test('leaves a page without a region alone', () => {
    expect(() => withTables('# My notes', results, methods)).toThrow('no region');
  });
});

test("the chart's bars are in proportion, and its text stays text", () => {
  const rows = [rowOf('/s', { keelq: 200, peer: 100 }, { charted: true }), rowOf('ms', { keelq: 1 })];
  const svg = chartOf(resultsOf({ rows }));
  const [ours, peer, ...more] = [...svg.matchAll(/width="(\d+)" height="\d+" rx="3"/g)].map((match) =>
    Number(match[1]),
  );
  expect([ours / peer, more]).toEqual([2, []]);
  expect(svg).toContain('A &lt;box&gt;');
});

test('a new outcome replaces its own scenario, in the order of the list', () => {
  const results = resultsOf({ id: 'c' }, { id: 'a' }, { id: 'removed' });
  const { outcomes } = withOutcome(results, { ...results.outcomes[1], seconds: 9 }, ['a', 'b', 'c']);
  expect(outcomes.map(({ id, seconds }) => `${id} ${seconds}`)).toEqual(['a 9', 'c 1']);
});
