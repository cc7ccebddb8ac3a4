import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutPasswords } from '../../operations/shown-text.js';
import { printable, printableJson } from './text.js';

const anyText = fc.string({ unit: fc.oneof(fc.nat(0xff), fc.nat(0x2100)).map((code) => String.fromCharCode(code)) });

test('no control character survives, and JSON keeps its value', () => {
  const property = fc.property(anyText, (text) => {
    const json = printableJson(JSON.stringify(text));
    expect(printable(text) + json).not.toMatch(/\p{Cc}/u);
    expect(JSON.parse(json)).toBe(text);
  });
  fc.assert(property, { seed: 7 });
});

test.each([
  ['redis://:secret@host:6379', 'redis://:***@host:6379'],
  ['at rediss://user:p@ss/w:rd@host now', 'at rediss://user:***@host now'],
  ['redis://user:12345@host', 'redis://user:***@host'],
  ['http://host:8080/users/ada@example.com', 'http://host:8080/users/ada@example.com'],
  ['http://[::1]:80/@ada', 'http://[::1]:80/@ada'],
])('%s is shown as %s', (text, shown) => {
  expect(withoutPasswords(text)).toBe(shown);
});
