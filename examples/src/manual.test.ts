import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test } from 'vitest';

const here = import.meta.dirname;
/** Each of these folders has a page of the manual with its name. */
const files = ['scheduling', 'life'].flatMap((page) => readdirSync(join(here, page)).map((file) => `${page}/${file}`));

test.concurrent.for(files)('%s prints what its comments say, and the manual shows it', async (file, { expect }) => {
  const source = readFileSync(join(here, file), 'utf8');
  const built = join(here, '../dist', file.replace(/ts$/, 'js'));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [built], { env: { NO_COLOR: '1' } });
  expect(stdout.trimEnd().split('\n')).toEqual(source.match(/(?<=\/\/ => ).*/g));
  expect(stderr).toBe('');
  expect(readFileSync(join(here, '../../docs', `${file.split('/')[0]}.md`), 'utf8')).toContain(source);
});
