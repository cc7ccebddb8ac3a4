// Writes a CommonJS copy of a built package into `cjs/`, beside `dist/`. It runs when a package is packed.
//
// Node never loads the copy: the `module-sync` export gives `require` the ES modules, so a program has one instance of
// each. The copy is for loaders that cannot require an ES module, such as Jest's, and its declarations are for
// TypeScript projects that compile to CommonJS.
import { cpSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { rolldown } from 'rolldown';

const folder = realpathSync('.');
const [dist, copy] = [join(folder, 'dist'), join(folder, 'cjs')];
const manifest = readManifest(folder);
/** Splits the path of a file in an installed package into that package's folder, its name and the rest. */
const INSTALLED = /^(.*\/node_modules\/((?:@[^/]+\/)?[^/]+))\/(.*)$/;
/** The folders of the packages that went into the copy, by name. */
const bundled = new Map();

function readManifest(packageFolder) {
  return JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
}

function withSlashes(path) {
  return path.replaceAll(sep, '/');
}

/** A dependency with no CommonJS form of its own has to go into the copy. */
function isOnlyEsm(name) {
  if (!manifest.dependencies?.[name] || name.startsWith('@keelq/')) return false;
  const { type, exports } = readManifest(join(folder, 'node_modules', name));
  return type === 'module' && !JSON.stringify(exports ?? '').includes('"require"');
}

function isExternal(specifier, importer) {
  if (specifier.startsWith('.') || isAbsolute(specifier)) return false;
  if (isBuiltin(specifier)) return true;
  // What a bundled dependency imports may be out of the package's reach, so that is bundled too.
  return importer.startsWith(dist) && !isOnlyEsm(/^(@[^/]+\/)?[^/]+/.exec(specifier)[0]);
}

/** Each file keeps its place. npm packs no `node_modules` folder, so dependencies go under `vendor`. */
function fileNameOf({ facadeModuleId: file, name }) {
  if (file?.startsWith(dist)) return withSlashes(relative(dist, file));
  const [, packageFolder, packageName, path] = INSTALLED.exec(withSlashes(file ?? '')) ?? [];
  if (!packageFolder) return `${name}.js`;
  bundled.set(packageName, packageFolder);
  return `vendor/${packageName}/${path.replace(/\.mjs$/, '.js')}`;
}

/** Threads and the dashboard's files are found from a module's own address, and exist only in `dist`. */
const keepAddresses = {
  name: 'keep-addresses',
  transform(code, file) {
    if (!file.startsWith(dist) || !code.includes('import.meta.url')) return undefined;
    const original = withSlashes(relative(dirname(join(copy, relative(dist, file))), file));
    const address = `require('node:url').pathToFileURL(require('node:path').join(__dirname, '${original}')).href`;
    return code.replaceAll('import.meta.url', address);
  },
};

rmSync(copy, { recursive: true, force: true });
const build = await rolldown({
  input: Object.values(manifest.exports).map((target) => posix.normalize(target.default)),
  platform: 'node',
  external: isExternal,
  plugins: [keepAddresses],
});
await build.write({ dir: copy, format: 'cjs', preserveModules: true, entryFileNames: fileNameOf, esModule: true });
cpSync(dist, copy, { recursive: true, filter: (path) => path.endsWith('.d.ts') || statSync(path).isDirectory() });
writeFileSync(join(copy, 'package.json'), '{ "type": "commonjs" }\n');
for (const [name, source] of bundled) {
  const licence = readdirSync(source).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to ship with its code`);
  cpSync(join(source, licence), join(copy, 'vendor', name, licence));
}
