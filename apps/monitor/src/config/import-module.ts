import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getTsconfig } from 'get-tsconfig';
import { createJiti, type TransformOptions, type TransformResult } from 'jiti';
import { compile } from './compiler.js';

/** The default export of a user's module, loaded by the rules of the nearest tsconfig.json. */
export async function importDefault(path: string): Promise<unknown> {
  const folder = dirname(path);
  const options = getTsconfig(folder)?.config.compilerOptions ?? {};
  const plain = createJiti(path, { fsCache: false });
  const transform = (file: TransformOptions): TransformResult => {
    const { source, filename = '' } = file;
    if (!/\.([cm]?ts|[jt]sx)$/.test(filename)) return { code: plain.transform(file) };
    const { code, plugins } = compile(source, filename, options);
    const babel = { comments: false, plugins };
    return { code: plain.transform({ ...file, source: code, ts: false, jsx: false, babel }) };
  };
  const jiti = createJiti(path, { tsconfigPaths: folder, jsx: true, transform, fsCache: cacheFor(folder, options) });
  const exported = await jiti.import<{ default?: unknown }>(path);
  // For a module that has no default export, jiti's interop answers with the module itself.
  const isModule = '__esModule' in exported || Symbol.toStringTag in exported;
  return isModule && !Object.hasOwn(exported, 'default') ? undefined : exported.default;
}

/** jiti knows a compiled file by its source alone, so each set of compiler options needs a folder of its own. */
function cacheFor(folder: string, options: object): string | false {
  const modules = join(folder, 'node_modules');
  if (!existsSync(modules)) return dirname(folder) !== folder && cacheFor(dirname(folder), options);
  return join(modules, '.cache/keelq', createHash('sha256').update(JSON.stringify(options)).digest('hex').slice(0, 16));
}
