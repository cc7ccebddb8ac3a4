// Runs luacheck on every assembled script. Assembling itself fails on a key, a constant or a function that does not
// exist. Run it after a build. It needs luacheck on PATH (Debian's lua-check).
import { spawnSync } from 'node:child_process';
import { LUA_FILES as MIGRATOR_FILES } from '../packages/migrator/dist/lua/files.generated.js';
import * as migratorScripts from '../packages/migrator/dist/lua/scripts.js';
import { LUA_FILES as REPOSITORY_FILES } from '../packages/redis-repo/dist/lua/files.generated.js';
import { Script } from '../packages/redis-repo/dist/lua/script.js';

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
const found = scripts.flatMap((script) => luacheck(script));
const problems = new Set(found.filter((problem) => !UNUSED_IN_SHARED.test(problem)));
for (const problem of problems) console.error(problem);
console.log(`Checked ${scripts.length} Lua scripts`);
process.exitCode = problems.size > 0 ? 1 : 0;
