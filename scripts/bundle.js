// Joins the modules that tsc wrote to `dist` into a few files, since Node takes far longer to find and link a hundred
// small modules than to run them. The declarations stay as they are, and so does the path of each entry point.
//
// All entry points are bundled together, so a module that two of them share lands in one file that both import, and
// its classes and state exist once. Nothing is minified, so stack traces keep their names. Dependencies stay outside.
//
// The arguments name modules that are started by their address, such as a thread's. Each is written to the top of
// `dist`, like every shared file, so `new URL('./name.js', import.meta.url)` finds it from any of those.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, isAbsolute, join, posix } from 'node:path';
import { rolldown } from 'rolldown';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entryPoints = Object.values(exports).map(({ default: file }) => [posix.relative('dist', file), file]);
const threads = process.argv.slice(2).map((file) => [basename(file), file]);

const build = await rolldown({
  input: Object.fromEntries([...entryPoints, ...threads]),
  platform: 'node',
  external: (specifier) => !specifier.startsWith('.') && !isAbsolute(specifier),
});
const { output } = await build.write({ dir: 'dist', entryFileNames: '[name]', chunkFileNames: 'shared-[name].js' });

const written = new Set(output.map(({ fileName }) => join(fileName)));
for (const file of readdirSync('dist', { recursive: true })) {
  if (file.endsWith('.js') && !written.has(file)) rmSync(join('dist', file));
}
