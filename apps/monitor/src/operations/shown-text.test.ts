import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shorten } from './shown-text.js';

test('a text is never cut inside a character', () => {
  expect(shorten('ab👩‍👩‍👧cd', 5)).toEqual({ text: 'ab', omitted: 10 });
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.nat(30), (whole, length) => {
    const { text, omitted } = shorten(whole, length);
    return (
      text.isWellFormed() && text.length <= length && whole.startsWith(text) && text.length + omitted === whole.length
    );
  });
  fc.assert(property, { seed: 19 });
});

test('a cut through a password shows none of it', () => {
  expect(shorten('redis://user:hunter2@host', 17).text).toBe('redis://user:***@');
});
