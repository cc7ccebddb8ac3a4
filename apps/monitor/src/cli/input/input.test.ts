import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from './json.js';
import { readLines } from './lines.js';

async function read(bytes, chunkSize, maxLength = 1e6, lines = []) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, n) =>
    bytes.subarray(n * chunkSize, (n + 1) * chunkSize),
  );
  for await (const some of readLines(Readable.from(chunks), maxLength)) lines.push(...some);
  return lines;
}

const ENCODERS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

test('lines and their numbers are the same in any encoding, line ending and chunking', async () => {
  const line = fc.oneof(
    fc.constant(''),
    fc.string({ unit: 'binary' }).map((text) => JSON.stringify(`${text}\ufffd`)),
  );
  const choices = [
    fc.constantFrom('\n', '\r\n', '\r', ' \t\n'),
    fc.constantFrom(...ENCODERS),
    fc.integer({ min: 1, max: 40 }),
  ];
  const property = fc.asyncProperty(fc.array(line), ...choices, async (texts, ending, encode, chunkSize) => {
    const expected = texts.map((text, index) => ({ number: index + 1, text })).filter(({ text }) => text);
    expect(await read(encode(texts.join(ending)), chunkSize)).toEqual(expected);
  });
  await fc.assert(property, { seed: 7 });
});

test.each([1, 5, 1000])('bytes that are not UTF-8 are refused at their line, in chunks of %i', async (chunkSize) => {
  const before = [];
  await expect(read(Buffer.from('1\n\n"café"\n4\n', 'latin1'), chunkSize, 100, before)).rejects.toThrow(
    /^Line 3: .*UTF-8/,
  );
  expect(before).toEqual([{ number: 1, text: '1' }]);
});

test('an endless line is refused', async () => {
  await expect(read(Buffer.from(`1\n${'x'.repeat(500)}`), 10, 100)).rejects.toThrow('Line 2: it is longer than 100');
});

test('a number that would change is refused, and any other is kept', () => {
  expect(() => parseJson('{"id":9007199254740993}')).toThrow('9007199254740993 would become 9007199254740992');
  expect(() => parseJson('[1e999]')).toThrow('Infinity');
  expect(parseJson('["\\"9007199254740993", 9007199254740991]')).toEqual(['"9007199254740993', 9007199254740991]);
  const property = fc.property(fc.jsonValue(), (value) => {
    expect(parseJson(JSON.stringify(value))).toEqual(JSON.parse(JSON.stringify(value)));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
