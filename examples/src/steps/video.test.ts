import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(join(import.meta.dirname, path), 'utf8');

test('the flow prints what its comments say, and the manual shows it', () => {
  const source = read('video.ts');
  const output = execFileSync(process.execPath, [join(import.meta.dirname, '../../dist/steps/video.js')], {
    encoding: 'utf8',
  });
  expect(output.trimEnd().split('\n')).toEqual(source.match(/(?<=\/\/ => ).*/g));
  expect(read('../../../docs/steps.md')).toContain(source);
});
