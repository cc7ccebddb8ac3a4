import { StorageError } from '@keelq/core';
import { CONNECTION_OPTIONS, type ConnectionOptions } from '@keelq/redis-repo/layout';
import type { NamingOptions } from '../target/convert.js';
import type { MigrationProgress, Tally } from './tally.js';

/** What a migration from any source takes. */
export interface RunOptions extends ConnectionOptions, NamingOptions {
  /** Reads and counts, and changes nothing. With `handlers`, it also reports what they would not run. Default false. */
  readonly dryRun?: boolean;
  /** Called after each page. */
  readonly onProgress?: (progress: MigrationProgress) => void;
  /** Stops the run, which then rejects with the signal's reason. Another run takes up the rest. */
  readonly signal?: AbortSignal;
}

export const RUN_OPTIONS = [...CONNECTION_OPTIONS, 'rename', 'handlers', 'dryRun', 'onProgress', 'signal'];

/** Reports the last of the progress, or throws if the server had no memory for some commands. */
export function conclude<Reason extends string>(tally: Tally<Reason>, { onProgress }: RunOptions): void {
  if (tally.refused > 0) {
    throw new StorageError(
      'KEELQ_STORAGE_FULL',
      `Redis is over its maxmemory after ${tally.progress().moved} commands were moved. The rest are where they were. ` +
        'Let the workers drain it, or give it more memory, and migrate again',
    );
  }
  tally.scanned = tally.total;
  onProgress?.(tally.progress());
}
