import { expect, test } from 'vitest';
import { isForegroundScript } from './signals.js';

test.each([
  ['keelq', true],
  ['tsc && keelq monitor > log 2>&1', true],
  ['keelq monitor --url "redis://host?a=1&b=2"', true],
  ['nohup keelq monitor &', false],
  [undefined, false],
])('the npm script %s runs in the foreground: %s', (script, expected) => {
  expect(isForegroundScript(script)).toBe(expected);
});
