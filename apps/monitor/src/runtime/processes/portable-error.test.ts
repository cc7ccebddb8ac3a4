import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packError, unpackError } from './portable-error.js';

const carry = (value) => unpackError(packError(value));

class ApiError extends TypeError {}
class RateLimitError extends ApiError {
  #seconds = 7;
  get seconds() {
    return this.#seconds;
  }
  waitMs() {
    return this.seconds * 1000;
  }
}

test('an error keeps its classes, getters, causes and nested fields', () => {
  const response = new Response('', { status: 429, headers: { 'Retry-After': '3' } });
  const error = Object.assign(new RateLimitError('slow down', { cause: new RangeError('inner') }), {
    response,
    request: { url: new URL('https://api.test/a'), send() {} },
  });
  const copy = carry(Object.assign(error, { self: error }));
  expect([ApiError, RateLimitError, TypeError, RangeError].map((type) => copy instanceof type)).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect([copy.waitMs(), copy.response.status, copy.response.headers.get('retry-after')]).toEqual([7000, 429, '3']);
  expect([copy.message, copy.stack, Object.keys(copy)]).toEqual([error.message, error.stack, Object.keys(error)]);
  expect([copy.cause instanceof RangeError, copy.self === copy, copy.request.url.pathname]).toEqual([true, true, '/a']);
  expect(new Error('local') instanceof ApiError).toBe(false);
});

test('classes from one factory are told apart, and a frozen copy keeps its class', () => {
  const create = (code, Base = Error) => Object.assign(class extends Base {}, { code });
  const types = [create('GONE'), create('BUSY'), create('BUSY', TypeError)];
  const copy = Object.freeze(carry(new types[1]()));
  expect(types.map((type) => copy instanceof type)).toEqual([false, true, false]);
});

test('instanceof answers as before for everything that did not come from another process', () => {
  carry(new RateLimitError());
  const local = [new Error(), new TypeError(), new ApiError(), new RateLimitError(), new DOMException()];
  const values = [...local, Object.create(null), Object.create(ApiError.prototype), null, undefined, 1, 'a', () => {}];
  for (const type of [Error, TypeError, AggregateError, ApiError, RateLimitError, DOMException, Object]) {
    const descends = (value) => Object.prototype.isPrototypeOf.call(type.prototype, value);
    expect(values.map((value) => value instanceof type)).toEqual(values.map(descends));
  }
  class Branded extends Error {
    static [Symbol.hasInstance] = (value) => value === 1;
  }
  expect([1 instanceof Branded, new ApiError() instanceof ApiError.bind(null)]).toEqual([true, true]);
});

test('any data that is thrown arrives equal', () => {
  const data = fc.anything({ withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true });
  fc.assert(
    fc.property(data, (value) => void expect(carry(value)).toEqual(value)),
    { seed: 19 },
  );
});

test('a huge field does not hide the ones after it', () => {
  const rows = Array.from({ length: 20_000 }, () => ({}));
  expect(carry(Object.assign(new Error(), { rows, last: { status: 500 } })).last).toEqual({ status: 500 });
});
