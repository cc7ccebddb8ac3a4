import { messageOf } from '@keelq/core/storage';
import { keepMigrating, type MigrationReport } from '@keelq/migrator';
import type { CommonFlags } from '../cli/flags.js';
import { plural } from '../cli/terminal/text.js';
import { type KeelqConfig, MIGRATION_KEYS, pick } from '../config/config.js';
import { serverOptions } from '../config/connection.js';
import { withoutPasswords } from '../operations/shown-text.js';
import type { Log } from './log.js';

/** Takes over commands in the old layout while the workers work. Never rejects. */
export function migrateInBackground(
  flags: CommonFlags,
  config: KeelqConfig,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  const onReport = ({ moved, skipped, unreadable, truncatedDates }: MigrationReport): void => {
    if (moved + unreadable === 0) return;
    const parked =
      unreadable > 0 ? `. ${plural(unreadable, 'value')} could not be read: see "keelq list --state failed"` : '';
    const msg = `Migrated ${plural(moved, 'command')} from the old layout${parked}`;
    log({
      level: unreadable > 0 ? 'warn' : 'info',
      event: 'migrated',
      moved,
      skipped,
      unreadable,
      truncatedDates,
      msg,
    });
  };
  const onError = (error: unknown): void => {
    const msg = `A pass of the migration failed (--no-migrate turns it off): ${withoutPasswords(messageOf(error))}`;
    log({ level: 'warn', event: 'migration-failed', msg });
  };
  const naming = pick(config, [...MIGRATION_KEYS, 'handlers', 'codecs']);
  return keepMigrating({ ...serverOptions(flags, config), ...naming, signal, onReport, onError });
}
