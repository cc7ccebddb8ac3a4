import { LIMITS } from '../limits.js';
import {
  type CommandFilter,
  type CommandPage,
  type CommandState,
  type CommandSummary,
  checkListQuery,
  checkSelection,
  type ListQuery,
  matchesFilter,
} from '../storage/inspector.js';
import { type Cursor, formatCursor, parseCursor } from './cursor.js';
import { type Entry, isCancelling } from './entry.js';
import { NEVER } from './limiter.js';
import { bySpot, endOf, type Spot } from './lines.js';
import type { Queue } from './queue.js';

/** A stretch of the commands that are kept in one state. */
interface Range {
  readonly kept: CommandState;
  readonly after?: Spot;
}

/** The blocked come first, so that removing all the pending commands makes none of them ready. */
const PENDING_STATES = ['blocked', 'delayed', 'waiting', 'ready', 'running'] as const;

export function list(queue: Queue, query: ListQuery): CommandPage {
  const limit = checkListQuery(query);
  const commands: CommandSummary[] = [];
  let seen = 0;
  let next: string | undefined;
  for (const [range, entry] of walk(queue, query.state, parseCursor(query.cursor))) {
    if (commands.length === limit || seen++ === LIMITS.batchCount) return { commands, cursor: next };
    const summary = summaryOf(queue, entry);
    if (matchesFilter(summary, query)) commands.push(summary);
    next = formatCursor(entry, range);
  }
  return { commands, cursor: undefined };
}

/** The commands of a state from the cursor on, each with the index of its range. Nothing may change meanwhile. */
function* walk(queue: Queue, state: CommandState, cursor?: Cursor): Generator<[number, Entry]> {
  // A due command is listed at the place where it will run.
  if (state === 'ready') queue.backlog.promoteDelayed();
  for (const [index, { kept, after }] of rangesOf(state, queue.now()).entries()) {
    if (cursor && index < cursor.range) continue;
    const resumes = cursor?.range === index && (!after || bySpot(cursor, after) > 0);
    for (const entry of queue.backlog.states[kept].from(resumes ? cursor : after)) {
      if (queue.backlog.stateOf(entry) === state) yield [index, entry];
    }
  }
}

/** Prefetched commands are listed ahead of the other ready ones. */
function rangesOf(state: CommandState, now: number): Range[] {
  if (state === 'delayed') return [{ kept: state, after: endOf(now) }];
  if (state !== 'ready') return [{ kept: state }];
  return [{ kept: 'running' }, { kept: 'ready' }];
}

/** Takes the ids as they are at the start, so that what the caller does with one page cannot disturb the next. */
export function* select(queue: Queue, from: 'pending' | CommandState, filter: CommandFilter): Generator<string[]> {
  checkSelection(from, filter);
  const states = from === 'pending' ? PENDING_STATES : [from];
  const entries = queue.atOneMoment(() =>
    states.flatMap((state) => Array.from(walk(queue, state), ([, entry]) => entry)),
  );
  if (from === 'failed') entries.reverse();
  const ids = entries.filter((entry) => matchesFilter(summaryOf(queue, entry), filter)).map(({ id }) => id);
  for (let start = 0; start < ids.length; start += LIMITS.batchCount) yield ids.slice(start, start + LIMITS.batchCount);
}

export function summaryOf({ backlog }: Queue, entry: Entry): CommandSummary {
  const { id, command, attempts, crashes, createdAt, dueAt, ending, error } = entry;
  const state = backlog.stateOf(entry);
  const { priority = 0, orderingKey, tenant } = state === 'completed' ? ({} as Partial<typeof command>) : command;
  return {
    id,
    queue: command.queue,
    name: command.name,
    state,
    cancelled: ending?.state === 'cancelled' || isCancelling(entry),
    attempts,
    crashes: state === 'completed' ? 0 : crashes,
    priority,
    orderingKey,
    tenant,
    createdAt,
    dueAt: state === 'waiting' ? wakeAtOf(entry) : dueAt,
    failedAt: state === 'failed' ? ending?.finishedAt : undefined,
    completedAt: state === 'completed' ? ending?.finishedAt : undefined,
    error,
  };
}

function wakeAtOf({ rank }: Entry): number | undefined {
  return rank === NEVER ? undefined : rank;
}
