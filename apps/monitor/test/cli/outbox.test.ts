import { createCommandBus } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { startPostgres } from '@keelq/testkit';
import pg from 'pg';
import { createProject, logged, test } from './harness.js';

test("an outbox's rows are counted by status, doctor and the metrics, and relayed by the monitor alone", async ({
  scene,
  expect,
  onTestFinished,
}) => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const outbox = createPostgresRepository({ url: postgres.url, relay: false });
  await outbox.setUp();
  const transaction = new pg.Client(postgres.url);
  await transaction.connect();
  await transaction.query('BEGIN');
  const bus = createCommandBus({ repository: scene.repository, outbox });
  for (const id of ['a', 'b']) await bus.dispatch({ name: 'note', payload: 1 }, { id, transaction });
  await transaction.query('COMMIT');
  await Promise.all([transaction.end(), outbox.close()]);
  const cwd = createProject({
    'keelq.config.mjs': `import { defineCommand, handle } from '@keelq/core';
      import { createPostgresRepository } from '@keelq/postgres-repo';
      const outbox = createPostgresRepository({ url: '${postgres.url}' });
      export default { outbox, handlers: [handle(defineCommand('note'), () => {})] };`,
  });

  const ui = scene.start(['ui', '--port', '0'], { cwd });
  const [{ databases }, { checks }, { url }] = await Promise.all([
    scene.json(['status'], { cwd }),
    scene.json(['doctor'], { cwd }),
    logged(ui, { event: 'listening' }),
  ]);
  expect(databases).toEqual([{ database: 'outbox', count: 2, oldestMs: expect.any(Number), setAside: 0 }]);
  expect(checks.find(({ check }) => check === 'outbox').detail).toMatch(
    /^2 commands are in the outbox.*the oldest for/,
  );
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  expect(await metrics()).toContain('keelq_database_commands{database="outbox"} 2');

  const monitor = await scene.monitor([], { cwd });
  for (const id of ['a', 'b']) await logged(monitor, { id, outcome: 'succeeded' });
  await postgres.stop();
  expect(await metrics()).toMatch(/^keelq_up 1$[\s\S]*^keelq_database_up\{database="outbox"\} 0$/m);
});
