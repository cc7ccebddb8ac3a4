// Never run. It shows that each adapter takes its library's own transaction type.
import type { Transaction } from '@keelq/core';
import type { NodePgDatabase } from 'drizzle-orm/node-postgres';
import type { Knex } from 'knex';
import type { Kysely } from 'kysely';
import type pg from 'pg';
import type { Sql } from 'postgres';
import type { DataSource } from 'typeorm';
import {
  createPostgresRepository,
  fromDrizzle,
  fromKnex,
  fromKysely,
  fromPostgresJs,
  fromPrisma,
  fromTypeOrm,
} from '../dist/index.js';
import type { PrismaClient } from './node_modules/.generated/index.js';

declare const pool: pg.Pool;
declare const sql: Sql;
declare const drizzle: NodePgDatabase;
declare const kysely: Kysely<{ orders: { id: number } }>;
declare const prisma: PrismaClient;
declare const knex: Knex;
declare const typeOrm: DataSource;
declare function use(transaction: Transaction): Promise<void>;

createPostgresRepository({ pool });
await use(await pool.connect());
await sql.begin((tx) => use(fromPostgresJs(tx)));
await drizzle.transaction((tx) => use(fromDrizzle(tx)));
await kysely.transaction().execute((tx) => use(fromKysely(tx)));
await prisma.$transaction((tx) => use(fromPrisma(tx)));
await knex.transaction((tx) => use(fromKnex(tx)));
await typeOrm.transaction((tx) => use(fromTypeOrm(tx)));
await use(fromTypeOrm(typeOrm.createQueryRunner()));
