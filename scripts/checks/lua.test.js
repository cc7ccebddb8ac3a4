// Runs luacheck on every assembled script. Assembling itself fails on a key, a constant or a function that does not
// exist. It needs luacheck on PATH (Debian's lua-check).
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LUA_FILES as MIGRATOR_FILES } from '../../packages/migrator/src/lua/files.generated.js';
import * as migratorScripts from '../../packages/migrator/src/lua/scripts.js';
import { LUA_FILES as REPOSITORY_FILES } from '../../packages/redis-repo/src/lua/files.generated.js';
import { Script } from '../../packages/redis-repo/src/lua/script.js';

const GLOBALS = ['--std', 'lua51', '--read-globals', 'redis', 'cjson', 'KEYS', '--globals', 'ARGV'];
/** The assembled lines are not the source's, so their length says nothing. */
const OPTIONS = [...GLOBALS, '--no-max-line-length', '--formatter', 'plain', '-'];
/** Not every script uses every function of the files that are put before it. */
const UNUSED_IN_SHARED = /^(lua\/(prelude|gathering)\.lua|migrator\/lua\/parts\/).*(unused|never accessed)/;

function luacheck({ source, origins }) {
  const { error, status, stdout, stderr } = spawnSync('luacheck', OPTIONS, { input: source, encoding: 'utf8' });
  if (error?.code === 'ENOENT') throw new Error("luacheck is not on PATH. Debian's package is lua-check.");
  if (error || status > 2) throw error ?? new Error(stderr);
  return [...stdout.matchAll(/^stdin:(\d+):\d+: (.*)$/gm)].map(([, line, text]) => `${origins[line - 1]}: ${text}`);
}

const scripts = [
  ...Object.keys(REPOSITORY_FILES)
    .flatMap((path) => /^scripts\/(\w+)\.lua$/.exec(path)?.[1] ?? [])
    .map((name) => new Script(name).unabridged),
  ...Object.values(migratorScripts).flatMap((script) => script.unabridged ?? []),
  ...Object.entries(MIGRATOR_FILES)
    .filter(([path]) => path.startsWith('sources/'))
    .map(([path, source]) => ({
      source,
      origins: source.split('\n').map((_, at) => `migrator/lua/${path}:${at + 1}`),
    })),
];

test('no line of Lua is wider than one of TypeScript', () => {
  const folders = ['redis-repo', 'migrator'].map((name) => new URL(`../../packages/${name}/lua/`, import.meta.url));
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((path) => (path.endsWith('.lua') ? new URL(path, folder) : [])),
  );
  expect(files.length).toBeGreaterThan(20);
  expect(files.flatMap((file) => readFileSync(file, 'utf8').match(/^.{121,}$/gm) ?? [])).toEqual([]);
});

test('luacheck finds nothing in the scripts', () => {
  expect(scripts.length).toBeGreaterThan(20);
  const problems = scripts.flatMap((script) => luacheck(script)).filter((problem) => !UNUSED_IN_SHARED.test(problem));
  expect([...new Set(problems)]).toEqual([]);
});
