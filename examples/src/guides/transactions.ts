import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';
import pg from 'pg';

const Confirm = defineCommand<{ order: number }>('confirm');
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
const outbox = createPostgresRepository({ pool });
await outbox.setUp();
const repository = createRedisRepository({ url: process.env.REDIS_URL });
const confirmed = handle(Confirm, ({ order }) => console.log(`confirmed order ${order}`));
const bus = createCommandBus({ repository, outbox, handlers: [confirmed] });
await startWorker(bus);

const client = await pool.connect();
try {
  await client.query('BEGIN');
  // Insert the order here, on the same client.
  await bus.dispatch(Confirm({ order: 1 }), { transaction: client });
  await client.query('COMMIT'); // => confirmed order 1
} catch (error) {
  await client.query('ROLLBACK');
  throw error;
} finally {
  client.release();
}
