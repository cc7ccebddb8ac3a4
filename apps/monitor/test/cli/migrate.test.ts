import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRedis, until } from '@keelq/testkit';
import { Queue } from 'bullmq';
import { snapshot } from '../../../../packages/migrator/test/backlog.js';
import { load } from '../../../../packages/redis-repo/test/format/dump.js';
import { APP, redis, SLOW, test } from './harness.js';

const PHP_NOTE = 'O:8:"App\\Note":1:{s:4:"text";s:2:"hi";}';

test('two monitors migrate at once, one is killed, and old keys keep coming: each runs once', async ({
  scene,
  expect,
}) => {
  const ids = [];
  async function produce(count) {
    const fresh = Array.from({ length: count }, (_, n) => `old-${ids.length + n}`);
    ids.push(...fresh);
    await redis.call('MSET', ...fresh.flatMap((id) => [`${scene.prefix}:pending:${id}`, PHP_NOTE]));
  }
  await produce(10_000);
  const runsFile = join(scene.folder, 'runs');
  const start = (ROLE, ...args) =>
    scene.start(['monitor', '--config', 'migrating.config.ts', ...args], {
      cwd: APP,
      env: { ROLE, MARKS: scene.folder, RUNS_FILE: runsFile },
    });
  // The victim works another queue, since what it ran without recording would rightly run again.
  const [victim, survivor] = [start('victim', '--queue', 'mail'), start('survivor')];
  await until(async () => (await produce(1)) ?? survivor.stdout.includes('"event":"migrated"'), SLOW);
  await produce(100);
  expect((await victim.exited).signal).toBe('SIGKILL');

  await until(async () => (await redis.call('KEYS', `${scene.prefix}:pending:*`)).length === 0, SLOW);
  await until(async () => (await redis.call('HLEN', `${scene.prefix}:pending`)) === 0, SLOW);
  expect((await survivor.kill()).code).toBe(0);
  expect(readFileSync(runsFile, 'utf8').trimEnd().split('\n').sort().join()).toBe(ids.sort().join());
});

test('old keys stay under --no-migrate and --dry-run, doctor finds them, and migrate reports', async ({
  scene,
  expect,
}) => {
  const key = (rest) => `${scene.prefix}:${rest}`;
  await redis.call(
    'MSET',
    key('pending:a'),
    '{"name":"mail","payload":{"to":"ada@example.com"}}',
    key('pending:b'),
    'gibberish',
  );
  await redis.call('LPUSH', key('failed:list'), 'x');
  const monitor = await scene.monitor(['--no-migrate']);
  const { checks } = await scene.json(['doctor']);
  expect(checks.find(({ check }) => check === 'old keys')).toMatchObject({
    status: 'warn',
    detail: expect.stringMatching(/^2 commands/),
  });
  const dry = await scene.run(['migrate', '--dry-run', '--json']);
  expect(JSON.parse(dry.stdout)).toMatchObject({ moved: 1, skipped: 1, unreadable: 1, dryRun: true });
  await monitor.kill();
  expect(await redis.call('EXISTS', key('pending:a'), key('pending:b'))).toBe(2);

  const real = await scene.run(['migrate'], { cwd: APP });
  expect(real).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^1 moved, 1 skipped, 1 unreadable\n {2}1 to queue "mail"/),
  });
  expect(await scene.inspector.find('mail', 'a')).toMatchObject({ state: 'ready' });
  expect((await scene.run(['doctor'])).stdout).toMatch(/^warn +unreadable +1 old value could not be read/m);
});

test('migrate --from bullmq moves a real queue', async ({ scene, expect }) => {
  const source = new Queue('emails', { connection: { host: '127.0.0.1', port: redis.port }, prefix: 'jobs' });
  await source.add('welcome', { to: 'ada' });
  await source.close();
  const args = ['migrate', '--from', 'bullmq', '--source', 'emails', '--bullmq-prefix', 'jobs', '--queue', 'mail'];
  expect((await scene.run([...args, '--dry-run'], { cwd: APP })).stdout).toMatch(
    /Would not run: 1 without a handler.*\n {2}1 such as 1: Queue "mail" has no handler for "welcome"/,
  );
  expect(await scene.json(args)).toMatchObject({ moved: 1 });
  expect([...(await scene.repository.getPendingCommands()).values()]).toMatchObject([
    { name: 'welcome', payload: { to: 'ada' }, queue: 'mail' },
  ]);
});

test('migrate --dry-run changes nothing in queues of format 1', async ({ expect, openScene }) => {
  const { server, prefix, json } = await openScene({});
  const fixture = new URL('../../../../packages/redis-repo/test/format/version-1.json', import.meta.url);
  await load(server, JSON.parse(readFileSync(fixture, 'utf8').replaceAll('"command:', `"${prefix}:`)));
  await server.call('MSET', `${prefix}:pending:free`, PHP_NOTE, `${prefix}:pending:ready`, PHP_NOTE);
  const source = new Queue('emails', { connection: { host: '127.0.0.1', port: server.port } });
  await source.add('welcome', { to: 'ada' });
  await source.close();
  const before = await snapshot(server);

  expect(await json(['migrate', '--dry-run'])).toMatchObject({ moved: 1, skippedBecause: { conflict: 1 } });
  const fromBullMQ = ['migrate', '--dry-run', '--from', 'bullmq', '--source', 'emails', '--queue', 'mail'];
  expect(await json(fromBullMQ)).toMatchObject({ queues: { mail: 1 } });
  expect(await snapshot(server)).toEqual(before);
});

test('doctor fails an evicting server and a wrong password, with the fix', async ({ expect, openScene }) => {
  const args = ['--maxmemory', '100mb', '--maxmemory-policy', 'allkeys-lru'];
  const scene = await openScene({ args, password: 'right-secret', appendOnly: 'everysec' });
  const evicting = await scene.run(['doctor']);
  expect(evicting.code).toBe(1);
  expect(evicting.stdout).toMatch(/^fail +eviction +allkeys-lru .*\n +Fix: Set maxmemory-policy/m);
  expect(evicting.stdout).toMatch(/^ok +persistence/m);
  const refused = await scene.run(['doctor', '--url', scene.server.url.replace('right', 'wrong')]);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringMatching(/^fail +connection .*WRONGPASS.*\n +Fix: /) });
  expect(evicting.stdout + refused.stdout).not.toContain('secret');
});

test('doctor names the flag that trusts a private certificate, and passes with it', async ({
  scene,
  expect,
  onTestFinished,
}) => {
  const server = await startRedis({ tls: true });
  onTestFinished(() => server.close());
  const file = join(scene.folder, 'ca.pem');
  writeFileSync(file, server.clientOptions.socket.ca);
  const doctor = (...flags) => scene.run(['doctor', '--url', server.url, ...flags]);
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringMatching(/Fix: .*--tls-ca/) });
  expect((await doctor('--tls-ca', file, '--tls-servername', 'other.test')).code).toBe(1);
  for (const flags of [['--tls-ca', file], ['--tls-insecure']]) {
    expect(await doctor(...flags)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ok +old keys/m) });
  }
});
