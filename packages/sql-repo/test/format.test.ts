import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';
import { createSqliteRepository } from '@keelq/sql-repo';
import { tempDir, until } from '@keelq/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';

const Note = defineCommand('note');
const Mail = defineCommand('mail', { queue: 'mail' });

// The fixture stands for files in the field. Never write it again: a new version gets a fixture of its own.
test('a file of format version 1 is replayed, and its commands run', async () => {
  const path = join(tempDir(), 'parked.db');
  copyFileSync(new URL('fixtures/v1.db', import.meta.url), path);
  const corrupt = [];
  const fallback = createSqliteRepository({ path, onCorrupt: ({ id }) => corrupt.push(id) });
  const repository = createMemoryRepository();
  onTestFinished(() => Promise.all([repository.close(), fallback.close()]));
  const runs = new Map();
  const record = (payload, { id, metadata }) => void runs.set(id, { payload, metadata });
  const bus = createCommandBus({ repository, fallback, handlers: [handle(Note, record), handle(Mail, record)] });

  await until(async () => (await fallback.getPendingCommands()).size === 0);
  expect(await repository.findPendingCommand('ordered-2')).toMatchObject({ orderingKey: 'k' });
  await runPending(bus, { concurrency: 1, queues: ['default'] });
  await runPending(bus, { queues: ['mail'] });

  const ran = [
    'urgent',
    'by-hand',
    'in-doubt',
    'ready',
    'rich',
    'ordered-1',
    'deduped',
    'was-due',
    'ordered-2',
    'mail',
  ];
  expect([...runs.keys()]).toEqual(ran);
  expect(runs.get('rich')).toEqual({
    payload: { date: new Date(0), big: 2n ** 70n, map: new Map([[1, new Set(['x'])]]), bytes: Buffer.from('hi') },
    metadata: { tenant: 7n },
  });
  const waiting = await repository.getPendingCommands();
  expect([...waiting.keys()].sort()).toEqual(['delayed', 'scheduled']);
  expect(waiting.get('scheduled').runAt).toBe(Date.UTC(2080, 0, 1));
  expect((await bus.dispatch(Note(0), { id: 'deduped' })).duplicate).toBe(true);
  expect(corrupt).toEqual(['corrupt']);
  // The corrupt row, and the one that had failed before.
  expect(await fallback.parked.backlog()).toEqual({ count: 0, oldestMs: undefined, setAside: 2 });
});

function openFixture(name) {
  const path = join(tempDir(), 'parked.db');
  copyFileSync(new URL(`fixtures/${name}`, import.meta.url), path);
  const [fallback, repository] = [createSqliteRepository({ path, onCorrupt() {} }), createMemoryRepository()];
  onTestFinished(() => Promise.all([repository.close(), fallback.close()]));
  return { fallback, repository };
}

test('a row of version 1 keeps the mark under which a queue may already know it', async () => {
  const { fallback, repository } = openFixture('v1.db');
  const { token } = JSON.parse((await fallback.findPendingCommand('mail')).parking);
  const send = vi.spyOn(repository.relay, 'send');
  createCommandBus({ repository, fallback });
  await until(() => repository.findPendingCommand('mail'));
  expect(send.mock.calls.find(([queue]) => queue === 'mail')[3]).toMatchObject([
    { id: 'mail', mark: `parked:${token}` },
  ]);
});

test('a file of format version 2 is replayed with all its options', async () => {
  const { fallback, repository } = openFixture('v2.db');
  createCommandBus({ repository, fallback });
  await until(async () => (await fallback.parked.backlog()).count === 0);
  const { inspector } = repository;
  expect(await inspector.find('mail', 'same')).toMatchObject({ name: 'mail', orderingKey: 'k' });
  expect(await repository.findPendingCommand('options')).toMatchObject({
    payload: new Date(0),
    tenant: 'acme',
    priority: 3,
    maxAttempts: 7,
    keep: { completed: { count: 5 } },
  });
  expect(await inspector.find('default', 'same')).toMatchObject({ name: 'note', dueAt: Date.UTC(2080, 0, 1) });
  const payloads = [...(await repository.getPendingCommands()).values()].map(({ payload }) => payload);
  expect(payloads.filter((payload) => /draft|hand/.test(payload)).sort()).toEqual(['by hand', 'last draft']);
});
