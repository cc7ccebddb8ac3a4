import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { createSqliteRepository } from '@keelq/sql-repo';
import { startNode, tempDir, until } from '@keelq/testkit';
import fc from 'fast-check';
import Database from 'libsql';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const WRITER = new URL('fixtures/writer.js', import.meta.url);
const COMMAND = { name: 'audit', payload: { user: 1 } };

const newPath = () => join(tempDir(), 'parked.db');

function open(path = newPath(), options = {}) {
  const repository = createSqliteRepository({ path, ...options });
  onTestFinished(() => repository.close());
  const ids = async () => [...(await repository.getPendingCommands()).keys()];
  return { repository, path, ids };
}

function execute(path, sql) {
  const database = new Database(path);
  database.exec(sql);
  database.close();
}

/** SQLite counts commits at this offset of the header. */
const commitsOf = (path) => readFileSync(path).readUInt32BE(24);

describe('the file', () => {
  test('and its folders are made on first use, for their owner alone', async () => {
    const { repository, path } = open(join(tempDir(), 'a b', 'é?#', 'parked.db'));
    expect(existsSync(dirname(path))).toBe(false);
    await repository.store('a', COMMAND);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
    expect(readdirSync(dirname(path))).toEqual(['parked.db']);
  });

  test('may be an empty one, which becomes private', async () => {
    const { repository, path, ids } = open();
    writeFileSync(path, '');
    chmodSync(path, 0o644);
    await repository.store('a', COMMAND);
    expect(await ids()).toEqual(['a']);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test('is made again after it was deleted, so nothing is written to a file without a name', async () => {
    const { repository, path } = open();
    await repository.store('a', COMMAND);
    rmSync(dirname(path), { recursive: true });
    await repository.store('b', COMMAND);
    expect(await open(path).ids()).toEqual(['b']);
  });

  test.each([
    ['text', (path) => writeFileSync(path, 'name,email\n'.repeat(500))],
    ['short text', (path) => writeFileSync(path, '{}\n')],
    ['one byte, which SQLite takes for an empty file', (path) => writeFileSync(path, '\n')],
    ['another database', (path) => execute(path, 'CREATE TABLE commands (id); PRAGMA user_version = 1')],
    ['another database in WAL mode', (path) => execute(path, 'PRAGMA journal_mode = WAL; CREATE TABLE users (id)')],
  ])('is refused and left untouched when it is %s', async (_, write) => {
    const { repository, path } = open();
    write(path);
    const state = () => [readFileSync(path), statSync(path).mode, readdirSync(dirname(path))];
    const before = state();
    await expect(repository.store('a', COMMAND)).rejects.toMatchObject({
      code: 'KEELQ_STORAGE_REFUSED',
      outcome: 'not-stored',
      message: expect.stringContaining(`${path} is not a keelq database`),
    });
    expect(state()).toEqual(before);
  });

  test('is refused once a newer version has taken it over', async () => {
    const { repository, path, ids } = open();
    await repository.store('a', COMMAND);
    execute(path, 'PRAGMA user_version = 3');
    const before = readFileSync(path);
    const refusal = { code: 'KEELQ_NEWER_FORMAT', message: expect.stringMatching(/version 3.*version 2.*Upgrade/) };
    await expect(repository.markAsDone('a')).rejects.toMatchObject(refusal);
    await expect(ids()).rejects.toMatchObject(refusal);
    expect(readFileSync(path)).toEqual(before);
  });

  test('is named in the error when it cannot be made or opened', async () => {
    const file = newPath();
    writeFileSync(file, '');
    for (const path of [tempDir(), join(file, 'parked.db')]) {
      const refusal = { code: 'KEELQ_STORAGE_REFUSED', message: expect.stringContaining(path) };
      await expect(open(path).repository.store('a', COMMAND)).rejects.toMatchObject(refusal);
    }
  });

  test.each([undefined, '', ' ', ':memory:', 'file:a.db', 'libsql://db.invalid', 7])('cannot be %j', (path) => {
    expect(() => createSqliteRepository({ path })).toThrow(/path must be the path of a local file/);
  });
});

describe('calls', () => {
  test('of one tick share a transaction', async () => {
    const { repository, path, ids } = open();
    await ids();
    const before = commitsOf(path);
    await Promise.all(Array.from({ length: 500 }, (_, index) => repository.store(`id-${index}`, COMMAND)));
    await Promise.all((await ids()).map((id) => repository.markAsDone(id)));
    // Two, unless a slow machine runs out of time for a transaction.
    expect(commitsOf(path) - before).toBeLessThan(25);
    expect(await ids()).toEqual([]);
  });

  test('with bad input fail alone', async () => {
    const { repository, ids } = open();
    const results = await Promise.allSettled([
      repository.store('a', COMMAND),
      repository.store('', COMMAND),
      repository.store('b', { name: 'audit', payload: { run() {} } }),
      repository.store('c', { ...COMMAND, priority: 0.5 }),
      repository.store('d', undefined),
      repository.store('e', { ...COMMAND, parking: {} }),
      repository.markAsDone(undefined),
      repository.store('z', COMMAND),
    ]);
    expect(results.slice(1, -1).map(({ reason }) => reason.code)).toEqual([
      'KEELQ_INVALID_OPTION',
      'KEELQ_INVALID_PAYLOAD',
      ...Array(4).fill('KEELQ_INVALID_OPTION'),
    ]);
    expect(await ids()).toEqual(['a', 'z']);
  });

  test('under way finish before close() does, and later ones reject', async () => {
    const { repository, path } = open();
    const stored = repository.store('a', COMMAND);
    await repository.close();
    expect(await open(path).ids()).toEqual(['a']);
    await stored;
    await expect(repository.store('b', COMMAND)).rejects.toMatchObject({ code: 'KEELQ_CLOSED' });
  });

  test('succeed again after the first one found no file descriptor', () => {
    const program = fileURLToPath(new URL('fixtures/no-descriptors.js', import.meta.url));
    const args = ['-c', 'ulimit -n 256 && exec "$@"', 'sh', process.execPath, program, newPath()];
    expect(execFileSync('sh', args, { encoding: 'utf8' })).toBe('started\nKEELQ_STORAGE_REFUSED\nstored\n');
  });

  test('in any mix have the results that they would have one by one', async () => {
    const id = fc.constantFrom('a', 'A', 'a\0b', 'a\0c', '\ufeffa', '1', '1.0');
    const method = fc.constantFrom('store', 'store', 'findPendingCommand', 'markAsDone', 'markAsFailed');
    const property = fc.asyncProperty(fc.array(fc.tuple(method, id), { size: 'medium' }), async (calls) => {
      const { repository } = open();
      const pending = new Map();
      const expected = calls.map(([name, key], payload) => {
        if (name === 'store' && !pending.has(key)) pending.set(key, { name, payload });
        if (name.startsWith('markAs')) pending.delete(key);
        return name === 'findPendingCommand' ? pending.get(key) : undefined;
      });
      const results = calls.map(([name, key], payload) => repository[name](key, { name, payload }));
      expect(await Promise.all(results)).toEqual(expected);
      expect([...(await repository.getPendingCommands())]).toEqual([...pending]);
    });
    await fc.assert(property, { seed: 3, numRuns: 30 });
  });
});

describe('parked commands', () => {
  test('are listed in the order of their tickets, across pages of many rows and of large ones', async () => {
    const { repository, ids } = open();
    const sorted = Array.from({ length: 2500 }, (_, index) => String(10_000 + index));
    const payloadOf = (id) => (id < '10004' ? 'x'.repeat(3_000_000) : id);
    await Promise.all(
      sorted.toReversed().map((id) => repository.store(id, { name: 'n', payload: payloadOf(id), parking: id })),
    );
    expect(await ids()).toEqual(sorted);
  });

  test('are removed only with their own ticket', async () => {
    const { repository, ids } = open();
    await repository.store('a', { ...COMMAND, parking: 'second' });
    await repository.removeParked('a', 'first');
    expect(await ids()).toEqual(['a']);
    await repository.removeParked('a', 'second');
    expect(await ids()).toEqual([]);
  });
});

describe('a corrupt row', () => {
  async function damage(options?) {
    const opened = open(newPath(), options);
    for (const id of ['a', 'json', 'bytes', 'key', 'z']) await opened.repository.store(id, COMMAND);
    execute(
      opened.path,
      `UPDATE commands SET command = '{"name' WHERE id = 'json';
       UPDATE commands SET command = CAST(x'ff' AS TEXT) WHERE id = 'bytes';
       UPDATE commands SET id = CAST(x'ff' AS TEXT) WHERE id = 'key'`,
    );
    return opened;
  }

  test('is skipped, reported once and kept', async () => {
    const reported = [];
    const { repository, ids } = await damage({ onCorrupt: (error) => reported.push(error.id) });
    expect([await ids(), await ids()]).toEqual([
      ['a', 'z'],
      ['a', 'z'],
    ]);
    expect(reported).toEqual(['json', 'bytes', '\ufffd']);
    for (const id of ['json', 'bytes']) {
      await expect(repository.findPendingCommand(id)).rejects.toMatchObject({ code: 'KEELQ_CORRUPT_COMMAND', id });
    }
  });

  test('is a process warning by default', async () => {
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    onTestFinished(() => warning.mockRestore());
    const { ids, path } = await damage();
    await ids();
    expect(warning).toHaveBeenCalledTimes(3);
    expect(warning.mock.calls[0][0]).toBe(`The stored value of "json" is not a readable command. It stays in ${path}`);
  });
});

describe('with other processes', () => {
  /** Timers and immediates fire in order, so a call that is waiting has tried again by the end of this. */
  async function nextTry() {
    await nextTurn();
    await sleep(10);
    await nextTurn();
  }

  async function waitSeconds(count) {
    for (let second = 0; second < count; second++) {
      vi.advanceTimersByTime(1000);
      await nextTry();
    }
  }

  async function openLocked() {
    const opened = open();
    await opened.ids();
    const holder = startNode(new URL('fixtures/lock.js', import.meta.url), { args: [opened.path] });
    await holder.waitForOutput('locked');
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    return { ...opened, holder };
  }

  test.each(['before', 'after'])('an event loop blocked %s the first try does not use up the wait', async (when) => {
    const { repository, ids, holder } = await openLocked();
    const stored = repository.store('a', COMMAND).catch((error) => error);
    if (when === 'after') await nextTry();
    vi.advanceTimersByTime(60_000);
    await nextTry();
    await waitSeconds(3);
    await holder.kill('SIGKILL');
    expect(await stored).toBeUndefined();
    expect(await ids()).toEqual(['a']);
  });

  test('a lock is waited for with the event loop free, for 5 s at most', async () => {
    const { repository, ids, holder } = await openLocked();
    const early = repository.store('early', COMMAND).catch((error) => error);
    await nextTry();
    await waitSeconds(4);
    const late = repository.store('late', COMMAND);
    expect(await Promise.race([early, new Promise((resolve) => setTimeout(resolve, 50, 'waiting'))])).toBe('waiting');
    vi.advanceTimersByTime(1000);
    expect(await early).toMatchObject({ code: 'KEELQ_UNAVAILABLE', outcome: 'not-stored' });
    await holder.kill('SIGKILL');
    await late;
    expect(await ids()).toEqual(['late']);
  });

  test('four that create the file at once lose nothing', async () => {
    const startFile = join(tempDir(), 'start');
    const { path, ids } = open(join(tempDir(), 'new', 'parked.db'));
    const writers = ['a', 'b', 'c', 'd'].map((name) => startNode(WRITER, { args: [path, name, '40', startFile] }));
    await Promise.all(writers.map((writer) => writer.waitForOutput('ready')));
    writeFileSync(startFile, '');
    for (const writer of writers) expect([(await writer.exited).code, writer.stderr]).toEqual([0, 'ready\n']);
    expect(await ids()).toHaveLength(160);
  });

  test('a thread that is terminated while it writes does not end its process', async () => {
    const { path, ids } = open();
    for (const name of ['a', 'b', 'c']) {
      const thread = new Worker(WRITER, { argv: [path, name, 'Infinity'], stdout: true, stderr: true });
      await once(thread.stdout, 'data');
      await thread.terminate();
    }
    expect(await ids()).toEqual(expect.arrayContaining(['a-0', 'b-0', 'c-0']));
  });

  test('one that is killed while it writes has lost no call that resolved', async () => {
    const { path, ids } = open();
    const writers = ['a', 'b'].map((name) => startNode(WRITER, { args: [path, name, 'Infinity'] }));
    await until(() => writers.every(({ stdout }) => stdout.includes('-20\n')));
    await Promise.all(writers.map((writer) => writer.kill('SIGKILL')));
    expect(await ids()).toEqual(expect.arrayContaining(writers.flatMap(({ stdout }) => stdout.trim().split('\n'))));
  });
});
