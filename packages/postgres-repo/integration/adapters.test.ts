import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createCommandBus } from '@keelq/core';
import { startPgBouncer, startPostgres, startRedis } from '@keelq/testkit';
import { PrismaPg } from '@prisma/adapter-pg';
import { drizzle as drizzleOnPg } from 'drizzle-orm/node-postgres';
import { drizzle as drizzleOnPostgresJs } from 'drizzle-orm/postgres-js';
import knex from 'knex';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import postgresJs from 'postgres';
import { DataSource } from 'typeorm';
import { afterAll, describe, expect, test } from 'vitest';
import { Note, range, startRig } from '../../redis-repo/test/outbox/rig.js';
import { fromDrizzle, fromKnex, fromKysely, fromPostgresJs, fromPrisma, fromTypeOrm } from '../dist/index.js';

execFileSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--schema=schema.prisma'], {
  cwd: fileURLToPath(new URL('.', import.meta.url)),
  // Generating needs no schema engine. Naming any program as one keeps Prisma from downloading it.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
});
const { PrismaClient } = createRequire(import.meta.url)('./node_modules/.generated');

const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
const bouncer = await startPgBouncer(postgres);
afterAll(() => Promise.all([bouncer.close(), postgres.close(), redis.close()]));

const drizzle = (db) => ({
  root: db,
  adapt: fromDrizzle,
  transact: (work) => db.transaction(work),
  nest: (tx, work) => tx.transaction(work),
  close: () => db.$client.end(),
});

/** For libraries whose users write a savepoint by hand. */
const bySql = (run) => async (tx, work) => {
  await run(tx, 'SAVEPOINT s');
  await work(tx).catch((error) => run(tx, 'ROLLBACK TO s').then(() => Promise.reject(error)));
};

const LIBRARIES = {
  'postgres.js'(url) {
    const sql = postgresJs(url, { prepare: false });
    const [transact, nest] = [(work) => sql.begin(work), (tx, work) => tx.savepoint(work)];
    return { root: sql, adapt: fromPostgresJs, transact, nest, close: () => sql.end() };
  },
  'Drizzle on pg': (url) => drizzle(drizzleOnPg(url)),
  'Drizzle on postgres.js': (url) => drizzle(drizzleOnPostgresJs(postgresJs(url, { prepare: false }))),
  Kysely(url) {
    const db = new Kysely({ dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) }) });
    const nest = bySql((tx, sql) => tx.executeQuery({ sql, parameters: [], query: { kind: 'RawNode' } }));
    return {
      root: db,
      adapt: fromKysely,
      transact: (work) => db.transaction().execute(work),
      nest,
      close: () => db.destroy(),
    };
  },
  Prisma(url) {
    const db = new PrismaClient({ adapter: new PrismaPg({ connectionString: url }) });
    const nest = bySql((tx, sql) => tx.$executeRawUnsafe(sql));
    return {
      root: db,
      adapt: fromPrisma,
      transact: (work) => db.$transaction(work),
      nest,
      close: () => db.$disconnect(),
    };
  },
  Knex(url) {
    const db = knex({ client: 'pg', connection: url });
    const [transact, nest] = [(work) => db.transaction(work), (tx, work) => tx.transaction(work)];
    return { root: db, adapt: fromKnex, transact, nest, close: () => db.destroy() };
  },
  async TypeORM(url) {
    const db = await new DataSource({ type: 'postgres', url, driver: pg }).initialize();
    const [transact, nest] = [(work) => db.transaction(work), (tx, work) => tx.transaction(work)];
    return { root: db.manager, adapt: fromTypeOrm, transact, nest, close: () => db.destroy() };
  },
};

describe.each([
  ['directly', postgres],
  ['through PgBouncer', bouncer],
])('%s', (_, server) => {
  test.for(Object.entries(LIBRARIES))('%s commits, rolls back and refuses its pool', async ([, open], context) => {
    const rig = await startRig(context, { postgres: server, redis });
    const { root, adapt, transact, nest, close } = await open(server.url);
    context.onTestFinished(close);
    const { bus } = rig.producer();
    const send = (tx, payload) => bus.dispatch(Note(payload), { transaction: adapt(tx) });
    const sendAndFail = (tx) => send(tx, 'undone').then(() => Promise.reject(new Error('Changed my mind')));
    const odd = "nul \0, half \ud800, '\\ $1 ? :name 😀";

    await expect(transact(sendAndFail)).rejects.toThrow('Changed my mind');
    await transact(async (tx) => {
      await send(tx, odd);
      await expect(nest(tx, sendAndFail)).rejects.toThrow('Changed my mind');
      await bus.dispatchMany([Note(1), Note(2)], { transaction: adapt(tx) });
      await expect(bus.dispatch(Note(0), { transaction: tx })).rejects.toThrow(/must be a pg client or the result of/);
    });
    expect(await rig.relayAndRun()).toEqual([odd, 1, 2]);
    for (const wrong of [root, rig.pool, undefined]) expect(() => adapt(wrong)).toThrow(/outside your transaction/);

    const unprepared = createCommandBus({
      repository: rig.queue,
      outbox: rig.open({ table: 'missing', relay: false }),
    });
    const error = await transact((tx) => unprepared.dispatch(Note('private'), { transaction: adapt(tx) })).catch(
      (thrown) => thrown,
    );
    expect(error).toMatchObject({ outcome: 'not-stored', message: expect.stringContaining('setUp()') });
    expect(error.message).not.toContain('private');
  });
});

// One branch of a Promise.all fails, and the library rolls back while the other is still on its way to the INSERT.
test.for(Object.entries(LIBRARIES))(
  '%s stores no dispatch that comes after the rollback',
  async ([, open], context) => {
    const rig = await startRig(context, { postgres, redis });
    const { adapt, transact, close } = await open(postgres.url);
    context.onTestFinished(close);
    const slowly = { dispatch: (_, next) => sleep(100).then(next) };
    const { bus } = rig.producer({ middleware: [slowly], database: { relay: false } });
    let dispatched: Promise<unknown>;
    const work = async (tx) => {
      dispatched = bus.dispatch(Note('undone'), { transaction: adapt(tx) });
      await Promise.all([dispatched, Promise.reject(new Error('Out of stock'))]);
    };
    await expect(transact(work)).rejects.toThrow('Out of stock');
    await expect(dispatched).rejects.toMatchObject({ code: 'KEELQ_DISPATCH_FAILED' });
    expect(await rig.rowCount()).toBe(0);
  },
);

test('several relays share PgBouncer with the producers, and leave nothing in its sessions', async (context) => {
  const rig = await startRig(context, { postgres: bouncer, redis });
  const producers = [true, true, false].map((relay) => rig.producer({ database: { url: bouncer.url, relay } }));
  for (const index of range(150)) {
    await rig.committed((transaction) => producers[index % 3].bus.dispatch(Note(index), { transaction }));
  }
  expect(await rig.relayAndRun()).toEqual(range(150));
  const state = `SELECT (SELECT count(*)::int FROM pg_listening_channels()) AS channels,
    current_setting('enable_seqscan') AS scans, pg_sleep(0.1)::text AS waited`;
  const sessions = await Promise.all(range(4).map(() => rig.pool.query(state)));
  expect(sessions.map(({ rows }) => rows[0])).toMatchObject(Array(4).fill({ channels: 0, scans: 'on' }));
});
