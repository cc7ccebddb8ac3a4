import { setTimeout as sleep } from 'node:timers/promises';
import { checkKnown, checkTypes, hasCode } from '@keelq/core/storage';
import { IS_MIGRATED, RECORD_PASS } from './lua/scripts.js';
import { MIGRATE_OPTIONS, type MigrateOptions, Migration, type MigrationReport } from './migrate.js';
import { type Server, withServer } from './run/server.js';

export interface KeepMigratingOptions extends Omit<MigrateOptions, 'dryRun'> {
  /** Called after each pass that finished, and after one that failed having moved something. */
  readonly onReport?: (report: MigrationReport) => void;
  /** Told of each pass that failed. Another follows, unless the options are at fault. */
  readonly onError?: (error: unknown) => void;
}

interface Timing {
  readonly firstPauseMs: number;
  readonly longestPauseMs: number;
  readonly quietMs: number;
}

const TIMING: Timing = { firstPauseMs: 5000, longestPauseMs: 300_000, quietMs: 3_600_000 };
const OPTIONS = [...MIGRATE_OPTIONS.filter((name) => name !== 'dryRun'), 'onReport', 'onError'];

/**
 * Migrates again and again, with growing pauses, until the server has been quiet for an hour, and marks it so that
 * no later call scans. Resolves then, or on abort. Never rejects.
 */
export function keepMigrating(options: KeepMigratingOptions): Promise<void> {
  return repeatPasses(options, TIMING);
}

export async function repeatPasses(options: KeepMigratingOptions, timing: Timing): Promise<void> {
  try {
    checkKnown('keepMigrating', options, OPTIONS);
    const { signal, onReport, onError } = options;
    checkTypes('function', { onReport, onError });
    for (let pauseMs = 0; ; ) {
      const migration = new Migration(options);
      if (await attempt(migration, options, timing)) return;
      const longer = Math.min(Math.max(2 * pauseMs, timing.firstPauseMs), timing.longestPauseMs);
      pauseMs = tookAny(migration.report()) ? timing.firstPauseMs : longer;
      await sleep(pauseMs, undefined, { signal });
    }
  } catch (error) {
    if (!options?.signal?.aborted) tell(options?.onError, error);
  }
}

/** Resolves with whether the server is marked as migrated. Rejects only if trying again cannot help. */
async function attempt(migration: Migration, options: KeepMigratingOptions, timing: Timing): Promise<boolean> {
  let finished = false;
  try {
    return await withServer(options, async (server) => {
      if ((await server.run(IS_MIGRATED, [])) === 1) return true;
      await migration.run(server).catch(async (error) => {
        if (tookAny(migration.report())) await recordPass(server, false, timing).catch(() => {});
        throw error;
      });
      finished = true;
      return recordPass(server, isQuiet(migration.report()), timing);
    });
  } catch (error) {
    if (options.signal?.aborted || hasCode(error, 'KEELQ_INVALID_OPTION')) throw error;
    tell(options.onError, error);
    return false;
  } finally {
    const report = migration.report();
    if (finished || tookAny(report)) tell(options.onReport, report, options.onError);
  }
}

/** Time in which no monitor ran does not count as quiet, since old workers may have taken what was written. */
async function recordPass(server: Server, quiet: boolean, { longestPauseMs, quietMs }: Timing): Promise<boolean> {
  return (await server.run(RECORD_PASS, [quiet ? '1' : '0', `${2 * longestPauseMs}`, `${quietMs}`])) === 1;
}

function tookAny({ moved, unreadable }: MigrationReport): boolean {
  return moved + unreadable > 0;
}

/** A key that waits for its id to come free would be stranded by the mark. One of another type is no command. */
function isQuiet(report: MigrationReport): boolean {
  return !tookAny(report) && report.skipped === report.skippedBecause.otherType;
}

/** A listener that throws or rejects must not end the passes. */
function tell<T>(listener: ((value: T) => void) | undefined, value: T, onError?: (error: unknown) => void): void {
  new Promise((resolve) => resolve(listener?.(value))).catch((error) => onError && tell(onError, error));
}
