import type { Inspector } from '@keelq/core';
import { guessName } from '../operations/names.js';
import { statusesOf } from '../operations/statuses.js';
import { printWarning } from './terminal/output.js';

/** For a `--name` that matched nothing. It only suggests, since two names may differ in letter case alone. */
export async function warnOfMisspeltName(
  inspector: Inspector,
  queues: readonly string[],
  typed: string | undefined,
): Promise<void> {
  if (typed === undefined) return;
  const { name } = await guessName(inspector, await statusesOf(inspector, queues), typed);
  if (name !== typed) printWarning(`Nothing matches the name "${typed}". Did you mean "${name}"?`);
}
