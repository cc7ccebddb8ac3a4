import { posix } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

/** These run users' handlers, threads or optional packages, so they load as tsc wrote them, on the installed libraries. */
const UNBUNDLED =
  /(?:^|\/)src\/(cli\/verbs\/(?:monitor|handle|ui|migrate|doctor)\.js|config\/(?:installed-repository|import-module)\.js)$/;
/** The commands of Redis's optional modules, which keelq never sends, are half of node-redis. */
const REDIS_MODULES = /^@redis\/(bloom|json|search|time-series)$/;

const withoutRedisModules: Plugin = {
  name: 'without-redis-modules',
  enforce: 'pre',
  resolveId: (id) => (REDIS_MODULES.test(id) ? '\0empty' : undefined),
  load: (id) => (id === '\0empty' ? 'export default {};' : undefined),
};

const keepUnbundled: Plugin = {
  name: 'keep-unbundled',
  enforce: 'pre',
  resolveId(id, importer = '') {
    const [, path] = UNBUNDLED.exec(posix.join(posix.dirname(importer), id)) ?? [];
    return path ? { id: `./${path}`, external: true } : undefined;
  },
};

// Replaces tsc's dist/cli.js with a bundle that behaves the same. Without it, a verb such as `status` spends most of
// its time loading some 800 files.
export default defineConfig({
  logLevel: 'warn',
  plugins: [withoutRedisModules, keepUnbundled],
  ssr: { noExternal: true },
  build: {
    ssr: 'src/cli.ts',
    target: 'node20',
    emptyOutDir: false,
    license: { fileName: 'cli-licenses.md' },
    rolldownOptions: {
      makeAbsoluteExternalsRelative: false,
      // Beside cli.js, so that the paths of the unbundled files hold.
      output: { chunkFileNames: 'cli-[name].js', comments: false },
    },
  },
});
