import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProxy, startRedis } from '@keelq/testkit';
import { afterAll } from 'vitest';
import { createProgram } from '../../src/cli/program.js';
import { APP, createProject, logged, redis, SLOW, test } from './harness.js';

const guarded = await startRedis({ password: 'right-secret' });
const refusing = await startProxy(redis);
refusing.refuse();
afterAll(() => Promise.all([guarded.close(), refusing.close()]));

const broken = (text) => ({ cwd: createProject({ 'keelq.config.ts': text }) });
const REFUSALS = {
  'no config': [[], {}, /No config file in .*keelq init/],
  'a missing --config': [['--config', 'other.ts'], {}, /other\.ts does not exist/],
  'a syntax error': [
    [],
    broken('export default {\n  handlers: [,\n'),
    /Cannot load keelq\.config\.ts: Expression expected at .*keelq\.config\.ts:2:16\n/,
  ],
  'a config that throws': [[], broken('\nthrow new Error("no\\nway");'), /no way \(keelq\.config\.ts:2\)/],
  'an unknown key': [[], broken('export default { concurency: 3 };'), /no option "concurency"/],
  'no default export': [[], broken('export const handlers = [];'), /default export/],
  'no handlers': [[], broken('export default {};'), /has no handlers/],
  'a bad value, found by a child': [['--processes', '1'], { cwd: APP, config: { leaseMs: 'long' } }, /leaseMs must be/],
  'no URL': [[], { cwd: APP, env: { REDIS_URL: undefined } }, /No Redis server is named/],
  'a bad URL': [['--url', 'http://:wrong-secret@127.0.0.1'], { cwd: APP }, /URL is not valid/],
  'a wrong password': [['--url', guarded.url.replace('right', 'wrong')], { cwd: APP }, /WRONGPASS/],
  'an unreachable server': [['--url', refusing.url], { cwd: APP }, /unavailable.*ECONNREFUSED/],
  'a port in use': [['--port', String(redis.port)], { cwd: APP }, /port is already in use/],
};

for (const [fault, [args, options, message]] of Object.entries(REFUSALS)) {
  test(`monitor says one line for ${fault}`, async ({ scene, expect }) => {
    const { code, stdout, stderr } = await scene.run(['monitor', ...args], options);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/^keelq: .*\n$/);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain('secret');
  });
}

test('a signal ends a monitor whose config never finishes loading', async ({ scene, expect }) => {
  const monitor = scene.start(
    ['monitor'],
    broken('console.log("loading"); await new Promise(() => setInterval(() => {}, 1000));'),
  );
  await monitor.waitForOutput('loading', SLOW);
  expect(await monitor.kill()).toEqual({ code: 0, signal: null });
});

test('a misspelt flag has status 2, and its password is not echoed', async ({ scene, expect }) => {
  const { code, stderr } = await scene.run(['status', `--ulr=${guarded.url}`]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^keelq: unknown option '--ulr=redis:\/\/:\*\*\*@.*\n$/);
});

test("every verb's help has an example, and the manual has every flag", ({ expect }) => {
  const manual = readFileSync(new URL('../../../../docs/reference/cli.md', import.meta.url), 'utf8');
  const program = createProgram('0.0.0');
  for (const command of program.commands) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toContain(`Examples:\n  keelq ${command.name()}`);
    expect(help).toContain('--json');
    for (const { long } of [...program.options, ...command.options]) expect(manual).toContain(long);
  }
});

test('init writes a config that works, and never overwrites one', async ({ scene, expect }) => {
  const cwd = createProject();
  expect(await scene.json(['init'], { cwd })).toEqual({ file: 'keelq.config.ts' });
  const written = readFileSync(join(cwd, 'keelq.config.ts'), 'utf8');
  await scene.add('greet', 'first', { name: 'Ada' });
  expect(await scene.run(['handle'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Hello, Ada'),
  });
  expect(await scene.run(['init', '--queue', 'other'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already exists'),
  });
  expect(readFileSync(join(cwd, 'keelq.config.ts'), 'utf8')).toBe(written);
});

test('a JavaScript config can give a client and import TypeScript through path aliases', async ({ scene, expect }) => {
  const cwd = createProject({
    'tsconfig.json': JSON.stringify({ compilerOptions: { paths: { '@app/*': ['./src/*'] } } }),
    'src/jobs.ts': `import { defineCommand, handle } from '@keelq/core';
      enum Name { Ping = 'ping' }
      export const ping = handle(defineCommand<null>(Name.Ping), () => {});`,
    'keelq.config.mjs': `import { createClient } from 'redis';
      import { ping } from '@app/jobs';
      setInterval(() => {}, 1000);
      const onEvent = ({ type, id }) => console.log('heard', type, id);
      export default { handlers: [ping], onEvent, client: createClient({ url: '${redis.url}' }) };`,
  });
  await scene.add('ping', 'one');
  const monitor = await scene.monitor([], { cwd, env: { REDIS_URL: refusing.url } });
  await logged(monitor, { id: 'one', outcome: 'succeeded' });
  await monitor.waitForOutput('heard succeeded one');
  const { queues } = await scene.json(['status'], { cwd, env: { REDIS_URL: refusing.url } });
  expect(queues[0].workers).toMatchObject([{ pid: monitor.pid }]);
  expect((await monitor.kill()).code).toBe(0);
});
