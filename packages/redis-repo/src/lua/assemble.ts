/*
 * Makes one script out of the prelude, the modules that a main file uses, and that file.
 *
 * A module is a Lua file outside `scripts/`, and fills the table that has its name. Redis runs a script from its top on
 * every call, so a module's body runs only when the table is first read: a feature that is not in use costs no time,
 * and modules may use each other in any order. `K.name` becomes an entry of `KEYS` and `C.NAME` a literal, both from
 * fixed tables, so no run-time value ever becomes Lua.
 */
import { CONSTANTS } from '../format/constants.js';
import { factsOf, KEYS, type KeyName } from '../format/keys.js';
import { LUA_FILES } from './files.generated.js';

export interface LuaFile {
  readonly path: string;
  readonly text: string;
}

export interface AssembledScript {
  readonly source: string;
  /** In the order of `KEYS`. A call may add more, which the Lua finds after `KEYS[C.QUEUE_KEYS]`. */
  readonly keys: readonly KeyName[];
  /** For each line of the source, its file and line. */
  readonly origins: readonly string[];
}

export type LuaConstants = Readonly<Record<string, string | number | boolean>>;

const MODULE_PATHS = new Map(
  Object.keys(LUA_FILES)
    .filter((path) => path.includes('/') && !path.startsWith('scripts/'))
    .map((path) => [path.slice(path.indexOf('/') + 1, -'.lua'.length), path]),
);

const LAZY_MODULES = `local loaders = {}
local lazy = { __index = function(module, name) setmetatable(module, nil) loaders[module]() return module[name] end }`;

export function luaFile(path: string): LuaFile {
  const text = LUA_FILES[path];
  if (text === undefined) throw new Error(`There is no Lua file ${path}`);
  return { path: `lua/${path}`, text };
}

export function assemble(main: LuaFile, ownConstants: LuaConstants = {}): AssembledScript {
  const modules = modulesUsedBy(main, new Map());
  const glue = (text: string): LuaFile => ({ path: 'assemble.ts', text });
  const files = [
    luaFile('prelude.lua'),
    glue(modules.size > 0 ? LAZY_MODULES : ''),
    glue([...modules.keys()].map((name) => `local ${name} = setmetatable({}, lazy)`).join('\n')),
    ...[...modules].flatMap(([name, file]) => [glue(`loaders[${name}] = function()`), file, glue('end')]),
    glue('local function main()'),
    main,
    glue('end\nlocal mainReply = main()\ncommit()\nreturn mainReply'),
  ];
  const lines = files.flatMap(({ path, text }) =>
    text.split('\n').flatMap((code, index) => (code.trim() === '' ? [] : { code, origin: `${path}:${index + 1}` })),
  );
  const { source, keys } = substitute(lines.map(({ code }) => code).join('\n'), ownConstants);
  return { source, keys, origins: lines.map(({ origin }) => origin) };
}

function modulesUsedBy({ text }: LuaFile, found: Map<string, LuaFile>): Map<string, LuaFile> {
  for (const [, name = ''] of text.matchAll(/(?<![\w.])([a-z]\w*)\.[a-z]/g)) {
    const path = MODULE_PATHS.get(name);
    if (path && !found.has(name)) modulesUsedBy(luaFile(path), found.set(name, luaFile(path)));
  }
  return found;
}

function substitute(code: string, ownConstants: LuaConstants): { source: string; keys: KeyName[] } {
  const keys: KeyName[] = [];
  const withKeys = code.replace(/\bK\.(\w+)/g, (_, name: KeyName) => {
    if (!(name in KEYS)) throw new Error(`A script uses K.${name}, which is not a key`);
    return `KEYS[${keys.indexOf(name) + 1 || keys.push(name)}]`;
  });
  const constants: LuaConstants = { ...CONSTANTS, UPGRADES: false, QUEUE_KEYS: keys.length, ...ownConstants };
  const optionalKeys = keys.flatMap((name, index) => (factsOf(name).optional ? `KEYS[${index + 1}]` : []));
  const source = withKeys.replace(/\bC\.(\w+)/g, (_, name: string) => {
    if (name === 'OPTIONAL_KEYS') return optionalKeys.join(', ');
    if (!(name in constants)) throw new Error(`A script uses C.${name}, which is not a constant`);
    return JSON.stringify(constants[name]);
  });
  return { source, keys };
}
