// Saves orders and dispatches their commands in transactions, some of which it rolls back, wholly or to a savepoint.
// It leaves relaying to the relays. Where a failure hides the outcome of a commit, the orders table tells.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus } from '@keelq/core';
import { createPostgresRepository } from '@keelq/postgres-repo';
import { createRedisRepository } from '@keelq/redis-repo';
import { seededRandom } from '@keelq/testkit';
import pg from 'pg';
import type { Dispatch } from './evidence.js';
import { now, openJournal } from './journal.js';
import { Task } from './task.js';

export interface OutboxOrder {
  readonly redisUrl: string;
  readonly postgresUrl: string;
  readonly journal: string;
  readonly durationMs: number;
  readonly seed: number;
}

/** Their transactions overlap, and commit in another order than they began. Each lane has its own ordering key. */
const LANES = 4;

type Attempt = Omit<Dispatch, 'outcome' | 'transaction'>;

const { redisUrl, postgresUrl, journal, durationMs, seed } = JSON.parse(process.argv[2] as string) as OutboxOrder;
const note = openJournal<Dispatch>(journal);
const random = seededRandom(seed);
const ignore = (): void => {};
const pool = new pg.Pool({ connectionString: postgresUrl }).on('connect', (client) => client.on('error', ignore));
const repository = createRedisRepository({ url: redisUrl });
const bus = createCommandBus({ repository, outbox: createPostgresRepository({ pool, relay: false }) });
let positions = 0;

async function order(transaction: pg.PoolClient, lane: string, attempts: Attempt[]): Promise<void> {
  const position = positions++;
  const tag = `${basename(journal)}/${position}`;
  const orderingKey = random() < 0.3 ? lane : undefined;
  await transaction.query('INSERT INTO orders VALUES ($1)', [tag]);
  const calledAt = now();
  const { receipt } = await bus.tryDispatch(Task({ tag, failures: 0, sleepMs: 0 }), { transaction, orderingKey });
  attempts.push({ tag, position, failures: 0, orderingKey, id: receipt?.id ?? tag, calledAt, answeredAt: now() });
  if (!receipt) throw new Error('The dispatch failed');
}

async function transact(lane: string, attempts: Attempt[]): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    do {
      await client.query('SAVEPOINT before_order');
      await order(client, lane, attempts);
      if (random() < 0.15) await client.query('ROLLBACK TO before_order');
    } while (random() < 0.6);
    await sleep(random() < 0.02 ? 1000 : 30 * random());
    await client.query(random() < 0.25 ? 'ROLLBACK' : 'COMMIT');
    client.release();
  } catch {
    client.release(true);
  }
}

async function savedAmong(attempts: readonly Attempt[]): Promise<Set<string>> {
  for (;;) {
    const tags = attempts.map(({ tag }) => tag);
    const result = await pool.query('SELECT tag FROM orders WHERE tag = ANY ($1)', [tags]).catch(() => sleep(100));
    if (result) return new Set(result.rows.map(({ tag }) => tag));
  }
}

async function runLane(lane: string, endsAt: number): Promise<void> {
  while (now() < endsAt) {
    const attempts: Attempt[] = [];
    await transact(lane, attempts).catch(ignore);
    const saved = await savedAmong(attempts);
    for (const attempt of attempts) {
      if (saved.has(attempt.tag)) note({ ...attempt, outcome: 'stored', transaction: 'committed' });
      else note({ ...attempt, outcome: 'not-stored', transaction: 'rolled back' });
    }
  }
}

await pool.query('CREATE TABLE orders (tag text PRIMARY KEY)');
console.log('started');
await Promise.all(Array.from({ length: LANES }, (_, lane) => runLane(`outbox ${lane}`, now() + durationMs)));
await Promise.all([repository.close(), pool.end()]);
