import type { Inspector } from '@keelq/core';
import { searchNames } from '../operations/names.js';
import { printWarning } from './terminal/output.js';

/** A hint is not worth a walk through a large backlog. */
const MOST_SEARCHED = 10_000;

/** For a `--name` that matched nothing. It only suggests, since two names may differ in letter case alone. */
export async function warnOfMisspeltName(
  inspector: Inspector,
  queues: readonly string[],
  typed: string | undefined,
): Promise<void> {
  if (typed === undefined) return;
  let names: string[] = [];
  for await (const { matches, searched } of searchNames(inspector, typed, queues)) {
    names = matches.map(({ name }) => name);
    if (searched >= MOST_SEARCHED) break;
  }
  const [closest] = names.sort((a, b) => a.length - b.length);
  if (closest && !names.includes(typed))
    printWarning(`Nothing matches the name "${typed}". Did you mean "${closest}"?`);
}
