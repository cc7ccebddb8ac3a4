import { defineCommand } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';
import pg from 'pg';

export const SendConfirmation = defineCommand<{ orderId: number; to: string }>('send-confirmation');

export const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
// Without a listener, a restart of Postgres would end the process.
pool.on('error', (error) => console.error(`Lost an idle connection to Postgres: ${error.message}`));
export const repository = createRedisRepository({ url: process.env.REDIS_URL ?? 'redis://localhost:6379' });
export const outbox = createPostgresRepository({ pool });

// An application with migrations would run its own statement there, and the SQL from setUpSql() too.
await pool.query('CREATE TABLE IF NOT EXISTS orders (id serial PRIMARY KEY, email text NOT NULL, item text UNIQUE)');
await outbox.setUp();

export async function close(): Promise<void> {
  await repository.close();
  await outbox.close();
  await pool.end();
}
