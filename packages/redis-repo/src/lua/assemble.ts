/*
 * Makes one script out of the prelude, the functions of the modules that a main file uses, and that file.
 *
 * A module's body runs only when its table is first read, so a feature that is not in use costs no time and modules may
 * use each other in any order. A short script uses nearly all that it can reach, which is cheaper as plain locals, so it
 * is `eager`. `K.name` becomes an entry of `KEYS` and `C.NAME` a literal, both from fixed tables, so no
 * run-time value ever becomes Lua.
 */
import { CONSTANTS } from '../format/constants.js';
import { factsOf, KEYS, type KeyName } from '../format/keys.js';
import { type LinkedScript, type LuaFile, type LuaLine, linesOf, link } from './link.js';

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
  readonly eager?: boolean;
  /** Keeps the functions that nothing calls, for a linter. */
  readonly whole?: boolean;
}

export function assemble(
  main: LuaFile,
  { constants = {}, eager = false, whole = false }: AssemblyOptions,
): AssembledScript {
  const { prelude, modules, gathers } = link(main, whole);
  const isFlat = eager && !whole;
  const lines = [
    ...prelude,
    ...(isFlat ? asLocals(modules) : asLazyTables(modules)),
    ...glue(gathers ? 'local function main()' : ''),
    ...linesOf(main),
    ...glue(gathers ? 'end\nlocal mainReply = main()\ncommit()\nreturn mainReply' : ''),
  ];
  const code = lines.map((line) => line.code.trimStart()).join('\n');
  const flatten = (name: string, module: string, own: string): string =>
    modules.has(module) ? `${module}_${own}` : name;
  const named = isFlat ? code.replace(/(?<![\w.'])(\w+)\.(\w+)/g, flatten) : code;
  return { ...substitute(named, constants), origins: lines.map(({ origin }) => origin) };
}

function glue(text: string): LuaLine[] {
  return linesOf({ path: 'assemble.ts', text });
}

/** All the bodies lie in one function, since a function for each would have to be created on every call. */
function asLazyTables(modules: LinkedScript['modules']): LuaLine[] {
  if (modules.size === 0) return [];
  return [
    ...glue('local lazy = {}'),
    ...[...modules.keys()].flatMap((name) => glue(`local ${name} = setmetatable({}, lazy)`)),
    ...glue('function lazy.__index(wantedModule, wantedName)\nsetmetatable(wantedModule, nil)'),
    ...[...modules].flatMap(([name, body], index) => [
      ...glue(`${index === 0 ? 'if' : 'elseif'} wantedModule == ${name} then`),
      ...body,
    ]),
    ...glue('end\nreturn wantedModule[wantedName]\nend'),
  ];
}

function asLocals(modules: LinkedScript['modules']): LuaLine[] {
  const functions = [...modules].flatMap(([name, lines]) =>
    lines.flatMap(({ code }) => code.match(`(?<=^function )${name}\\.\\w+`) ?? []),
  );
  return [
    ...glue(`local ${functions.join(', ')}`),
    ...[...modules.values()].flatMap((body) => [...glue('do'), ...body, ...glue('end')]),
  ];
}

function substitute(code: string, ownConstants: LuaConstants): { source: string; keys: KeyName[] } {
  const keys: KeyName[] = [];
  const withKeys = code.replace(/\bK\.(\w+)/g, (_, name: KeyName) => {
    if (!(name in KEYS)) throw new Error(`A script uses K.${name}, which is not a key`);
    return `KEYS[${keys.indexOf(name) + 1 || keys.push(name)}]`;
  });
  const constants: LuaConstants = { ...CONSTANTS, QUEUE_KEYS: keys.length, ...ownConstants };
  const optionalKeys = keys.flatMap((name, index) => (factsOf(name).optional ? `KEYS[${index + 1}]` : []));
  const source = withKeys.replace(/\bC\.(\w+)/g, (_, name: string) => {
    if (name === 'OPTIONAL_KEYS') return optionalKeys.join(', ');
    if (!(name in constants)) throw new Error(`A script uses C.${name}, which is not a constant`);
    return JSON.stringify(constants[name]);
  });
  return { source, keys };
}
