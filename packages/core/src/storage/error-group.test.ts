import { expect, test } from 'vitest';
import { toStoredError } from './stored-error.js';

const groupsOf = (errors) => new Set(errors.map((error) => toStoredError(error).group));
const saying = (text) => (part) => new Error(text.replaceAll('%', part));
const coded = (code) => Object.assign(new Error('The call failed'), { code });
const STATUSES = [401, 402, 503];

test.each([
  ...[
    'HTTP %',
    'HTTP/1.1 %',
    'Request failed with status code %',
    'Response code % (Error)',
    '% status code (no body)',
    'Stripe responded with %',
    'The API returned %',
    'Upload failed: %',
    'Upload failed (%)',
    '{"statusCode":%}',
    'GET https://api.example.com/users/7 failed with %',
  ].map((text) => [text, STATUSES.map(saying(text))]),
  ['codes', ['ECONNRESET', 'ETIMEDOUT', 23505, 23503].map(coded)],
  ['causes', ['No route', 'Bad certificate'].map((text) => new TypeError('fetch failed', { cause: new Error(text) }))],
  [
    'codes of causes',
    ['ECONNRESET', 'ENOTFOUND'].map((code) => new Error('No', { cause: new Error('No', { cause: coded(code) }) })),
  ],
  ['messages that start on a new line', ['No such user', 'No such plan'].map(saying('\r\n  %\n  details'))],
  ['names', [new TypeError('No'), new RangeError('No')]],
  ['hosts', ['a.example.com', 'b.example.com'].map(saying('Cannot reach https://%/path'))],
])('errors can be retried apart: %s', (_, errors) => {
  expect(groupsOf(errors).size).toBe(errors.length);
});

test.each([
  [
    'Mailbox % does not exist',
    ['ann@example.com', 'bob.b+tag@mail.example.org', "o'neil@example.ie", 'zoë@example.de'],
  ],
  ['Mailbox <%> does not exist', ['ann@example.com', 'bob@example.org']],
  ['Order % is gone', [7, 404, 503, 123_456_789, 'deadbeef01', '6f1c2a9e-77aa-4b1e-9c1d-0a1b2c3d4e5f']],
  ['No such order: %', [7, 399, 1234]],
  ['No such customer %', ['cus_NffrFeUfNV2Hib', 'cus_9s6XKzkNRiz8i3', '3ox99nmtgug9sk100z']],
  ['connect ECONNREFUSED %', ['10.0.0.1:5432', '10.0.12.7:5432']],
  ['Timed out after % ms', [5, 500, 30_000]],
  ['HTTP 404 from https://example.com/%', ['a', 'b/c?token=d']],
  ['The first line\n%', ['one', 'another']],
])('errors share a group: %j', (text, parts) => {
  expect([...groupsOf(parts.map(saying(text)))]).toHaveLength(1);
});

test.each([
  'Cannot reach redis://user:hunter@example.com:6379/0',
  'Cannot reach redis://:hunter@example.com',
  'Cannot reach mongodb+srv://user:p@hunter@example.com/db',
  'Cannot reach https://example.com?token=hunter',
  `Cannot reach https://example.com/${'a'.repeat(180)} or redis://user:hunter${'s'.repeat(60)}@example.com`,
])('a group keeps no secret of a URL (%#)', (message) => {
  expect(toStoredError(new Error(message)).group).not.toContain('hunter');
});
