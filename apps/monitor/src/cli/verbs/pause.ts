import { knownQueues, withConnection } from '../../config/connection.js';
import { checkKnownQueues, setPaused } from '../../operations/controls.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { printable } from '../terminal/text.js';

interface PauseFlags extends CommonFlags {
  readonly tenant?: string;
}

export function pause(flags: PauseFlags, queues: readonly string[]): Promise<void> {
  return change(flags, queues, true);
}

export function resume(flags: PauseFlags, queues: readonly string[]): Promise<void> {
  return change(flags, queues, false);
}

function change(flags: PauseFlags, given: readonly string[], paused: boolean): Promise<void> {
  const { tenant } = flags;
  return withConnection(flags, async (connection) => {
    const named = [...new Set([...given, ...(flags.queue ?? [])])];
    const known = await knownQueues(connection);
    checkKnownQueues(named, known);
    const queues = named.length > 0 ? named : known;
    for (const queue of queues) await setPaused(connection.inspector, { queue, tenant }, paused);
    const what = printable((tenant === undefined ? '' : `the tenant "${tenant}" in `) + queues.join(', '));
    printResult(flags, { paused, queues, tenant }, () =>
      paused ? `Paused ${what}. Running commands will finish.` : `Resumed ${what}.`,
    );
  });
}
