// Compiles one TypeScript or JSX file as the project's tsconfig.json says. jiti loads the config, but its own compiler
// reads no tsconfig.json: it knows only the older decorators, and skips a standard one silently. So SWC turns each
// file into plain JavaScript first, and jiti does the rest.
import { existsSync } from 'node:fs';
import { createRequire, SourceMap } from 'node:module';
import { dirname, join } from 'node:path';
import type { Options } from '@swc/wasm';
import type { TsConfigJsonResolved } from 'get-tsconfig';

export type CompilerOptions = NonNullable<TsConfigJsonResolved['compilerOptions']>;

export interface Compiled {
  readonly code: string;
  /** For jiti's Babel, which turns the code's imports into calls. */
  readonly plugins: readonly object[];
}

interface Position {
  readonly line: number;
  readonly column: number;
}

interface SyntaxNode {
  /** On an import or a re-export. */
  readonly source?: { value?: string } | null;
  loc?: { readonly start: Position; readonly end: Position } | null;
}

interface Babel {
  readonly types: { traverseFast(root: SyntaxNode, visit: (node: SyntaxNode) => void): void };
}

export function compile(source: string, filename: string, options: CompilerOptions): Compiled {
  // Loaded only here, since most runs find every file in jiti's cache.
  const swc: typeof import('@swc/wasm') = createRequire(import.meta.url)('@swc/wasm');
  try {
    const { code, map } = swc.transformSync(source, toSwcOptions(filename, options));
    return { code, plugins: [keepLines(new SourceMap(JSON.parse(map as string))), findTsx(filename)] };
  } catch (report) {
    // SWC draws the source around the mistake, over many lines.
    const [, problem, place] = /^\s*x (.*)\n\s*,-\[(.*)\]/.exec(String(report)) ?? [];
    throw new SyntaxError(problem ? `${problem} at ${place}` : String(report));
  }
}

function toSwcOptions(filename: string, options: CompilerOptions): Options {
  const transform = {
    legacyDecorator: options.experimentalDecorators === true,
    decoratorVersion: options.experimentalDecorators ? undefined : '2023-11',
    decoratorMetadata: options.emitDecoratorMetadata === true,
    // get-tsconfig has already turned this on for the targets that imply it.
    useDefineForClassFields: options.useDefineForClassFields ?? options.target === undefined,
    verbatimModuleSyntax: options.verbatimModuleSyntax === true,
    react:
      options.jsx === 'react'
        ? { runtime: 'classic' as const, pragma: options.jsxFactory, pragmaFrag: options.jsxFragmentFactory }
        : { runtime: 'automatic' as const, importSource: options.jsxImportSource },
  };
  const parser = { syntax: 'typescript', tsx: filename.endsWith('x'), decorators: true } as const;
  const jsc = {
    parser,
    transform,
    target: 'es2022',
    keepClassNames: true,
    experimental: { keepImportAttributes: true },
  };
  return { filename, swcrc: false, sourceMaps: true, jsc } as Options;
}

/** Node applies no source map to code that jiti evaluates, so a stack is right only if the lines themselves are. */
function keepLines(map: SourceMap): object {
  const original = ({ line, column }: Position): Position => {
    const entry = map.findEntry(line - 1, column);
    return { line: 'originalLine' in entry && entry.generatedLine === line - 1 ? entry.originalLine + 1 : 1, column };
  };
  return forEachNode((node) => {
    const start = node.loc && original(node.loc.start);
    node.loc = start && { start, end: start };
  });
}

/** TypeScript lets `./view.js` stand for `view.ts` or `view.tsx`, and jiti tries only the first. */
function findTsx(filename: string): object {
  return forEachNode(({ source }) => {
    const tsx = /^\..*\.js$/.test(source?.value ?? '') && source?.value?.replace(/js$/, 'tsx');
    if (source && tsx && existsSync(join(dirname(filename), tsx))) source.value = tsx;
  });
}

/** A Babel plugin that runs before all the others. */
function forEachNode(visit: (node: SyntaxNode) => void): object {
  return ({ types }: Babel) => ({ visitor: {}, pre: ({ ast }: { ast: SyntaxNode }) => types.traverseFast(ast, visit) });
}
