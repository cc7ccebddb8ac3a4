import { createCommandBus, defineCommand, defineSchedule, handle, startWorker } from '@keelq/core';
import { until } from '@keelq/testkit';
import { createProject, logged, SLOW, test } from './harness.js';

test('status and schedules show queues, workers, rates and names with no handler', async ({ scene, expect }) => {
  const Tidy = defineCommand('tidy');
  const bus = createCommandBus({ repository: scene.repository, handlers: [handle(Tidy, () => {})] });
  const schedule = defineSchedule('new-year', Tidy(), { cron: '0 0 1 1 *' });
  await scene.add('tidy', 'done');
  await scene.add('stranger', 'unknown');
  await scene.addFailed('mail', 'lost', 'broken', 'mail');
  await scene.bus.dispatch({ name: 'mail', payload: 1, queue: 'mail' });
  const worker = await startWorker(bus, { schedules: [schedule], id: 'the-worker' });
  await until(async () => (await scene.inspector.history('default')).length > 0);

  const { queues } = await scene.json(['status']);
  expect(queues).toMatchObject([
    { queue: 'default', unhandled: ['stranger'], workers: [{ id: 'the-worker' }] },
    { queue: 'mail', counts: { ready: 1, failed: 1 }, oldestReadyMs: expect.any(Number), rates: { succeeded: 0 } },
  ]);
  expect(queues[0].rates.succeeded).toBeGreaterThanOrEqual(1 / 70);
  expect(queues[0].rates.succeeded).toBeLessThanOrEqual(1 / 60);
  const { stdout } = await scene.run(['status']);
  expect(stdout).toMatch(/^mail +1 +0 +0 +0 +0 +1 +0 /m);
  expect(stdout).toContain('Queue "default" has commands with no handler: stranger');
  expect(stdout).toContain('Queue "mail" has 1 ready command and no worker');
  const nextYear = new Date().getUTCFullYear() + 1;
  expect((await scene.run(['schedules'])).stdout).toMatch(
    new RegExp(`new-year +tidy +default .* ${nextYear}-01-01T00:00:00`),
  );
  await worker.stop();
});

test('status --watch follows changes, rides out an outage and ends with status 0', async ({ expect, openScene }) => {
  const scene = await openScene({});
  const watcher = scene.start(['status', '--watch', '--json']);
  await watcher.waitForOutput('"ready":0', SLOW);
  await scene.add('note', 'one');
  await watcher.waitForOutput('"ready":1');
  await scene.server.stop();
  await watcher.waitForOutput('"error":"Redis is unavailable');
  expect((await watcher.kill('SIGINT')).code).toBe(0);
});

test('status counts the commands that are parked in the fallback', async ({ scene, expect }) => {
  const cwd = createProject({
    'keelq.config.mjs': `import { createMemoryRepository } from '@keelq/core';
      const database = createMemoryRepository();
      for (const id of ['a', 'b']) await database.store(id, { name: 'note', payload: 1, parking: '{}' });
      await database.store('own', { name: 'note', payload: 1 });
      export default { fallback: [database, 'inline'] };`,
  });
  expect((await scene.run(['status'], { cwd })).stdout).toContain('2 commands are parked');
});

test('list pages through every state and queue, each command once', async ({ scene, expect }) => {
  for (const id of ['a', 'b', 'c']) await scene.add('note', id);
  await scene.add('other', 'skipped');
  await scene.add('note', 'd', null, { delayMs: 600_000 });
  await scene.addFailed('note', 'e');
  await scene.addFailed('note', 'f', 'broken', 'mail');
  const pages = [];
  let cursor: string | undefined;
  do {
    const page = await scene.json(['list', '--name', 'note', '--limit', '2', ...(cursor ? ['--cursor', cursor] : [])]);
    pages.push(page.commands.map(({ id }) => id).join(''));
    cursor = page.cursor;
  } while (cursor);
  expect(pages).toEqual(['ab', 'cd', 'ef']);
  expect((await scene.json(['list', '--state', 'Failed', '--queue', 'mail'])).commands).toMatchObject([{ id: 'f' }]);
});

test('show gives the payload and the stack, and no control character reaches the terminal', async ({
  scene,
  expect,
}) => {
  const id = 'id\u001b[2J\u009b';
  await scene.add('note', id, { text: '\u001b]0;x\u0007\u202e', big: 2n ** 64n, tags: new Set(['a']) });
  await scene.repository.markAsFailed(id, new Error('first\r\u001b[31msecond'));
  const [shown, listed, json] = await Promise.all(
    [['show', id], ['list'], ['show', id, '--json']].map((args) => scene.run(args)),
  );
  for (const { stdout } of [shown, listed, json]) expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(shown.stdout).toMatch(/State +failed[\s\S]*18446744073709551616n[\s\S]*Stack[\s\S]*look\.test\.ts/);
  expect(listed.stdout).toContain('id\\u001b[2J\\u009b');
  expect(JSON.parse(json.stdout)).toMatchObject({ id, payload: { big: '18446744073709551616', tags: ['a'] } });
  expect(await scene.run(['show', 'absent'])).toMatchObject({ code: 1, stdout: '' });
});

test('ui takes its token from KEELQ_TOKEN, and does not log it', async ({ scene, expect }) => {
  const token = 'a-long-token-of-the-operator';
  const ui = scene.start(['ui', '--port', '0'], { env: { KEELQ_TOKEN: token } });
  const { url } = await logged(ui, { event: 'listening' });
  expect((await fetch(`${url}/api/queues`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
  expect((await ui.kill()).code).toBe(0);
  expect(ui.stdout).not.toContain(token);
});
