import { inspect } from 'node:util';
import { testCommandRepository } from '@keelq/core/testing';
import { createPostgresRepository, setUpSql } from '@keelq/postgres-repo';
import { freePort, startPostgres } from '@keelq/testkit';
import pg from 'pg';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';

const COMMAND = { name: 'audit', payload: 1 };

const postgres = await startPostgres();
const pool = new pg.Pool({ connectionString: postgres.url }).setMaxListeners(20);
afterAll(() => pool.end().then(() => postgres.close()));

let tables = 0;
function open(options = {}) {
  const table = options.table ?? `table_${++tables}`;
  const repository = createPostgresRepository({ ...(!options.url && { pool }), table, ...options });
  onTestFinished(() => repository.close());
  return { repository, table, ids: async () => [...(await repository.getPendingCommands()).keys()] };
}

testCommandRepository({
  test,
  async create() {
    const { repository } = open();
    await repository.setUp();
    return repository;
  },
});

describe('the table', () => {
  test('is made by any number of processes at once', async () => {
    const all = Array.from({ length: 6 }, () => open({ url: postgres.url, table: 'contested' }).repository);
    await Promise.all(all.map((repository) => repository.setUp()));
    expect(new Set(await Promise.all(all.map(({ outbox }) => outbox.name()))).size).toBe(1);
  });

  test('is not locked by a later setUp', async () => {
    const { repository, table } = open();
    await repository.setUp();
    const client = await pool.connect();
    await client.query(`BEGIN; LOCK ${table} IN ROW EXCLUSIVE MODE`);
    await expect(repository.setUp()).resolves.toBeUndefined();
    await client.query('ROLLBACK');
    client.release();
  });

  test('can be made by a migration, in a schema, under a name that is typed in any case', async () => {
    await pool.query(`CREATE SCHEMA jobs; ${setUpSql({ table: 'jobs.user' })}${setUpSql({ table: 'jobs.user' })}`);
    const { repository, ids } = open({ table: ' Jobs.User\r\n' });
    await repository.store('a', COMMAND);
    expect(await ids()).toEqual(['a']);
  });

  test('says how to make it when it is missing', async () => {
    const { repository, ids } = open();
    const refusal = {
      code: 'KEELQ_STORAGE_REFUSED',
      outcome: 'not-stored',
      message: expect.stringContaining('setUp()'),
    };
    await expect(repository.store('a', COMMAND)).rejects.toMatchObject(refusal);
    await expect(ids()).rejects.toMatchObject(refusal);
    await expect(repository.outbox.backlog()).rejects.toMatchObject(refusal);
  });

  test('works on after every table was emptied', async () => {
    const { repository, table } = open();
    await repository.setUp();
    await pool.query(`TRUNCATE ${table}, ${table}_format RESTART IDENTITY`);
    await repository.store('a', COMMAND);
    expect(await repository.parked.queues()).toEqual(['default']);
    expect(await repository.parked.name()).toBe(await open({ table }).repository.parked.name());
  });

  test('is refused once a newer version has taken it over', async () => {
    const { repository, table, ids } = open();
    await repository.setUp();
    await pool.query(`UPDATE ${table}_format SET version = 2;
      ALTER TABLE ${table} DROP CONSTRAINT keelq_format, ADD CONSTRAINT keelq_format CHECK (format = 2)`);
    const refusal = { code: 'KEELQ_NEWER_FORMAT', message: expect.stringContaining('Upgrade') };
    await expect(repository.store('a', COMMAND)).rejects.toMatchObject(refusal);
    await expect(repository.outbox.queues()).rejects.toMatchObject(refusal);
    await expect(ids()).rejects.toMatchObject(refusal);
  });
});

test('ids and queues that mean something to SQL stay text', async () => {
  const { repository, ids } = open();
  await repository.setUp();
  const odd = ['a\0b', 'a\\0b', 'a\\\\0b', "'", '\\', '"}', '$1', '?', '\\\n'];
  const queue = "it's \\ $1";
  for (const id of odd) await repository.store(id, { ...COMMAND, queue });
  expect((await ids()).sort()).toEqual(odd.toSorted());
  expect(await repository.parked.queues()).toEqual([queue]);
  const { rows } = await repository.parked.read(queue, { count: 100, bytes: 1e6, skip: [] });
  expect(rows.map(({ id }) => id)).toEqual(odd);
  await repository.parked.remove(rows);
  expect(await ids()).toEqual([]);
});

test('a page is bounded in count and bytes, and leaves out what it is told to', async () => {
  const { repository } = open();
  await repository.setUp();
  for (const at of [3, 1, 2]) await repository.store(`id-${at}`, { ...COMMAND, parking: `{"at":${at}}` });
  const read = (request) => repository.parked.read('default', { count: 3, bytes: 1e6, skip: [], ...request });
  const summary = async (request) => read(request).then(({ rows, more }) => `${rows.map(({ id }) => id)} ${more}`);
  expect(await summary({})).toBe('id-1,id-2,id-3 false');
  expect(await summary({ count: 2 })).toBe('id-1,id-2 true');
  expect(await summary({ bytes: 1 })).toBe('id-1 true');
  expect(await summary({ skip: [(await read({})).rows[0].token] })).toBe('id-2,id-3 false');
});

test('a slow relay does not remove a later row with the same id', async () => {
  const { repository, ids } = open();
  await repository.setUp();
  await repository.store('a', COMMAND);
  const { rows } = await repository.parked.read('default', { count: 1, bytes: 1, skip: [] });
  await repository.markAsDone('a');
  await repository.store('a', COMMAND);
  await repository.parked.remove(rows);
  expect(await ids()).toEqual(['a']);
});

test('a corrupt row is skipped, reported once and kept', async () => {
  const reported = [];
  const { repository, table, ids } = open({ onCorrupt: ({ id }) => reported.push(id) });
  await repository.setUp();
  for (const id of ['a', 'b']) await repository.store(id, COMMAND);
  await pool.query(`UPDATE ${table} SET command = '{' WHERE key = 'a'`);
  expect([await ids(), await ids(), reported]).toEqual([['b'], ['b'], ['a']]);
  await expect(repository.findPendingCommand('a')).rejects.toMatchObject({ code: 'KEELQ_CORRUPT_COMMAND' });
});

test('calls under way finish before close() does, later ones reject, and a given pool stays open', async () => {
  const { repository, table } = open();
  await repository.setUp();
  const stored = repository.store('a', COMMAND);
  await repository.close();
  expect(await open({ table }).ids()).toEqual(['a']);
  await stored;
  await expect(repository.store('b', COMMAND)).rejects.toMatchObject({ code: 'KEELQ_CLOSED' });
});

test('a server that is away is unavailable, and its password is not shown', async () => {
  const { repository } = open({ url: `postgres://app:secret@127.0.0.1:${await freePort()}/app` });
  const error = await repository.store('a', COMMAND).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'KEELQ_UNAVAILABLE', outcome: 'not-stored' });
  expect(error.message).not.toContain('secret');
});

test.for([
  ['postgres://app:secret#1@127.0.0.1:1/app', /URL is not valid.*password/],
  ['postgres://app:secret@127.0.0.1:1/app?sslrootcert=/missing.pem', /missing\.pem/],
])('%s fails each call by its cause, and does not end the process of a relay', async ([url, cause]) => {
  const { repository } = open({ url });
  // Vitest fails the run on a rejection that nothing handles.
  repository.outbox.onHint(() => {});
  const error = await repository.setUp().catch((thrown) => thrown);
  expect(error.message).toMatch(cause);
  expect(inspect(error)).not.toContain('secret');
});

test('two outboxes that wait for one busy client both get their turn', async () => {
  const repositories = [open().repository, open().repository];
  for (const repository of repositories) await repository.setUp();
  const client = await pool.connect();
  const row = { id: 'a', token: 'a', queue: 'default', text: '{}' };
  await Promise.all([client.query('BEGIN'), ...repositories.map(({ outbox }) => outbox.insert(client, [row]))]);
  await client.query('COMMIT').finally(() => client.release());
  for (const { outbox } of repositories) expect(await outbox.backlog()).toMatchObject({ count: 1 });
});

test.each([
  [{}, /either pool or url/],
  [{ pool, url: postgres.url }, /either pool or url/],
  [pool, /\{ pool \}/],
  [{ pool: new pg.Client(postgres.url) }, /must be a Pool/],
  [{ url: 'app:secret@db/app' }, /^url must start with postgres:\/\/$/],
  [{ pool, table: 'a"; DROP TABLE b' }, /table must be/],
  [{ pool, table: 'x'.repeat(56) }, /table must be/],
  [{ pool, relay: 'no' }, /relay must be a boolean/],
  [{ pool, tabel: 'a' }, /no option "tabel"/],
])('bad options are refused (%#)', (options, message) => {
  expect(() => createPostgresRepository(options)).toThrow(message);
});
