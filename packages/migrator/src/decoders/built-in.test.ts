import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDecoder } from './built-in.js';

const decodeBuiltIn = createDecoder();
const payloadOf = (json) => decodeBuiltIn(Buffer.from(`{"name":"a","payload":${json}}`)).payload;
const saved = '\ufeff\r\n  {\r\n\t"name" : "a",\r\n  "payload" : { "to": "ü" }\r\n}  \r\n\r\n';

test.each([
  ['UTF-8', Buffer.from(saved)],
  ['UTF-16LE', Buffer.from(saved, 'utf16le')],
  ['UTF-16BE', Buffer.from(saved, 'utf16le').swap16()],
  ['PHP', Buffer.from('\ufeff O:1:"a":1:{s:2:"to";s:2:"ü";}\r\n')],
])('a byte-order mark, CRLF and spaces change nothing: %s', (_, bytes) => {
  expect(decodeBuiltIn(bytes)).toEqual({ name: 'a', payload: { to: 'ü' } });
});

test('createDecoder refuses a misspelt option or value', () => {
  expect(() => createDecoder({ dates: 'text' })).toThrow(/no option "dates"/);
  expect(() => createDecoder({ phpDates: 'round' })).toThrow(/phpDates must be one of exact, truncate, text/);
});

test('a key that is repeated with the same value loses nothing', () => {
  expect(payloadOf('{"a":[1],"a":[1]}')).toEqual({ a: [1] });
});

test('numbers keep their value', () => {
  expect(payloadOf('[9007199254740991, 9007199254740993, -9007199254740993, "9007199254740993"]')).toEqual([
    9007199254740991,
    9007199254740993n,
    -9007199254740993n,
    '9007199254740993',
  ]);
  expect(payloadOf('[0.10000000000000001, 1.50000000000000000000, 1E+21, 0e5, -0]')).toEqual([0.1, 1.5, 1e21, 0, -0]);
});

test.each([
  ['{"a":1,"a":2}', /same key twice/],
  ['[{"a":1,"\\u0061":2}]', /same key twice/],
  ['1,"payload":2', /same key twice/],
  ['1e999', /more digits or range/],
  ['1e-999', /more digits or range/],
  ['9007199254740993.0', /more digits or range/],
  ['0.12345678901234567890123', /more digits or range/],
  ['9'.repeat(1001), /more than 1000 digits/],
  [`${'['.repeat(200)}${']'.repeat(200)}`, /nested more than 100/],
  [`${'['.repeat(100_000)}${']'.repeat(100_000)}`, /nested more than 100/],
  [`"${'x'.repeat(2 ** 24)}"`, /more than 16777216 characters/],
  ['{secret}', /^It is not valid JSON$/],
])('refuses the payload %#', (json, reason) => {
  expect(() => payloadOf(json)).toThrow(reason);
});

test.each([
  ['', /neither/],
  ['[1]', /neither/],
  ['{"name":"a","data":1}', /without a name and a payload/],
  ['{"name":1,"payload":1}', /without a name and a payload/],
  ['{"name":"a","payload":"\xff"}', /not valid for encoding utf-8/],
])('refuses the value %j', (text, reason) => {
  expect(() => decodeBuiltIn(Buffer.from(text, 'latin1'))).toThrow(reason);
});

test('any JSON reads as JSON.parse reads it, beside an integer that JSON.parse would round', () => {
  const unsafe = (_, value) => (Number.isInteger(value) && !Number.isSafeInteger(value) ? 1e300 : value);
  fc.assert(
    fc.property(fc.jsonValue(), fc.bigInt(2n ** 53n, 2n ** 70n), fc.nat(2), (value, big, indent) => {
      const json = JSON.stringify(value, unsafe, indent);
      expect(payloadOf(json)).toEqual(JSON.parse(json));
      expect(payloadOf(`[${json},${big}]`)).toEqual([JSON.parse(json), big]);
    }),
    { seed: 7, numRuns: 400 },
  );
});
