// Runs luacheck on every assembled script, and checks that each function of a module that a script calls exists.
// Run it after a build. It needs luacheck on PATH (Debian's lua-check).
import { spawnSync } from 'node:child_process';
import { LUA_FILES } from '../dist/lua/files.generated.js';
import { Script } from '../dist/lua/script.js';

/** Not every script uses every function of the prelude, and the assembled lines are not the source's. */
const OPTIONS = ['--std', 'lua51', '--read-globals', 'redis', 'cjson', 'KEYS', '--globals', 'ARGV', '--no-max-line-length'];
const UNUSED_IN_PRELUDE = /^lua\/prelude\.lua.*(unused|never accessed)/;

function problemsOf({ source, origins }) {
  const check = spawnSync('luacheck', [...OPTIONS, '--formatter', 'plain', '-'], { input: source, encoding: 'utf8' });
  if (check.error || check.status > 2) throw check.error ?? new Error(check.stderr);
  const problems = [...check.stdout.matchAll(/^stdin:(\d+):\d+: (.*)$/gm)].map(([, line, text]) => `${origins[line - 1]}: ${text}`);
  const modules = [...source.matchAll(/^local (\w+) = setmetatable\(\{\}, lazy\)$/gm)].map(([, name]) => name);
  for (const [index, line] of source.split('\n').entries()) {
    for (const [, module, name] of line.matchAll(/(?<![\w.'])(\w+)\.(\w+)/g)) {
      if (modules.includes(module) && !source.includes(`function ${module}.${name}(`)) {
        problems.push(`${origins[index]}: ${module}.${name} is not defined`);
      }
    }
  }
  return problems.filter((problem) => !UNUSED_IN_PRELUDE.test(problem));
}

const names = Object.keys(LUA_FILES).flatMap((path) => /^scripts\/(\w+)\.lua$/.exec(path)?.[1] ?? []);
const problems = new Set(names.flatMap((name) => problemsOf(new Script(name).assembled)));
for (const problem of problems) console.error(problem);
console.log(`Checked ${names.length} Lua scripts`);
process.exitCode = problems.size > 0 ? 1 : 0;
