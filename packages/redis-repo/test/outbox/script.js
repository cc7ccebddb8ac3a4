// Commits one dispatch, and closes nothing but its own client.
import { createCommandBus } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';
import pg from 'pg';

const [postgresUrl, redisUrl, table] = process.argv.slice(2);
const bus = createCommandBus({
  repository: createRedisRepository({ url: redisUrl, prefix: table }),
  outbox: createPostgresRepository({ url: postgresUrl, table }),
});
const client = new pg.Client(postgresUrl);
await client.connect();
await client.query('BEGIN');
await bus.dispatch({ name: 'note', payload: 'from a script' }, { transaction: client });
await client.query('COMMIT');
await client.end();
