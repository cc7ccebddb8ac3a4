export { createDecoder, type DecoderOptions } from './decoders/built-in.js';
export { MigrationError } from './errors.js';
export { type KeepMigratingOptions, keepMigrating } from './keep-migrating.js';
export { findLeftovers, type Leftovers } from './leftovers.js';
export { type MigrateOptions, type MigrationReport, migrate } from './migrate.js';
export type { MigrationProgress, Report } from './run/tally.js';
export { type BullMQOptions, type BullMQReport, migrateFromBullMQ } from './sources/bullmq/migrate.js';
export type { Decode, DecodedCommand, Rename } from './target/convert.js';
export type { ObstacleGroup, WouldNotRun } from './target/rehearsal.js';
