export { fromDrizzle, fromKnex, fromKysely, fromPostgresJs, fromPrisma, fromTypeOrm } from './adapters.js';
export {
  createPostgresRepository,
  type PostgresPool,
  type PostgresRepository,
  type PostgresRepositoryOptions,
} from './repository.js';
export { setUpSql } from './schema.js';
export type { AdaptedTransaction } from './transaction.js';
