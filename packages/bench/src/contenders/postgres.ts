import pg from 'pg';
import { now } from '../process/clock.js';
import type { Added, Place } from './contender.js';

/** The size that graphile-worker documents as its fastest. Every contender on Postgres gets the same. */
export const POOL_SIZE = 25;

export function databaseOf({ database }: Place): string {
  if (!database) throw new Error('This contender needs a Postgres, and its scenario gave it none');
  return database;
}

/** A pool whose connections are all open, and stay so, since opening one starts a process on the server. */
export async function openPool(place: Place): Promise<pg.Pool> {
  const pool = new pg.Pool({ connectionString: databaseOf(place), max: POOL_SIZE, idleTimeoutMillis: 0 });
  // A broken connection also fails the query on it, which is what ends the sample.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const clients = await Promise.all(Array.from({ length: POOL_SIZE }, () => pool.connect()));
  for (const client of clients) client.release();
  return pool;
}

export async function inTransaction(pool: pg.Pool, work: (client: pg.PoolClient) => Promise<unknown>): Promise<Added> {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    await work(client);
    const commitAt = now();
    await client.query('COMMIT');
    return { commitAt };
  } finally {
    client.release();
  }
}

/** Clears out the rows of earlier samples and renews the planner's figures, as autovacuum would in time. */
export async function vacuum(pool: pg.Pool, table: string): Promise<void> {
  await pool.query(`VACUUM ANALYZE ${table}`);
}
