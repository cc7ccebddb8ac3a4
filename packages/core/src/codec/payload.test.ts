import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { decodePayload, encodePayload } from './payload.js';

const encode = (value, maxBytes = 1e9) => encodePayload(value, 'test', maxBytes);
/** Storage keeps UTF-8. */
const stored = (value) => decodePayload(Buffer.from(encode(value)).toString());
const nested = (depth, wrap) => Array.from({ length: depth }).reduce(wrap, 1);

const codeUnit = fc.oneof(
  fc.constantFrom('\t', '\n', '\0', '"', '\\', '~', '<', '\u2028', '\ud800', '\udfff', '😀'),
  fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)),
);
const text = fc.string({ unit: codeUnit, maxLength: 6 });
const rich = fc.anything({
  key: text,
  values: [
    text,
    fc.double(),
    fc.maxSafeInteger(),
    fc.bigInt(),
    fc.date({ noInvalidDate: true }),
    fc.constantFrom(null, undefined, true),
  ],
  withMap: true,
  withSet: true,
  withTypedArray: true,
  withSparseArray: true,
  withNullPrototype: true,
  maxDepth: 3,
});

test('any supported value comes back equal, from text without tabs or line breaks', () => {
  const property = fc.property(rich, (value) => {
    assert.deepEqual(stored(value), value);
    assert.doesNotMatch(encode(value), /[\t\n\r\0]/);
  });
  fc.assert(property, { seed: 1, numRuns: 800 });
});

test('what JSON carries exactly is stored as JSON', () => {
  const json = fc.json({ maxDepth: 3 }).filter((source) => !source.includes('__proto__'));
  fc.assert(
    fc.property(json, (source) => encode(JSON.parse(source)) === source),
    { seed: 2, numRuns: 300 },
  );
});

test('a payload with long strings is stored as the same JSON', () => {
  const long = fc.tuple(text, text).map(([start, end]) => start + 'x'.repeat(20_000) + end);
  const json = fc.json({ maxDepth: 2 }).filter((source) => !source.includes('__proto__'));
  const property = fc.property(long, text, json, (body, key, source) => {
    const value = [{ [key]: body, empty: [{}, []] }, JSON.parse(source)];
    return encode(value) === JSON.stringify(value);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('an object that is reached twice arrives as one', () => {
  for (const shared of [{ n: 1 }, [], { outer: [{ n: 1 }] }]) {
    const [a, b] = stored([shared, shared]);
    expect(a).toBe(b);
  }
  const ring = {};
  Object.assign(ring, { left: ring, right: ring });
  const copy = stored(ring);
  expect(copy.right).toBe(copy);
  expect(encode(nested(60, (inner) => [inner, inner])).length).toBeLessThan(1000);
});

test('shared and circular references keep their shape', () => {
  const shared = { n: 1 };
  const root = { a: shared, b: shared, self: undefined };
  root.self = root;
  const copy = stored(root);
  expect([copy.a === copy.b, copy.self === copy]).toEqual([true, true]);
});

test('a hidden toJSON does not replace its object', () => {
  const hidden = { value: () => 'other' };
  const values = [Object.defineProperty({ a: 1 }, 'toJSON', hidden), Object.defineProperty([1], 'toJSON', hidden)];
  expect(values.map(stored)).toEqual([{ a: 1 }, [1]]);
});

test("another realm's built-ins are accepted", () => {
  const value = runInNewContext('({ list: [1], at: new Date(5), map: new Map([[1, 2]]) })');
  expect(stored(value)).toStrictEqual({ list: [1], at: new Date(5), map: new Map([[1, 2]]) });
});

test('a date made under fake timers is accepted', () => {
  vi.useFakeTimers({ now: 5 });
  onTestFinished(() => vi.useRealTimers());
  expect(stored(new Date()).getTime()).toBe(5);
});

test('a view is stored without the rest of its buffer', () => {
  const pool = new TextEncoder().encode('secret-ab-secret');
  const copy = stored({ view: pool.subarray(7, 9), buffer: Buffer.from(pool.buffer, 7, 2) });
  expect([...new Uint8Array(copy.view.buffer)]).toEqual([97, 98]);
  expect(copy.buffer).toStrictEqual(Buffer.from('ab'));
});

test.each([
  ['a function', { user: { save() {} } }, 'user.save'],
  ['a symbol', { list: [1, Symbol('s')] }, 'list[1]'],
  ['a class instance', { user: new (class User {})() }, 'user'],
  ['a subclass of Map', { list: [new (class Registry extends Map {})()] }, 'list[0]'],
  ['a subclass of Date', { at: new (class Zoned extends Date {})() }, 'at'],
  ['a subclass of Array', { rows: new (class Rows extends Array {})() }, 'rows'],
  ['a subclass without a name', [new (class extends Date {})()], '[0]'],
  ['a promise', { user: Promise.resolve() }, 'user'],
  ['a toJSON method', { toJSON: () => 1 }, 'toJSON'],
  ['a symbol key', { user: { [Symbol('s')]: 1 } }, 'user'],
  ['a __proto__ key', { user: JSON.parse('{"__proto__":{"admin":true}}') }, 'user'],
  ['a getter that throws', Object.defineProperty({}, 'a', { enumerable: true, get: () => assert.fail('no') }), ''],
])('%s is refused with its path', (_, value, path) => {
  const error = { code: 'KEELQ_INVALID_PAYLOAD', outcome: 'not-stored', issues: [expect.objectContaining({ path })] };
  expect(() => encode(value)).toThrow(expect.objectContaining(error));
});

test.each([
  ['arrays', (inner) => [inner]],
  ['objects', (inner) => ({ inner })],
  ['sets', (inner) => new Set([inner])],
  ['maps', (inner) => new Map([[1, inner]])],
])('%s nest 100 deep and no deeper', (_, wrap) => {
  assert.deepEqual(stored(nested(100, wrap)), nested(100, wrap));
  for (const depth of [101, 20_000]) expect(() => encode(nested(depth, wrap))).toThrow(/more than 100 levels/);
});

test('the size limit counts bytes', () => {
  expect(encode('éééé', 10)).toBe('"éééé"');
  expect(() => encode('ééééa', 10)).toThrow('it takes 11 bytes, and the limit is 10');
});

test('a huge sparse array costs only what it holds', () => {
  const sparse = Object.assign([], { 4000000000: 'x' });
  expect(Object.entries(stored(sparse))).toEqual([['4000000000', 'x']]);
});
