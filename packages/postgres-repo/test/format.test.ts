import { readFileSync } from 'node:fs';
import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { startPostgres, until } from '@keelq/testkit';
import pg from 'pg';
import { afterAll, expect, onTestFinished, test } from 'vitest';

const Note = defineCommand('note');

const postgres = await startPostgres();
const pool = new pg.Pool({ connectionString: postgres.url });
afterAll(() => pool.end().then(() => postgres.close()));

test('a table of format version 1 is relayed whole, and its commands run', async () => {
  await pool.query(readFileSync(new URL('fixtures/v1.sql', import.meta.url), 'utf8'));
  const [database, repository] = [createPostgresRepository({ pool }), createMemoryRepository()];
  onTestFinished(() => Promise.all([repository.close(), database.close()]));
  const runs = new Map();
  const handlers = [handle(Note, (payload, { id }) => void runs.set(id, payload))];
  const bus = createCommandBus({ repository, outbox: database, fallback: database, handlers });
  await until(async () => (await pool.query('SELECT FROM keelq_commands')).rowCount === 0, { timeoutMs: 30_000 });

  expect(Object.fromEntries(await repository.getPendingCommands())).toMatchObject({
    second: { orderingKey: 'k' },
    rich: { tenant: 'acme', priority: 5, maxAttempts: 2 },
    scheduled: { runAt: Date.UTC(2035, 0, 1) },
    mail: { queue: 'mail', dedupeMs: 60_000 },
    parked: { metadata: { from: 'fallback' } },
  });
  await runPending(bus, { concurrency: 1, queues: ['default', 'mail'] });
  const rich = { date: new Date(0), big: 2n ** 70n };
  expect(Object.fromEntries(runs)).toEqual({ first: 1, second: 2, rich, mail: 5, parked: 6 });
  expect([...runs.keys()].filter((id) => ['first', 'second'].includes(id))).toEqual(['first', 'second']);
});
