import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePhp as decode } from './php.js';

const { values, dates } = JSON.parse(
  readFileSync(new URL('../../test/fixtures/php-values.json', import.meta.url), 'utf8'),
);
const decodePhp = (bytes, form = 'exact') => decode(bytes, form);
const bytesOf = (name) => Buffer.from(values[name], 'base64');
const [lyon, graz, when] = [{ city: 'Lyon' }, { city: 'Graz' }, new Date('2030-01-02T03:04:05Z')];

test.each(
  Object.entries({
    empty: {},
    scalars: { no: false, none: null, int: -12, text: 'a\tb\n";}ü🙂\ufeff' },
    integers: { max: 2n ** 63n - 1n, min: -(2n ** 63n), safe: 2 ** 53 - 1, past: 2n ** 53n },
    floats: { all: [0.1 + 0.2, 1e100, -1.5e-7, -0, Infinity, -Infinity, NaN, 2] },
    arrays: { list: [1, [2]], map: { a: 1 }, gap: { 0: 'a', 2: 'c' }, big: { '9223372036854775807': 1 } },
    bytes: { raw: Uint8Array.of(0xc3, 0x28, 0) },
    visibility: { secret: 1, unit: 'kg', open: true },
    enums: { a: 'Small', b: 'Small', c: lyon, d: lyon },
    shared: { a: lyon, b: lyon, c: when, d: graz, e: graz, f: when },
    variables: { a: 'text', b: 'text', c: lyon, d: lyon },
    subclasses: { carbon: when, localized: when, labelled: when },
    'not a date': { row: { date: 'today', timezone_type: 3, timezone: 'UTC', note: 'x' } },
    packed: { packed: { n: 1, 5: 'five' } },
    'inherited names': { constructor: { prototype: { polluted: 1 } }, toString: 'x' },
  }),
)('reads what PHP wrote: %s', (name, payload) => {
  expect(decodePhp(bytesOf(name))).toEqual({ name: name === 'visibility' ? 'App\\Child' : 'App\\Job', payload });
  expect({}.polluted).toBeUndefined();
});

test.each(
  Object.entries({
    shadowed: /same name/,
    opaque: /App\\Opaque has a serialized form of its own/,
    proto: /__proto__/,
    'binary key': /not UTF-8/,
    loop: /contains itself/,
    deep: /nested more than 100/,
    microseconds: /microseconds/,
    'clock change': /no single instant/,
    'odd zone': /unknown time zone "ACDT"/,
  }),
)('refuses what it cannot read exactly: %s', (name, reason) => {
  expect(() => decodePhp(bytesOf(name))).toThrow(reason);
  expect({}.polluted).toBeUndefined();
});

test('dates name the instants that PHP says they do', () => {
  const { payload } = decodePhp(Buffer.from(dates.value, 'base64'));
  expect(payload.dates.map((date) => date.getTime())).toEqual(dates.epochMs);
});

test('dates whose microseconds are cut are counted, and no others', () => {
  const cut = { name: 'App\\Job', payload: { at: new Date('2030-01-02T03:04:05.678Z') }, truncatedDates: 1 };
  expect(decodePhp(bytesOf('microseconds'), 'truncate')).toEqual(cut);
  expect(decodePhp(Buffer.from(dates.value, 'base64'), 'truncate').truncatedDates).toBeUndefined();
});

test('as text, every date keeps all its digits', () => {
  expect(decodePhp(bytesOf('microseconds'), 'text').payload).toEqual({ at: '2030-01-02T03:04:05.678901Z' });
  const { payload } = decodePhp(Buffer.from(dates.value, 'base64'), 'text');
  expect(payload.dates.filter((text) => !/\.\d{3}000Z$/.test(text))).toEqual([]);
  expect(payload.dates.map(Date.parse)).toEqual(dates.epochMs);
});

test('a date that its zone pushes out of range is refused', () => {
  const at = { date: '+275760-09-13 00:00:00.000000', timezone_type: 1, timezone: '-01:00' };
  expect(() => decodePhp(Buffer.from(serialize({ at })))).toThrow(/not one that a Date can hold/);
});

test('an object may hold itself', () => {
  const { payload } = decodePhp(bytesOf('cycle'));
  expect(payload.self).toBe(payload);
});

test('references cannot make a small value huge', () => {
  const copies = Array.from({ length: 200 }, (_, index) => `i:${index + 1};R:2;`).join('');
  const value = `O:1:"A":201:{i:0;s:100000:"${'x'.repeat(100_000)}";${copies}}`;
  expect(() => decodePhp(Buffer.from(value))).toThrow(/repeat too much/);
});

const quoted = (content) => `${Buffer.byteLength(content)}:"${Buffer.from(content).toString('latin1')}"`;
const members = (entries) =>
  `${entries.length}:{${entries.map(([key, value]) => serialize(key) + serialize(value)).join('')}}`;

function serialize(value) {
  if (value === null) return 'N;';
  if (typeof value === 'boolean') return `b:${Number(value)};`;
  if (typeof value === 'string' || value instanceof Uint8Array) return `s:${quoted(value)};`;
  if (Object.is(value, -0)) return 'd:-0;';
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return `i:${value};`;
  if (typeof value === 'number') return `d:${String(value).replace('Infinity', 'INF').toUpperCase()};`;
  if (Array.isArray(value)) return `a:${members([...value.entries()])}`;
  return `O:${quoted('Thing')}:${members(Object.entries(value))}`;
}

const key = fc.string({ unit: 'grapheme' }).filter((name) => name !== '__proto__' && !name.startsWith('\0'));
const { object } = fc.letrec((tie) => ({
  object: fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false, '";}', 's:1:"'),
    fc.maxSafeInteger(),
    fc.double(),
    fc.bigInt(2n ** 53n, 2n ** 63n - 1n),
    fc.string({ unit: 'binary' }),
    fc.uint8Array().map((bytes) => Uint8Array.of(0xff, ...bytes)),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('object'),
  ),
}));

test('any value reads back as it was written, and no part of it reads at all', () => {
  fc.assert(
    fc.property(object, fc.nat(), (payload, cut) => {
      const bytes = Buffer.from(serialize(payload), 'latin1');
      expect(decodePhp(bytes)).toEqual({ name: 'Thing', payload });
      expect(() => decodePhp(bytes.subarray(0, cut % bytes.length))).toThrow(/not a valid PHP/);
      expect(() => decodePhp(Buffer.concat([bytes, Buffer.from('N;')]))).toThrow(/not a valid PHP/);
    }),
    { seed: 5, numRuns: 400 },
  );
});

test('a damaged value is read or refused with a reason, and never trips the reader', () => {
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(values)), fc.nat(), fc.nat(127), (name, at, byte) => {
      const bytes = bytesOf(name);
      bytes[at % bytes.length] = byte;
      try {
        decodePhp(bytes);
      } catch (error) {
        expect(error.message).toMatch(/PHP|nested/);
      }
    }),
    { seed: 6, numRuns: 2000 },
  );
});
