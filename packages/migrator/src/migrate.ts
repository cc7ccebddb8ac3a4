import type { Codec } from '@keelq/core';
import { checkKnown, checkTypes } from '@keelq/core/storage';
import { conclude, RUN_OPTIONS, type RunOptions } from './run/options.js';
import { type Server, withServer } from './run/server.js';
import { type Report, Tally } from './run/tally.js';
import { moveFields } from './sources/fields/move.js';
import { findHashes } from './sources/fields/scan.js';
import { moveOldKeys } from './sources/keys/move.js';
import { type Pass, SKIP_REASONS, type SkipReason } from './sources/pass.js';
import { Converter, type Decode } from './target/convert.js';
import type { WouldNotRun } from './target/rehearsal.js';
import { Target } from './target/target.js';

export interface MigrateOptions extends RunOptions {
  /** Reads a value before the built-in decoders do. */
  readonly decode?: Decode;
  /** As for the bus. They carry the classes in a payload that `decode` returns. */
  readonly codecs?: readonly Codec[];
}

export interface MigrationReport extends Report<SkipReason> {
  /** The other keys on the server, keelq's own included. They are not part of `skipped`. */
  readonly unrelated: number;
  /** The PHP dates, in the commands that moved, whose microseconds were cut to milliseconds. */
  readonly truncatedDates: number;
}

export const MIGRATE_OPTIONS = [...RUN_OPTIONS, 'decode', 'codecs'];

/** Takes over the commands that have a key each, and those that another program put into the two hashes. */
export async function migrate(options: MigrateOptions): Promise<MigrationReport> {
  checkKnown('migrate', options, MIGRATE_OPTIONS);
  const migration = new Migration(options);
  await withServer(options, (server) => migration.run(server));
  return migration.report();
}

/** One pass. If it fails, its report still says how far it came. */
export class Migration {
  readonly #options: MigrateOptions;
  readonly #converter: Converter;
  readonly #tally = new Tally(SKIP_REASONS);
  #unrelated = 0;
  #wouldNotRun: WouldNotRun | undefined;

  constructor(options: MigrateOptions) {
    const { dryRun, decode, onProgress } = options;
    checkTypes('boolean', { dryRun });
    checkTypes('function', { decode, onProgress });
    this.#options = options;
    this.#converter = new Converter(options);
  }

  async run(server: Server): Promise<void> {
    const { decode, onProgress, signal } = this.#options;
    const tally = this.#tally;
    const converter = this.#converter;
    const target = new Target(server, converter.codec, this.#options);
    const progress = (): void => (signal?.aborted ? undefined : onProgress?.(tally.progress()));
    const pass: Pass = { server, target, tally, converter, decode, oldKeysFound: 0, progress };
    await server.check();
    const hashes = await findHashes(server);
    const keys = await sum((await server.nodes()).map((node) => server.read(['DBSIZE'], { node })));
    tally.total = keys + (await sum(hashes.map(({ key }) => server.read(['HLEN', key], { key }))));
    // The hashes come before the keys, and the failed ones first, so that no scan meets what this pass has put there.
    const inOrder = [...hashes.filter(({ own }) => own).reverse(), ...hashes.filter(({ own }) => !own)];
    for (const hash of inOrder) await moveFields(pass, hash);
    await moveOldKeys(pass);
    this.#unrelated = Math.max(0, keys - pass.oldKeysFound);
    this.#wouldNotRun = target.rehearsal?.report();
    conclude(tally, this.#options);
  }

  report(): MigrationReport {
    const report = this.#tally.report(this.#options.dryRun ?? false, this.#wouldNotRun);
    return { ...report, unrelated: this.#unrelated, truncatedDates: this.#tally.truncatedDates };
  }
}

async function sum(counts: Promise<number>[]): Promise<number> {
  return (await Promise.all(counts)).reduce((total, count) => total + count, 0);
}
