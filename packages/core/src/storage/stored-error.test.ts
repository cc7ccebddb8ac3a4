import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { fromStoredError, toStoredError } from './stored-error.js';

const coded = (message, code, cause) => Object.assign(new Error(message, { cause }), { code });
const refused = (address) => coded(`connect ECONNREFUSED ${address}`, 'ECONNREFUSED');
const stored = (thrown) => JSON.parse(JSON.stringify(toStoredError(thrown)));

test.each([
  [
    'a chain with codes',
    coded('Charge', 'E_CHARGE', new TypeError('fetch failed', { cause: coded('Reset', 104) })),
    { code: 'E_CHARGE', cause: { name: 'TypeError', cause: { message: 'Reset', code: '104' } } },
  ],
  [
    'members',
    new AggregateError([refused('::1'), coded('Other', 'E', refused('a'))], 'All failed'),
    { message: 'All failed', errors: [{ code: 'ECONNREFUSED' }, { cause: { code: 'ECONNREFUSED' } }] },
  ],
  [
    'members under a cause with no message',
    new TypeError('fetch failed', { cause: new AggregateError([refused('a'), refused('b')]) }),
    { cause: { message: 'connect ECONNREFUSED a; connect ECONNREFUSED b', errors: [{}, {}] } },
  ],
  ['a cause that is text', new Error('Outer', { cause: 'why' }), { cause: { message: 'why' } }],
  ['a cause that is data', new Error('Outer', { cause: { status: 503 } }), { cause: { message: '{ status: 503 }' } }],
  [
    'an error of another realm',
    runInNewContext('new RangeError("Far", { cause: new Error("Farther") })'),
    { name: 'RangeError', message: 'Far', cause: { message: 'Farther' } },
  ],
])('%s: stored and rebuilt whole', (_, thrown, expected) => {
  expect(stored(thrown)).toMatchObject(expected);
  expect(stored(fromStoredError(stored(thrown)))).toMatchObject(expected);
});

test('a rebuilt error has real errors as its causes and members', () => {
  const { cause } = fromStoredError(stored(new Error('Outer', { cause: new AggregateError([refused('a')]) })));
  expect(cause).toBeInstanceOf(AggregateError);
  expect(cause.errors[0]).toBeInstanceOf(Error);
});

test('a chain that runs in a circle ends', () => {
  const inner = new Error('Inner');
  inner.cause = new Error('Outer', { cause: inner });
  expect(stored(inner.cause).cause).toEqual({ name: 'Error', message: 'Inner' });
});

test('a very long or wide error is bounded', () => {
  const long = 'x'.repeat(5000);
  const members = Array.from({ length: 1000 }, () => Object.assign(coded(long, long), { name: long }));
  const chain = members.reduce((cause) => coded(long, long, cause));
  for (const thrown of [chain, new AggregateError(members)]) {
    expect(JSON.stringify(stored(thrown)).length).toBeLessThan(18_000);
  }
});
