// This file runs in a worker thread.
import { spawn } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { StorageError } from '@keelq/core';
import { createSqliteRepository } from '@keelq/sql-repo';
import { startNode, tempDir, until } from '@keelq/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';

const COMMAND = { name: 'audit', payload: { user: 1 } };

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const isRunning = ({ exitCode, signalCode }) => exitCode === null && signalCode === null;

function open(path = join(tempDir(), 'parked.db')) {
  const children = [];
  const note = ({ process: child }) => children.push(child);
  subscribe('child_process', note);
  const repository = createSqliteRepository({ path });
  onTestFinished(async () => {
    unsubscribe('child_process', note);
    await repository.close();
  });
  return {
    repository,
    path,
    ids: async () => [...(await repository.getPendingCommands()).keys()],
    helpers: () => children.filter(({ spawnargs }) => spawnargs[1].endsWith('sqlite-helper.js')),
  };
}

test('threads never load libsql, and terminating them loses no call that resolved and leaves no helper', async () => {
  const { path, ids } = open();
  const program = spawn(process.execPath, [fileURLToPath(new URL('fixtures/terminate.js', import.meta.url)), path]);
  // The helpers share the program's stderr, so that ends only when the last of them has.
  const [stdout, stderr, [code]] = await Promise.all([
    text(program.stdout),
    text(program.stderr),
    once(program, 'exit'),
  ]);
  expect([code, stderr]).toEqual([0, '']);
  expect(await ids()).toEqual(expect.arrayContaining(['a-0', 'b-0', 'c-0', 'd-0', ...JSON.parse(stdout)]));
});

test('calls keep their order and share a helper, which ends when they stop', async () => {
  const { repository, ids, helpers } = open();
  const sent = Array.from({ length: 2000 }, (_, index) => `id-${index}`);
  const stored = Promise.all(sent.map((id) => repository.store(id, COMMAND)));
  expect(await repository.parked.queues()).toEqual(['default']);
  await stored;
  expect(await ids()).toEqual(sent);
  expect(helpers()).toHaveLength(1);
  await until(() => !helpers().some(isRunning));
  expect(helpers()[0].exitCode).toBe(0);
  await repository.markAsDone('id-0');
  expect(await ids()).toEqual(sent.slice(1));
});

test('polls leave no helper, start none while the file is unchanged, and see every change', async () => {
  const { repository, path, helpers } = open();
  const { parked } = repository;
  const name = await parked.name();
  expect(helpers().map(isRunning)).toEqual([false]);
  // Answers are kept only for a file that last changed over two seconds ago.
  vi.setSystemTime(Date.now() + 2100);
  onTestFinished(() => void vi.useRealTimers());
  const poll = async () => [await parked.name(), await parked.queues()];
  expect([await poll(), await poll(), await poll()]).toEqual(Array(3).fill([name, []]));
  expect(helpers().map(isRunning)).toEqual([false, false, false]);

  await startNode(new URL('fixtures/writer.js', import.meta.url), { args: [path, 'other', '1'] }).exited;
  expect(await parked.queues()).toEqual(['default']);
  rmSync(path);
  expect(await parked.name()).not.toBe(name);
});

test('a call whose helper is killed has an unknown outcome, and the next gets a new helper', async () => {
  const { repository, ids, helpers } = open();
  await repository.store('a', COMMAND);
  helpers()[0].kill('SIGKILL');
  await expect(repository.store('b', COMMAND)).rejects.toMatchObject({
    code: 'KEELQ_STORAGE_REFUSED',
    outcome: 'unknown',
    message: expect.stringContaining('its helper process ended with SIGKILL'),
  });
  await repository.store('c', COMMAND);
  expect(await ids()).toEqual(['a', 'c']);
});

test('a helper outlasts the signals that its whole program is sent', async () => {
  const { repository, ids, helpers } = open();
  await repository.store('a', COMMAND);
  for (const signal of SIGNALS) {
    helpers()[0].kill(signal);
    await repository.store(signal, COMMAND);
  }
  expect(await ids()).toEqual(['a', ...SIGNALS]);
  expect(helpers().map(isRunning)).toEqual([true]);
});

test('calls go in order to a new helper if such a signal ends theirs as it starts', async () => {
  const { repository, ids, helpers } = open();
  const stored = Promise.all(['a', 'b', 'c'].map((id) => repository.store(id, COMMAND)));
  helpers()[0].kill('SIGTERM');
  await stored;
  expect(await ids()).toEqual(['a', 'b', 'c']);
});

test('a call that cannot be sent rejects, and does not keep its helper alive', async () => {
  const { repository, helpers } = open();
  await expect(repository.removeParked('a', () => {})).rejects.toThrow();
  await repository.close();
  expect(helpers().map(isRunning)).toEqual([false]);
});

test("a helper keeps Yarn's loaders from NODE_OPTIONS, and no others", async () => {
  const folder = join(tempDir(), 'my app');
  mkdirSync(folder);
  const log = join(folder, 'loaded');
  const loader = (name) => {
    const code = `process.getBuiltinModule('fs').appendFileSync(${JSON.stringify(log)}, '${name} ')`;
    writeFileSync(join(folder, name), code);
    return join(folder, name);
  };
  const options = [
    `--require ${JSON.stringify(loader('tracing.cjs'))}`,
    `--require ${JSON.stringify(loader('.pnp.cjs'))}`,
    `--experimental-loader ${pathToFileURL(loader('.pnp.loader.mjs'))}`,
  ];
  vi.stubEnv('NODE_OPTIONS', options.join(' '));
  vi.stubEnv('NODE_NO_WARNINGS', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  await open().repository.store('a', COMMAND);
  expect(new Set(readFileSync(log, 'utf8').trim().split(' '))).toEqual(new Set(['.pnp.cjs', '.pnp.loader.mjs']));
});

test("a helper's refusal is a StorageError with its cause in the message", async () => {
  const { repository, path } = open();
  writeFileSync(path, 'name,email\n'.repeat(500));
  const error = await repository.store('a', COMMAND).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StorageError);
  expect(error).toMatchObject({ code: 'KEELQ_STORAGE_REFUSED', outcome: 'not-stored' });
  expect(error.message).toContain(`${path} is not a keelq database`);
});

test('close() waits for the calls under way and for the helper, and later calls reject', async () => {
  const { repository, path, helpers } = open();
  const stored = repository.store('a', COMMAND);
  await repository.close();
  expect(helpers().map(isRunning)).toEqual([false]);
  await stored;
  await expect(repository.parked.queues()).rejects.toMatchObject({ code: 'KEELQ_CLOSED' });
  expect(await open(path).ids()).toEqual(['a']);
});
