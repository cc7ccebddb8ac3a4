import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SortedSet } from './sorted-set.js';

test('agrees with a sorted array, across many chunks', () => {
  const run = fc.record({
    add: fc.boolean(),
    from: fc.nat(3000),
    count: fc.nat(2000),
    step: fc.constantFrom(1, 7, 2999),
  });
  const property = fc.property(fc.array(run, { minLength: 4 }), fc.nat(3000), (runs, key) => {
    const set = new SortedSet<number>((a, b) => a - b);
    const model = new Set<number>();
    for (const { add, from, count, step } of runs) {
      for (let index = 0; index < count; index++) {
        const item = (from + index * step) % 3000;
        if (!add) set.delete(item);
        else if (!model.has(item)) set.add(item);
        model[add ? 'add' : 'delete'](item);
      }
    }
    const sorted = [...model].sort((a, b) => a - b);
    const later = sorted.filter((item) => item > key);
    expect([set.size, set.first, set.countThrough(key)]).toEqual([model.size, sorted[0], model.size - later.length]);
    expect(`${set.page(5000)}`).toBe(`${sorted}`);
    expect(`${[...set.from(key)]}`).toBe(`${later}`);
    expect(`${set.page(700, key)}`).toBe(`${later.slice(0, 700)}`);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
