// What only an installed copy can show: that the CLI finds its compiler, that npx's signal reaches it, and that it gets
// on with a managed server.
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { certificateFor, startNode, startRedis, until } from '@keelq/testkit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { imitate, infoWith, refuse, shardsBehindOneAddress } from '../../packages/redis-repo/test/managed/imitation.ts';
import { SHELL_ENV } from '../run.js';
import { install, TARBALLS } from './project.js';

const KEELQ = 'node_modules/.bin/keelq';
const PATIENTLY = { timeoutMs: 60_000 };
const CONFIG = `import { defineCommand, handle } from '@keelq/core';
  export default { handlers: [handle(defineCommand('slow'), async () => {
    console.log('began');
    await new Promise((resolve) => setTimeout(resolve, 1000));
    console.log('finished');
  })] };`;

let folder;
beforeAll(async () => {
  folder = await install(...TARBALLS);
  writeFileSync(join(folder, 'keelq.config.mjs'), CONFIG);
});

async function keelq(cwd, ...args) {
  const child = startNode(join(folder, KEELQ), { cwd, args, env: SHELL_ENV });
  return { code: (await child.exited).code, output: child.stdout + child.stderr };
}

async function service(swap, certificate) {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const { port, close } = await imitate(redis, swap, certificate);
  onTestFinished(close);
  return { redis, url: `${certificate ? 'rediss' : 'redis'}://127.0.0.1:${port}` };
}

test.for([
  [
    'legacy',
    { experimentalDecorators: true, emitDecoratorMetadata: true },
    `let type = '';
    Object.assign(Reflect, { metadata: (_, given) => () => { type = given.name; } });
    const Column = (): PropertyDecorator => () => {};
    class User { @Column() born!: Date }
    export const answer = <b>{type}</b>;`,
    'b:Date',
  ],
  [
    'standard',
    {},
    `const wrap = (_: unknown, { name }: ClassMethodDecoratorContext) => () => String(name);
    class Service { @wrap run() { return 'skipped'; } }
    export const answer = <b>{new Service().run()}</b>;`,
    'b:run',
  ],
])('a config loads with %s decorators, TSX and paths', async ([kind, options, source, answer]) => {
  const cwd = join(folder, kind);
  const compilerOptions = {
    target: 'es2022',
    jsx: 'react',
    jsxFactory: 'h',
    paths: { '~/*': ['./src/*'] },
    ...options,
  };
  const files = {
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'src/app.tsx': `const h = (tag: string, _: unknown, text: string) => tag + ':' + text;\n${source}`,
    'keelq.config.ts': "import { answer } from '~/app';\nconsole.error(answer);\nexport default { handlers: [] };",
  };
  mkdirSync(join(cwd, 'src'), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const { url } = await service();
  expect(await keelq(cwd, 'status', '--url', url)).toEqual({ code: 0, output: expect.stringContaining(answer) });
});

test('a monitor finishes its command and stops when npx alone gets SIGTERM', async () => {
  const { redis, url } = await service();
  await keelq(folder, 'dispatch', 'slow', '{}', '--url', url);
  const npx = spawn('npx', ['--offline', '--no', '--', 'keelq', 'monitor', '--url', url], {
    cwd: folder,
    env: { ...process.env, ...SHELL_ENV },
    detached: true,
  });
  let output = '';
  let ended = false;
  npx.stdout.on('data', (text) => (output += text));
  // The monitor shares the pipes, so they close only when it has ended too.
  npx.on('close', () => (ended = true));
  onTestFinished(() => void (ended || process.kill(-npx.pid, 'SIGKILL')));
  await until(() => output.includes('began'), PATIENTLY);
  npx.kill('SIGTERM');
  await until(() => ended, PATIENTLY);
  expect(output).toMatch(/"stopping".*finished/s);
  expect(await redis.call('EXISTS', 'command:pending', 'command:failed')).toBe(0);
});

test('a service with hidden shards, RESP2 alone and a private certificate works once that is trusted', async () => {
  const certificate = certificateFor('private.test');
  const swap = (args) => (args[0] === 'HELLO' ? refuse('NOPROTO unsupported protocol') : shardsBehindOneAddress(args));
  const { redis, url } = await service(swap, certificate);
  const untrusted = await keelq(folder, 'dispatch', 'slow', '{}', '--url', url);
  expect(untrusted).toEqual({ code: 1, output: expect.stringContaining('--tls-ca') });

  writeFileSync(join(folder, 'ca.pem'), certificate.cert);
  const flags = ['--url', url, '--tls-ca', 'ca.pem', '--tls-servername', 'private.test'];
  expect(await keelq(folder, 'doctor', ...flags)).toMatchObject({ code: 0 });
  expect(await keelq(folder, 'dispatch', 'slow', '{}', ...flags)).toMatchObject({ code: 0 });
  expect(await redis.call('HLEN', 'command:{default}:pending')).toBe(1);
  const monitor = startNode(join(folder, KEELQ), { cwd: folder, args: ['monitor', ...flags], env: SHELL_ENV });
  onTestFinished(() => monitor.kill('SIGKILL'));
  await monitor.waitForOutput('finished', PATIENTLY);
  expect(await monitor.kill()).toEqual({ code: 0, signal: null });
  expect(await redis.call('HLEN', 'command:{default}:pending')).toBe(0);
});

test.for([
  [{ maxmemory_policy: 'optimistic-volatile', maxmemory: '268435456' }, /optimistic-volatile/],
  [{ redis_version: '6.0.14' }, /6\.2 or later/],
])('a service with %j is refused, and doctor agrees', async ([fields, cause]) => {
  const { redis, url } = await service(infoWith(fields));
  const refused = { code: 1, output: expect.stringMatching(cause) };
  expect(await keelq(folder, 'dispatch', 'slow', '{}', '--url', url)).toEqual(refused);
  expect(await keelq(folder, 'doctor', '--url', url)).toEqual(refused);
  expect(await redis.call('EXISTS', 'command:pending')).toBe(0);
});
