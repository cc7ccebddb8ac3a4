import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@keelq/testkit';
import { build, transform } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { run, TSC } from '../run.js';
import { ENTRY_POINTS, manifestOf, PUBLISHED, ROOT, withRootNames } from '../workspaces.js';
import { addApp, expectDashboard, install, TARBALLS, tarballOf, withRedis } from './project.js';

const KEELQ = 'node_modules/.bin/keelq';
const INVITED = 'Invited Ada for 2030';
/** node-redis is CommonJS, and an ES module has no `require` for it to load Node's modules with. */
const REQUIRE = "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";

test.concurrent.for(PUBLISHED)(
  'the tarball of $folder is complete, and passes publint and attw',
  async ({ manifest }, { expect }) => {
    const tarball = tarballOf(manifest);
    const files = (await run(ROOT, ['tar', '-tzf', tarball])).trim().split('\n');
    const texts = ['CHANGELOG.md', 'LICENSE', 'README.md', 'package.json'].map((name) => `package/${name}`);
    expect(files.filter((file) => !/^package\/(dist|cjs|bin)\//.test(file)).sort()).toEqual(texts);
    const tools = join(ROOT, 'scripts/node_modules/.bin');
    await run(ROOT, [join(tools, 'publint'), 'run', tarball, '--strict']);
    await run(ROOT, [join(tools, 'attw'), tarball, '--no-definitely-typed']);
  },
);

test('the resilient client works with nothing else installed', async () => {
  const { name, version } = manifestOf('packages/resilient-client');
  const folder = await install(tarballOf({ name, version }));
  expect(readdirSync(join(folder, 'node_modules/@keelq'))).toEqual(['resilient-client']);
  const program = `
    import { createResilientClient } from '${name}';
    const redis = await createResilientClient({ url: process.env.REDIS_URL }).connect();
    await redis.set('greeting', 'hello');
    const cut = await redis.duplicate().connect();
    await cut.sendCommand(['CLIENT', 'KILL', 'TYPE', 'normal']);
    console.log(await redis.get('greeting'));
    await Promise.all([redis.close(), cut.close()]);`;
  const server = await withRedis(folder);
  expect(await server.run('node', '--input-type=module', '--eval', program)).toBe('hello\n');
});

describe.for([
  {
    route: 'the tarballs',
    packages: TARBALLS,
    adapt: (code) => code,
    version: manifestOf('apps/monitor').version,
  },
  // This installs the last commit, not the work tree.
  { route: 'git', packages: [`git+file://${ROOT}`], adapt: withRootNames, version: manifestOf('.').version },
])('installed from $route', ({ packages, adapt, version }) => {
  // These need optional peers, and everything else must work without them.
  const specifiers = ENTRY_POINTS.map(({ specifier }) => specifier).filter(
    (name) => !/opentelemetry|nestjs/.test(name),
  );
  let folder;

  beforeAll(async () => {
    folder = await install(...packages, 'typescript@5', '@types/node@20', 'zod@4');
    addApp(folder, adapt);
    const imports = specifiers.map((specifier, index) => `export * as entry${index} from '${specifier}';`);
    writeFileSync(join(folder, 'entry-points.mts'), adapt(imports.join('\n')));
    await run(folder, [KEELQ, 'init']);
    await run(folder, ['node_modules/.bin/tsc', '--noCheck']);
  });

  test('keelq knows its version', async () => {
    expect(await run(folder, [KEELQ, '--version'])).toBe(`${version}\n`);
  });

  test('the config that init writes works off a command, and the dashboard loads', async () => {
    const server = await withRedis(folder);
    await server.run(KEELQ, 'dispatch', 'greet', '{"name":"Ada"}');
    const monitor = server.start(KEELQ, 'monitor', '--ui', '--port', '0');
    const [, link] = await monitor.waitForOutput(/"link":"([^"]+)"/, { timeoutMs: 60_000 });
    await expectDashboard(link, monitor.pid);
    await server.finish(monitor, 'Hello, Ada');
    expect(monitor.stdout + monitor.stderr).not.toContain('HEARTBEAT');
  });

  test.for(['--concurrency=1', '--processes=2', '--isolate'])(
    'a CommonJS producer dispatches, and keelq monitor %s runs it from a TypeScript config',
    async (flag) => {
      expect(readFileSync(join(folder, 'built/producer.js'), 'utf8')).toContain('require(');
      const server = await withRedis(folder);
      await server.run('node', 'built/producer.js');
      await server.finish(server.start(KEELQ, 'monitor', '--config', 'app.config.ts', flag), INVITED);
    },
  );

  test("the README's example runs, and stops cleanly on SIGTERM", async () => {
    const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
    writeFileSync(join(folder, 'readme.mjs'), (await transform(adapt(example), { loader: 'ts' })).code);
    const server = await withRedis(folder);
    await server.finish(server.start('readme.mjs'), 'Mailing ada@example.com');
  });

  test('the SQLite repository loads its binary', async () => {
    expect(await run(folder, ['node', 'built/park.js'])).toBe('first\n');
  });

  test('the CommonJS copies need no ES module', async () => {
    const program = specifiers.map((name) => `require('${name}');`).join('\n');
    await run(folder, ['node', '--no-experimental-require-module', '--input-type=commonjs', '--eval', adapt(program)]);
  });

  test('the NestJS module is there', async () => {
    const program = adapt("console.log(require.resolve('@keelq/nestjs/testing'))");
    expect(await run(folder, ['node', '--input-type=commonjs', '--eval', program])).toMatch(/nestjs.*testing\.js/);
  });

  test('require and import give the same modules', async () => {
    const checks = specifiers.map(
      (name) => `import('${name}').then((m) => assert.deepEqual({ ...require('${name}') }, { ...m }));`,
    );
    await run(folder, ['node', '--input-type=commonjs', '--eval', adapt(checks.join('\n'))]);
  });

  test.for(['--experimental-require-module', '--no-experimental-require-module'])(
    'the entry points share their classes, and a stack trace names the function (%s)',
    async (flag) => {
      const program = `
        const { KeelqError } = require('@keelq/core');
        const { misuse } = require('@keelq/core/storage');
        const { createTestBus } = require('@keelq/core/testing');
        assert(misuse('') instanceof KeelqError);
        const isNamed = (error) => error instanceof KeelqError && error.stack.includes('at createTestBus');
        assert.throws(() => createTestBus({ misspelt: true }), isNamed);`;
      await run(folder, ['node', flag, '--input-type=commonjs', '--eval', adapt(program)]);
    },
  );

  test.for([
    ['5', 'node_modules/.bin/tsc'],
    ['7', TSC],
  ])('a strict project type-checks with TypeScript %s', async ([, tsc]) => {
    await run(folder, [tsc, '--noEmit']);
  });

  test.for([
    { format: 'cjs', extension: '.cjs', banner: '' },
    { format: 'esm', extension: '.mjs', banner: REQUIRE },
  ])('a producer and a worker run as $format bundles', async ({ format, extension, banner }) => {
    const outdir = tempDir();
    await build({
      entryPoints: [join(folder, 'producer.ts'), join(folder, 'worker.ts')],
      bundle: true,
      platform: 'node',
      format,
      outdir,
      outExtension: { '.js': extension },
      banner: { js: banner },
    });
    const server = await withRedis(outdir);
    await server.run('node', `producer${extension}`);
    await server.finish(server.start(`worker${extension}`), INVITED);
  });
});
