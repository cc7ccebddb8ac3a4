import { knownQueues, withConnection } from '../../config/connection.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { printable } from '../terminal/text.js';

export function pause(flags: CommonFlags, queues: readonly string[]): Promise<void> {
  return setPaused(flags, queues, true);
}

export function resume(flags: CommonFlags, queues: readonly string[]): Promise<void> {
  return setPaused(flags, queues, false);
}

function setPaused(flags: CommonFlags, given: readonly string[], paused: boolean): Promise<void> {
  return withConnection(flags, async (connection) => {
    const named = [...new Set([...given, ...(flags.queue ?? [])])];
    const known = await knownQueues(connection);
    // Pausing a misspelt name would create that queue, and leave the real one running.
    const stranger = named.find((queue) => !known.includes(queue));
    if (stranger !== undefined)
      throw new Error(`There is no queue "${stranger}", so nothing was changed. The queues are: ${known.join(', ')}`);
    const queues = named.length > 0 ? named : known;
    for (const queue of queues) await connection.inspector.setPaused(queue, paused);
    const names = printable(queues.join(', '));
    printResult(flags, { paused, queues }, () =>
      paused ? `Paused ${names}. Running commands will finish.` : `Resumed ${names}.`,
    );
  });
}
