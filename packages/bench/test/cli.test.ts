import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startNode, tempDir } from '@keelq/testkit';
import { expect, test } from 'vitest';

const TINY = ['--quick', '--scale', '0.02'];

async function bench(cwd, ...args) {
  const child = startNode(new URL('../dist/cli.js', import.meta.url), { args, cwd });
  return { ...(await child.exited), stdout: child.stdout, stderr: child.stderr };
}

test('a tiny run is saved, updated by a filtered run and rendered again', { timeout: 180_000 }, async () => {
  const cwd = tempDir();
  const read = (name) => readFile(join(cwd, name), 'utf8');
  expect(await bench(cwd, 'Drain/C10', ...TINY, '--json', 'out.json')).toMatchObject({ code: 0, stderr: '' });
  const [drain] = JSON.parse(await read('out.json')).outcomes;
  const ran = drain.rows[0].figures.filter(({ median }) => median > 0).map(({ name }) => name);
  expect(ran).toEqual(['keelq', 'keelq, no prefetch', 'BullMQ', 'bee-queue']);

  const refused = await bench(cwd, 'dispatch/callers', '--json', 'out.json');
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('out.json is from "npm run bench -- --quick'),
  });
  expect(await bench(cwd, 'dispatch/callers', ...TINY, '--json', 'out.json')).toMatchObject({ code: 0 });
  expect(JSON.parse(await read('out.json')).outcomes).toMatchObject([{ id: 'dispatch/callers' }, drain]);

  const { stdout } = await bench(cwd, '--report', 'out.json', '--markdown', 'out.md', '--chart', 'out.svg');
  expect(stdout).toMatch(/keelq +[\d,.]+\/s.* target 2x: (met|missed)/);
  expect(await read('out.md')).toMatch(/## At a glance.*`dispatch\/callers`: .*## Throughput.*concurrency 10 /s);
  expect(await read('out.svg')).toContain('>Dispatch, 100 callers<');
});

test('bad input is refused in one line, before anything runs', async () => {
  const cwd = tempDir();
  await writeFile(join(cwd, 'notes.md'), '# Notes');
  const cases = [
    [['nonesuch'], 'No scenario matches "nonesuch"'],
    [['--markdown', 'notes.md'], 'has no region'],
    [['--report', 'notes.md'], 'notes.md does not hold results'],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await bench(cwd, ...args);
    expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]]);
  }
});
