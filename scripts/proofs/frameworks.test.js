// The tarballs in projects that other tools make or run, with none of those tools' settings changed.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '@keelq/testkit';
import { describe, test } from 'vitest';
import { run } from '../run.js';
import { ENTRY_POINTS, ROOT } from '../workspaces.js';
import { INSTALL, install, TARBALLS, tarballsOf, withRedis } from './project.js';

const FILES = join(ROOT, 'scripts/proofs/frameworks');
const NEST_APP = join(ROOT, 'examples/src/nest-app');
const ON_REDIS = ['core', 'resilient-client', 'redis-repo'];

describe.concurrent('the tarballs', () => {
  test('load in Jest, beside the oldest queues and clients', async ({ onTestFinished }) => {
    const folder = await install(
      ...TARBALLS,
      '@opentelemetry/api',
      'jest@30',
      'bullmq@4',
      'bull@4',
      'redis@4',
      'ioredis@4',
    );
    const specifiers = ENTRY_POINTS.map(({ specifier }) => specifier).filter((name) => !name.includes('nestjs'));
    writeFileSync(join(folder, 'entry-points.json'), JSON.stringify(specifiers));
    cpSync(join(FILES, 'bus.cjs'), join(folder, 'bus.test.js'));
    await (await withRedis(folder, onTestFinished)).run('npx', 'jest');
  });

  test.for(['bullmq@5 redis@5 ioredis@5 @nestjs/common@10 @nestjs/core@10', 'bullmq@6 redis@6 ioredis@6 bull@3'])(
    'resolve beside %s',
    (others) => install('--package-lock-only', ...TARBALLS, ...others.split(' ')),
  );

  test.for([
    // Nest 11 makes a CommonJS project with Jest, whose imports have no extension.
    { major: 11, flags: [], adapt: (code) => code.replaceAll(".js';", "';") },
    { major: 12, flags: ['--no-observe', '--skip-skills'], adapt: (code) => code },
  ])('run the example in a new project of Nest $major', async ({ major, flags, adapt }, { expect, onTestFinished }) => {
    const parent = tempDir();
    const create = ['new', 'app', '--skip-git', '--skip-install', '--package-manager', 'npm', ...flags];
    await run(parent, ['npx', '--yes', '--prefer-offline', `@nestjs/cli@${major}`, ...create]);
    const folder = join(parent, 'app');
    await run(folder, [...INSTALL, 'zod', ...tarballsOf(...ON_REDIS, 'nestjs')]);
    const add = (file, name) => writeFileSync(join(folder, 'src', name), adapt(readFileSync(file, 'utf8')));
    for (const name of readdirSync(NEST_APP)) add(join(NEST_APP, name), name);
    add(join(FILES, 'nest-spec.ts'), 'signup.spec.ts');
    await run(folder, ['npm', 'test', '--', 'signup']);
    await run(folder, ['npm', 'run', 'build']);

    const server = await withRedis(folder, onTestFinished, { PORT: '0' });
    const app = server.start('dist/main.js');
    const [, url] = await app.waitForOutput(/Listening on (\S+)/, { timeoutMs: 60_000 });
    const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
    const signUp = async (email) =>
      (await fetch(`${url}/signups`, { ...request, body: JSON.stringify({ email }) })).status;
    expect([await signUp('ada@example.com'), await signUp('ada')]).toEqual([201, 400]);
    // After its hooks have run, Nest ends the process by the signal that it got.
    await server.finish(app, 'Recorded 1', { code: null, signal: 'SIGTERM' });
  });

  test('pass next build with no REDIS_URL, and the built route dispatches', async ({ expect, onTestFinished }) => {
    const folder = await install('next@16', 'react@19', 'react-dom@19', ...tarballsOf(...ON_REDIS));
    cpSync(join(FILES, 'next-route.js'), join(folder, 'app/greet/route.js'));
    const quiet = { NEXT_TELEMETRY_DISABLED: '1' };
    await run(folder, ['npx', 'next', 'build'], quiet);
    const server = await withRedis(folder, onTestFinished, quiet);
    const next = server.start('node_modules/.bin/next', 'start', '--hostname', '127.0.0.1', '--port', '0');
    const [url] = await next.waitForOutput(/http:\/\/127\.0\.0\.1:\d+/, { timeoutMs: 60_000 });
    expect(await (await fetch(`${url}/greet`, { method: 'POST' })).json()).toMatchObject({ route: 'queue' });
  });
});
