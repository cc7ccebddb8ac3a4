import { createCommandBus, defineCommand, handle, runPending } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';
import { until } from '@keelq/testkit';
import pg from 'pg';

export const Note = defineCommand('note');
export const Mail = defineCommand('mail', { queue: 'mail' });

export const range = (length) => Array.from({ length }, (_, index) => index);
export const PATIENTLY = { timeoutMs: 40_000 };

let rigs = 0;

/** A table and a Redis prefix of the test's own on the given servers, and a worker that runs when it is asked to. */
export async function startRig({ onTestFinished }, { postgres, redis }) {
  const table = `commands_${++rigs}`;
  const closers = [];
  onTestFinished(async () => {
    for (const close of closers.reverse()) await close();
  });
  const closing = (resource) => {
    closers.push(() => resource.close());
    return resource;
  };
  const pool = new pg.Pool({ connectionString: postgres.url }).on('error', () => {});
  closers.push(() => pool.end());
  const connect = (url = redis.url) => closing(createRedisRepository({ url, prefix: table }));
  const open = (options = {}) =>
    closing(createPostgresRepository({ table, ...(!options.url && { pool }), ...options }));
  const database = open();
  await database.setUp();

  const runs = [];
  const record = (payload, { id, metadata, tenant, maxAttempts }) =>
    void runs.push({ id, payload, metadata, tenant, maxAttempts });
  const queue = connect();
  const workerBus = createCommandBus({ repository: queue, handlers: [handle(Note, record), handle(Mail, record)] });

  /** A client with an open transaction. */
  async function begin() {
    const client = await pool.connect();
    const ignore = () => {};
    client.on('error', ignore);
    await client.query('BEGIN');
    const end = (statement) => client.query(statement).finally(() => client.off('error', ignore).release());
    return { client, commit: () => end('COMMIT'), rollBack: () => end('ROLLBACK') };
  }

  const rowCount = async () =>
    Number((await pool.query(`SELECT count(*) FROM ${table} WHERE failed_at IS NULL`)).rows[0].count);

  return {
    table,
    pool,
    database,
    queue,
    runs,
    open,
    begin,
    rowCount,

    /** A bus with connections of its own, as another process would have. */
    producer({ redisUrl = redis.url, database: databaseOptions = {}, fallback = false, ...options } = {}) {
      const events = [];
      const repository = connect(redisUrl);
      const outbox = open(databaseOptions);
      const onEvent = (event) => void events.push(event);
      const bus = createCommandBus({ repository, outbox, fallback: fallback && outbox, onEvent, ...options });
      return { bus, repository, outbox, seen: (type) => events.filter((event) => event.type === type) };
    },

    async committed(work) {
      const { client, commit, rollBack } = await begin();
      const result = await work(client).catch((error) => rollBack().then(() => Promise.reject(error)));
      await commit();
      return result;
    },

    /** Waits until the table is empty, runs what is ready, and resolves with all payloads so far. */
    async relayAndRun(options = {}) {
      await until(async () => (await rowCount()) === 0, PATIENTLY);
      await runPending(workerBus, { concurrency: 1, ...options });
      return runs.map(({ payload }) => payload);
    },

    async marks(name = 'default') {
      const marks = [];
      for (const source of [database.outbox, database.parked]) {
        for await (const page of queue.relay.marks(name, await source.name())) marks.push(...page);
      }
      return marks;
    },
  };
}
