import type { CommandDetail, CommandFilter, Inspector, OperatorAction } from '@keelq/core';
import { messageOf } from '@keelq/core/storage';
import { chooseQueues, withConnection } from '../../config/connection.js';
import { type Count, countGroup, type Group, runAction, SOURCES, type Source } from '../../operations/actions.js';
import { findCommand, LookupError } from '../../operations/lookup.js';
import { type CommonFlags, type FilterFlags, filterOf, UsageError } from '../flags.js';
import { warnOfMisspeltName } from '../misspelling.js';
import { confirm } from '../terminal/confirm.js';
import { printProblem, printResult } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { plural, printable } from '../terminal/text.js';

interface ActionFlags extends CommonFlags, FilterFlags {
  readonly all?: boolean;
  readonly state?: Source;
  readonly yes?: boolean;
}

interface Job {
  readonly action: OperatorAction;
  readonly inspector: Inspector;
  readonly queues: readonly string[];
}

interface Outcome {
  readonly changed: number;
  /** The ids that were asked for and left as they were. */
  readonly problems: readonly { readonly id: string; readonly reason: string }[];
}

const WORDS = {
  retry: { verb: 'Retry', done: 'Retried', asks: false },
  'run-now': { verb: 'Bring forward', done: 'Brought forward', asks: false },
  delete: { verb: 'Delete', done: 'Deleted', asks: true },
  cancel: { verb: 'Cancel', done: 'Cancelled', asks: true },
};

export function verbFor(action: OperatorAction): (flags: ActionFlags, ids: readonly string[]) => Promise<number> {
  return (flags, given) => {
    // From `xargs`, the blank lines of a Windows file arrive as carriage returns.
    const ids = given.filter((id) => id.trim() !== '');
    const filtered = (flags.name ?? flags.error ?? flags.tenant) !== undefined;
    if ([ids.length > 0, filtered, flags.all].filter(Boolean).length !== 1) {
      throw new UsageError('Say which commands in one way: ids, a filter such as --name, or --all');
    }
    return withConnection(flags, async ({ inspector }) => {
      const job = { action, inspector, queues: await chooseQueues(inspector, flags) };
      const outcome = ids.length > 0 ? await applyToIds(job, ids, flags.state) : await applyToMatches(job, flags);
      if (outcome.changed === 0) await warnOfMisspeltName(inspector, job.queues, flags.name);
      for (const { reason } of outcome.problems) printProblem(reason);
      printResult(flags, { action, ...outcome }, () => `${describe(action, outcome.changed)}.`);
      return outcome.problems.length > 0 ? 1 : 0;
    });
  };
}

function describe(action: OperatorAction, changed: number): string {
  return `${WORDS[action].done} ${plural(changed, 'command')}`;
}

async function applyToIds(job: Job, ids: readonly string[], wanted: Source | undefined): Promise<Outcome> {
  const { action, inspector, queues } = job;
  const distinct = new Set(ids);
  const problems: { id: string; reason: string }[] = [];
  for (const id of distinct) {
    try {
      const command = await findCommand(inspector, queues, id, { content: false });
      const { queue, state } = command;
      const request = { action, queue, ids: [command.id], state };
      const obstacle = obstacleTo(action, command, wanted);
      if (obstacle || (await last(runAction(inspector, request))) === 0) {
        const why = obstacle ?? 'it has just changed, or was already cancelled';
        problems.push({ id, reason: `Cannot ${WORDS[action].verb.toLowerCase()} "${command.id}": ${why}` });
      }
    } catch (error) {
      if (!(error instanceof LookupError)) throw error;
      const hint = error.queues.length === 0 ? '. For every command of that name, use --name' : '';
      problems.push({ id, reason: error.message + hint });
    }
  }
  return { changed: distinct.size - problems.length, problems };
}

function obstacleTo(
  action: OperatorAction,
  { state, name }: CommandDetail,
  wanted: Source | undefined,
): string | undefined {
  const isPending = state !== 'failed' && state !== 'completed';
  const needed = wanted ?? (action === 'retry' || action === 'run-now' ? SOURCES[action][0] : undefined);
  if (needed && needed !== state && !(needed === 'pending' && isPending)) return `it is ${state}, not ${needed}`;
  if (action === 'retry' && name === '') return 'its stored value is not a command';
  if (action === 'cancel' && !isPending) return `it has already ${state}. "keelq delete" removes it`;
  return undefined;
}

async function applyToMatches({ action, inspector, queues }: Job, flags: ActionFlags): Promise<Outcome> {
  const from = flags.state ?? SOURCES[action][0];
  const filter = filterOf(flags);
  let groups: (Group & Partial<Count>)[] = queues.map((queue) => ({ ...filter, queue, from }));
  let total: number | undefined;
  if (WORDS[action].asks && !flags.yes) {
    groups = await Promise.all(groups.map(async (one) => ({ ...one, ...(await last(countGroup(inspector, one))) })));
    total = groups.reduce((sum, { count = 0 }) => sum + count, 0);
    if (total === 0) return { changed: 0, problems: [] };
    const which = plural(total, `${from} command`) + describeFilter(filter);
    await confirm(printable(`${WORDS[action].verb} ${which} in ${queues.join(', ')}?`));
  }
  let changed = 0;
  await withProgress(async (show) => {
    for (const group of groups) {
      const before = changed;
      for await (const count of runAction(inspector, { ...group, action })) {
        changed = before + count;
        show(describe(action, changed), changed, total);
      }
    }
  }).catch((cause) => {
    throw new Error(`${describe(action, changed)} or more, then stopped: ${messageOf(cause)}`, { cause });
  });
  return { changed, problems: [] };
}

function describeFilter({ name, group, tenant }: CommandFilter): string {
  const parts = [
    name && ` named "${name}"`,
    tenant && ` of the tenant "${tenant}"`,
    group && ` with the error "${group}"`,
  ];
  return parts.filter(Boolean).join('');
}

async function last<Step>(steps: AsyncIterable<Step>): Promise<Step | undefined> {
  let latest: Step | undefined;
  for await (const step of steps) latest = step;
  return latest;
}
