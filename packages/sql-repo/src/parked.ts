import { CorruptCommandError } from '@keelq/core';
import { type RelaySource, toOperatorError } from '@keelq/core/storage';
import type { Runner } from './operations.js';

const DELETE = 'DELETE FROM commands WHERE token IN (SELECT value FROM json_each(?))';
const SET_ASIDE = 'UPDATE commands SET failed_at = ?, error = ? WHERE token = ?';

/** The file's pending rows, as a relay reads them. */
export function parkedRows(runner: Runner, onCorrupt: (error: CorruptCommandError) => void): RelaySource {
  return {
    // It is read each time, because a file that was deleted is made again with another name.
    name: () => runner.run('readName'),
    queues: () => runner.run('readQueues'),
    read: (queue, request) => runner.run('readOldest', queue, request),
    remove: async (rows) => runner.run('write', DELETE, JSON.stringify(rows.map(({ token }) => token))),
    async setAside({ token }, error) {
      await runner.run('write', SET_ASIDE, Date.now(), JSON.stringify(toOperatorError(error)), token);
      if (error instanceof CorruptCommandError) onCorrupt(error);
    },
    backlog: () => runner.run('readBacklog'),
  };
}
