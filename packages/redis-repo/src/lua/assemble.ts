/*
 * Makes one script out of the prelude, the functions of the modules that a main file uses, and that file.
 *
 * A module's body runs only when its table is first read, so a feature that is not in use costs no time and modules may
 * use each other in any order. A module that a script uses on every call is cheaper as plain locals, and the script can
 * name it as `eager`. `K.name` becomes an entry of `KEYS` and `C.NAME` a literal, both from fixed tables, so no
 * run-time value ever becomes Lua.
 */
import { CONSTANTS } from '../format/constants.js';
import { factsOf, KEYS, type KeyName } from '../format/keys.js';
import { type LuaFile, type LuaLine, linesOf, link } from './link.js';

export interface AssembledScript {
  readonly source: string;
  /** In the order of `KEYS`. A call may add more, which the Lua finds after `KEYS[C.QUEUE_KEYS]`. */
  readonly keys: readonly KeyName[];
  /** For each line of the source, its file and line. */
  readonly origins: readonly string[];
}

export type LuaConstants = Readonly<Record<string, string | number | boolean>>;

export interface AssemblyOptions {
  /** The script's own, beside those of `format/constants.ts`. */
  readonly constants?: LuaConstants;
  readonly eager?: readonly string[] | 'all';
  /** Keeps the functions that nothing calls, for a linter. */
  readonly whole?: boolean;
}

const LAZY_MODULES = `local loaders = {}
local lazy = { __index = function(module, name) setmetatable(module, nil) loaders[module]() return module[name] end }`;

export function assemble(
  main: LuaFile,
  { constants = {}, eager = [], whole = false }: AssemblyOptions,
): AssembledScript {
  const { prelude, modules, gathers } = link(main, whole);
  const glue = (text: string): LuaLine[] => linesOf({ path: 'assemble.ts', text });
  const isFlat = (name: string): boolean => !whole && (eager === 'all' || eager.includes(name));
  const flat = [...modules].filter(([name]) => isFlat(name));
  const lazy = [...modules].filter(([name]) => !isFlat(name));
  const flatNames = flat.flatMap(([name, lines]) =>
    lines.flatMap(({ code }) => code.match(`(?<=^function )${name}\\.\\w+`) ?? []),
  );
  const lines = [
    ...prelude,
    ...glue(lazy.length > 0 ? LAZY_MODULES : ''),
    ...glue(lazy.map(([name]) => `local ${name} = setmetatable({}, lazy)`).join('\n')),
    ...glue(flatNames.length > 0 ? `local ${flatNames.join(', ')}` : ''),
    ...lazy.flatMap(([name, body]) => [...glue(`loaders[${name}] = function()`), ...body, ...glue('end')]),
    ...flat.flatMap(([, body]) => [...glue('do'), ...body, ...glue('end')]),
    ...glue(gathers ? 'local function main()' : ''),
    ...linesOf(main),
    ...glue(gathers ? 'end\nlocal mainReply = main()\ncommit()\nreturn mainReply' : ''),
  ];
  const code = lines
    .map((line) => line.code.trimStart())
    .join('\n')
    .replace(/(?<![\w.'])(\w+)\.(\w+)/g, (name, module, own) => (flatNames.includes(name) ? `${module}_${own}` : name));
  return { ...substitute(code, constants), origins: lines.map(({ origin }) => origin) };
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
