import { expect, test } from 'vitest';
import { duration } from './flags.js';

test.each([
  ['0', 0],
  ['500ms', 500],
  ['500 milliseconds', 500],
  [' 10 secs\r', 10_000],
  ['5 Mins', 300_000],
  ['1.5H', 5_400_000],
  ['2 hrs 30 min', 9_000_000],
  ['1 week', 604_800_000],
])('%j is %i ms', (text, ms) => {
  expect(duration(text)).toBe(ms);
});

test.each(['', '30', '1h30', '-5s', '5 moons', '1,5h'])('%j is no duration', (text) => {
  expect(() => duration(text)).toThrow('a time with a unit');
});
