// A call that is made after a SELECT is meant for the new database, whether or not its caller has awaited the SELECT.
// Were it sent straight behind, it would run in the old one whenever the SELECT is refused or given up. So it waits
// until the SELECT has succeeded, and otherwise fails without being sent.
import type { Args } from '../node-redis/members.js';
import { type Call, commandName, type DatabaseChange } from '../retry/call.js';

function isSelect({ args }: { args: Args }): boolean {
  return commandName(args) === 'SELECT';
}

export function selectsDatabase(call: Call): boolean {
  return (call.traits.batch ?? [call]).some(isSelect);
}

export function followChange(select: Call): DatabaseChange {
  const change: DatabaseChange = { pending: true };
  const fail = (cause: Error): void => {
    change.pending = false;
    change.failure = new Error('The SELECT before it failed', { cause });
  };
  select.promise.then((reply) => {
    // A transaction succeeds as a whole even if its SELECT does not.
    const own = select.traits.batch ? (reply as unknown[])[select.traits.batch.findLastIndex(isSelect)] : reply;
    if (own instanceof Error) fail(own);
    else change.pending = false;
  }, fail);
  return change;
}

/** Sorts calls, given in their order, into those that may go out now and those that must wait. The rest are failed. */
export function siftBySelect(calls: readonly Call[]): { ready: Call[]; waiting: Call[] } {
  const ready: Call[] = [];
  const waiting: Call[] = [];
  for (const call of calls) {
    const change = call.traits.after;
    if (change?.failure) call.abandon(change.failure);
    else if (change?.pending || waiting.length > 0) waiting.push(call);
    else ready.push(call);
  }
  return { ready, waiting };
}
