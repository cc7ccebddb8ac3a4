/*
 * Finds the Lua that a script needs. Redis runs a script from its top on every call, and so creates each of its
 * functions anew. For a short script that costs more than its work, so a function that nothing calls is left out.
 */
import { LUA_FILES } from './files.generated.js';

export interface LuaFile {
  readonly path: string;
  readonly text: string;
}

export interface LuaLine {
  readonly code: string;
  /** Its file and line number. */
  readonly origin: string;
}

/** A function that starts in the first column, or one line of whatever else a file has at its top level. */
interface Piece {
  /** `module.name` or a local name. Undefined for what must run whenever its file does. */
  readonly name: string | undefined;
  readonly lines: LuaLine[];
}

const PRELUDE = 'prelude';
const GATHERING = 'gathering';

/** A module is a Lua file outside `scripts/`, and fills the table that has its name. */
const MODULE_PATHS = new Map(
  Object.keys(LUA_FILES)
    .filter((path) => !path.startsWith('scripts/'))
    .map((path) => [path.slice(path.indexOf('/') + 1, -'.lua'.length), path]),
);

const parsed = new Map<string, Piece[]>();
/** By module, a space and the name. */
const functions = new Map<string, Piece>();

export function luaFile(path: string): LuaFile {
  const text = LUA_FILES[path];
  if (text === undefined) throw new Error(`There is no Lua file ${path}`);
  return { path: `lua/${path}`, text };
}

export function linesOf({ path, text }: LuaFile): LuaLine[] {
  return text
    .split('\n')
    .flatMap((code, index) => (code.trim() === '' ? [] : { code, origin: `${path}:${index + 1}` }));
}

function piecesOf(module: string): Piece[] {
  let pieces = parsed.get(module);
  if (pieces) return pieces;
  pieces = [];
  let open: Piece | undefined;
  for (const line of linesOf(luaFile(MODULE_PATHS.get(module) as string))) {
    const [, local, owner, own] = /^(?:local function (\w+)|function (\w+)(\.\w+))\(/.exec(line.code) ?? [];
    const piece = open ?? { name: local ?? (owner === module ? owner + own : undefined), lines: [] };
    if (!open) pieces.push(piece);
    if (!open && piece.name) functions.set(`${module} ${piece.name}`, piece);
    piece.lines.push(line);
    open = (open || local || owner) && line.code !== 'end' ? piece : undefined;
  }
  parsed.set(module, pieces);
  return pieces;
}

function named(module: string, name: string): Piece | undefined {
  piecesOf(module);
  return functions.get(`${module} ${name}`);
}

export interface LinkedScript {
  readonly prelude: LuaLine[];
  readonly modules: Map<string, LuaLine[]>;
  /** Whether it uses gathering.lua, and so has to `commit` at its end. */
  readonly gathers: boolean;
}

/** With `whole`, every module that is used keeps all its functions. */
export function link(main: LuaFile, whole: boolean): LinkedScript {
  const used = new Set<Piece>();
  const modules = new Set<string>();

  function use(module: string, piece: Piece | undefined): void {
    if (!piece || used.has(piece)) return;
    used.add(piece);
    follow(module, piece.lines);
  }

  function useModule(module: string): void {
    if (modules.has(module)) return;
    modules.add(module);
    for (const piece of piecesOf(module)) if (whole || piece.name === undefined) use(module, piece);
  }

  function follow(from: string | undefined, lines: readonly LuaLine[]): void {
    for (const { code, origin } of lines) {
      for (const [, word = '', member] of code.replace(/'[^']*'/g, '').matchAll(/(?<![\w.])([a-z]\w*)(\.\w+)?/g)) {
        if (member && MODULE_PATHS.has(word)) {
          const piece = named(word, word + member);
          if (!piece) throw new Error(`${origin} uses ${word}${member}, which is not a function of that module`);
          useModule(word);
          use(word, piece);
        } else {
          if (from) use(from, named(from, word));
          use(PRELUDE, named(PRELUDE, word));
          use(GATHERING, named(GATHERING, word));
        }
      }
    }
  }

  useModule(PRELUDE);
  follow(undefined, linesOf(main));
  const gathers = piecesOf(GATHERING).some((piece) => used.has(piece));
  if (gathers) {
    useModule(GATHERING);
    use(GATHERING, named(GATHERING, 'commit'));
  }
  modules.delete(PRELUDE);
  modules.delete(GATHERING);
  const linesIn = (module: string): LuaLine[] =>
    piecesOf(module).flatMap((piece) => (used.has(piece) ? piece.lines : []));
  return {
    prelude: [...linesIn(PRELUDE), ...linesIn(GATHERING)],
    modules: new Map([...modules].map((module) => [module, linesIn(module)])),
    gathers,
  };
}
