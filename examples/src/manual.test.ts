import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startNode, startPostgres, startRedis, tempDir } from '@keelq/testkit';
import { test } from 'vitest';

const here = import.meta.dirname;
const read = (path) => readFileSync(join(here, path), 'utf8');
const built = (file) => join(here, '../dist', file.replace(/ts$/, 'js'));
const filesOf = (folder) => readdirSync(join(here, folder)).map((name) => `${folder}/${name}`);
const CLEAN_EXIT = { code: 0, signal: null };

/** A guide shows the file with its name, apart from these. */
const SHOWN_ELSEWHERE = { 'guides/debounce.ts': 'deduplication' };
/** These leave a worker running, so they are sent SIGTERM once they have printed. Only the first traps it. */
const SERVICES = { 'guides/deploying.ts': CLEAN_EXIT, 'guides/transactions.ts': { code: null, signal: 'SIGTERM' } };
const programs = [...filesOf('guides'), ...filesOf('features')].filter((file) => read(file).includes('// => '));

/** Starts the servers that the source names, for this test alone. */
async function serversFor(source, onTestFinished) {
  const env = { NO_COLOR: '1' };
  for (const [name, start] of Object.entries({ REDIS_URL: startRedis, DATABASE_URL: startPostgres })) {
    if (!source.includes(name)) continue;
    const server = await start();
    onTestFinished(() => server.close());
    env[name] = server.url;
  }
  return env;
}

test.for(filesOf('guides'))('the manual shows %s', (file, { expect }) => {
  const page = SHOWN_ELSEWHERE[file] ?? /\/([^.]+)/.exec(file)[1];
  expect(read(`../../docs/guides/${page}.md`)).toContain(read(file));
});

test('the README and the first page show their programs', ({ expect }) => {
  expect(read('../../README.md')).toContain(read('guides/deploying.ts'));
  for (const file of filesOf('first-app')) expect(read('../../docs/getting-started.md')).toContain(read(file));
});

test.concurrent.for(programs)('%s prints what its comments say', async (file, { expect, onTestFinished }) => {
  const source = read(file);
  const lines = source.match(/(?<=\/\/ => ).*/g);
  const child = startNode(built(file), { cwd: tempDir(), env: await serversFor(source, onTestFinished) });
  onTestFinished(() => child.kill('SIGKILL'));
  if (SERVICES[file]) await child.waitForOutput(lines.at(-1), { timeoutMs: 60_000 });
  expect(await (SERVICES[file] ? child.kill() : child.exited), child.stderr).toEqual(SERVICES[file] ?? CLEAN_EXIT);
  expect(child.stdout.trimEnd().split('\n')).toEqual(lines);
  expect(child.stderr).toBe('');
});

test.concurrent('the route answers each kind of request, and its process ends', async ({ expect, onTestFinished }) => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const program = `
    const { POST } = await import('${pathToFileURL(built('guides/serverless.ts'))}');
    for (const to of ['ada@example.com', 'nobody']) console.log((await POST(Response.json({ to }))).status);`;
  const cwd = tempDir();
  writeFileSync(join(cwd, 'call.mjs'), program);
  async function statuses() {
    const child = startNode(join(cwd, 'call.mjs'), { env: { NO_COLOR: '1', REDIS_URL: redis.url } });
    expect(await child.exited, child.stderr).toEqual(CLEAN_EXIT);
    return child.stdout;
  }
  expect(await statuses()).toBe('202\n400\n');
  expect(await redis.call('HLEN', 'command:pending')).toBe(1);
  await redis.stop();
  expect(await statuses()).toBe('503\n400\n');
});

test.concurrent('the first app fails once and then mails', async ({ expect, onTestFinished }) => {
  const env = await serversFor('REDIS_URL', onTestFinished);
  expect(await startNode(built('first-app/send.ts'), { env }).exited).toEqual(CLEAN_EXIT);
  const keelq = join(here, '../../apps/monitor/bin/keelq.js');
  const monitor = startNode(keelq, { args: ['monitor', '--config', built('first-app/keelq.config.ts')], env });
  onTestFinished(() => monitor.kill('SIGKILL'));
  await monitor.waitForOutput('Mailed ada@example.com', { timeoutMs: 60_000 });
  expect(await monitor.kill()).toEqual(CLEAN_EXIT);
  expect(monitor.stdout).toContain('The mail server is busy');
});
