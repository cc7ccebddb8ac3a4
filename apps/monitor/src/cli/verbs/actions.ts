import type { CommandDetail, Inspector, QueueStatus } from '@keelq/core';
import { messageOf } from '@keelq/core/storage';
import { chooseQueues, withConnection } from '../../config/connection.js';
import { findCommand, LookupError } from '../../operations/lookup.js';
import { statusesOf } from '../../operations/statuses.js';
import { type CommonFlags, UsageError } from '../flags.js';
import { warnOfMisspeltName } from '../misspelling.js';
import { confirm } from '../terminal/confirm.js';
import { printProblem, printResult } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { plural, printable } from '../terminal/text.js';

type Action = 'retry' | 'delete' | 'cancel';
type Side = 'pending' | 'failed';

interface ActionFlags extends CommonFlags {
  readonly name?: string;
  readonly all?: boolean;
  readonly state?: Side;
  readonly yes?: boolean;
}

interface Job {
  readonly action: Action;
  readonly inspector: Inspector;
  readonly queues: readonly string[];
}

interface Outcome {
  readonly changed: number;
  /** The ids that were asked for and left as they were. */
  readonly problems: readonly { readonly id: string; readonly reason: string }[];
}

const WORDS = {
  retry: { verb: 'Retry', done: 'Retried' },
  delete: { verb: 'Delete', done: 'Deleted' },
  cancel: { verb: 'Cancel', done: 'Cancelled' },
};

export const actions = { retry: verbFor('retry'), delete: verbFor('delete'), cancel: verbFor('cancel') };

function verbFor(action: Action): (flags: ActionFlags, ids: readonly string[]) => Promise<number> {
  return (flags, given) => {
    // From `xargs`, the blank lines of a Windows file arrive as carriage returns.
    const ids = given.filter((id) => id.trim() !== '');
    if ([ids.length > 0, flags.name !== undefined, flags.all].filter(Boolean).length !== 1) {
      throw new UsageError(`Say what to ${action} in one way: ids, --name or --all`);
    }
    if (ids.length > 0 && flags.state) throw new UsageError('--state goes with --name or --all, not with ids');
    return withConnection(flags, async ({ inspector }) => {
      const job = { action, inspector, queues: await chooseQueues(inspector, flags) };
      const outcome = ids.length > 0 ? await applyToIds(job, ids) : await applyToMatches(job, flags);
      if (outcome.changed === 0) await warnOfMisspeltName(inspector, job.queues, flags.name);
      for (const { reason } of outcome.problems) printProblem(reason);
      printResult(flags, { action, ...outcome }, () => `${describe(action, outcome.changed)}.`);
      return outcome.problems.length > 0 ? 1 : 0;
    });
  };
}

function describe(action: Action, changed: number): string {
  return `${WORDS[action].done} ${plural(changed, 'command')}`;
}

async function applyToIds({ action, inspector, queues }: Job, ids: readonly string[]): Promise<Outcome> {
  const distinct = new Set(ids);
  const problems: { id: string; reason: string }[] = [];
  for (const id of distinct) {
    try {
      const command = await findCommand(inspector, queues, id);
      const changed = await inspector.apply(action, command.queue, [command.id]);
      if (changed === 0) problems.push({ id, reason: `Cannot ${action} "${command.id}": ${whyNot(action, command)}` });
    } catch (error) {
      if (!(error instanceof LookupError)) throw error;
      const hint = error.queues.length === 0 ? '. For every command of that name, use --name' : '';
      problems.push({ id, reason: error.message + hint });
    }
  }
  return { changed: distinct.size - problems.length, problems };
}

function whyNot(action: Action, { state, name }: CommandDetail): string {
  if (action === 'retry' && state !== 'failed') return `it is ${state}, not failed`;
  if (action === 'retry' && name === '') return 'its stored value is not a command';
  if (action === 'cancel' && state === 'failed') return 'it has already failed. "keelq delete" removes it';
  return 'it has just ended, or was already cancelled';
}

async function applyToMatches(job: Job, { name, state, yes }: ActionFlags): Promise<Outcome> {
  const { action, inspector, queues } = job;
  const side = action === 'cancel' ? 'pending' : (state ?? 'failed');
  const asks = action !== 'retry' && !yes;
  const total = asks || name === undefined ? await countMatches(job, side, name) : undefined;
  if (asks && total === 0) return { changed: 0, problems: [] };
  if (asks) {
    const which = plural(total ?? 0, `${side} command`) + (name === undefined ? '' : ` named "${name}"`);
    await confirm(printable(`${WORDS[action].verb} ${which} in ${queues.join(', ')}?`));
  }
  let changed = 0;
  await withProgress(async (show) => {
    for (const queue of queues) {
      for await (const ids of inspector.select(queue, side, { name })) {
        changed += await inspector.apply(action, queue, ids);
        show(describe(action, changed), changed, total);
      }
    }
  }).catch((cause) => {
    throw new Error(`${describe(action, changed)} or more, then stopped: ${messageOf(cause)}`, { cause });
  });
  return { changed, problems: [] };
}

async function countMatches({ inspector, queues }: Job, side: Side, name: string | undefined): Promise<number> {
  if (name === undefined) {
    return (await statusesOf(inspector, queues)).reduce((sum, status) => sum + countSide(status, side), 0);
  }
  let count = 0;
  for (const queue of queues) for await (const ids of inspector.select(queue, side, { name })) count += ids.length;
  return count;
}

function countSide({ counts: { failed, ...pending } }: QueueStatus, side: Side): number {
  return side === 'failed' ? failed : Object.values(pending).reduce((sum, count) => sum + count);
}
