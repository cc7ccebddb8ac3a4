import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { expect, test } from 'vitest';

// The built package does not export the module, so it is compiled alone.
const input = fileURLToPath(new URL('../src/command/clean-context.ts', import.meta.url));
const { output } = await build({ input, platform: 'node', write: false });
const MODULE = `data:text/javascript,${encodeURIComponent(output[0].code)}`;

// A process of its own, since what matters is the context in which the module is first imported.
const PROGRAM = `
  import { AsyncLocalStorage } from 'node:async_hooks';
  import { setTimeout } from 'node:timers/promises';
  const early = new AsyncLocalStorage();
  const late = new AsyncLocalStorage();
  const stores = () => [early.getStore() ?? null, late.getStore() ?? null];
  early.enterWith('importer');
  const { runInCleanContext } = await import(${JSON.stringify(MODULE)});
  const run = (name) => runInCleanContext(async () => {
    const before = stores();
    early.enterWith(name);
    const nested = runInCleanContext(stores);
    await setTimeout(1);
    late.enterWith(name);
    await setTimeout(1);
    return { before, nested, after: stores() };
  });
  const runs = await late.run('caller', () => Promise.all([run('a'), run('b')]));
  console.log(JSON.stringify({ runs: [...runs, await run('c')], outside: stores() }));
`;

test('a run sees no store of the importer, the caller or another run, and keeps its own', () => {
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', PROGRAM], { encoding: 'utf8' });
  const clean = [null, null];
  expect(JSON.parse(printed)).toEqual({
    runs: ['a', 'b', 'c'].map((name) => ({ before: clean, nested: clean, after: [name, name] })),
    outside: ['importer', null],
  });
});
