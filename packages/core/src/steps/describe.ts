// A command's steps as an operator or a caller sees them. It needs a repository only, and no handler.
import { invalidOption } from '../limits.js';
import type { ChildEntry, GroupEntry } from '../storage/journal.js';
import type { QueueRepository } from '../storage/repository.js';
import {
  childPrefix,
  GROUP_PREFIX,
  groupName,
  pagesOf,
  parseEntry,
  parseStepKey,
  type ReadJournal,
  recordKey,
  STEP_PREFIX,
  type StepRecord,
} from './step-record.js';

/** A `run` appears once an attempt at it has ended. Times are milliseconds since the epoch, on storage's clock. */
export interface StepStatus
  extends Pick<StepRecord, 'kind' | 'state' | 'startedAt' | 'endedAt' | 'attempts' | 'until' | 'topic' | 'error'> {
  readonly name: string;
  /** After an operator's retry, of the children that were dispatched again. `total` is absent until all are. */
  readonly children?: Pick<GroupEntry, 'total' | 'spawned' | 'ended' | 'failed'>;
  /** The value of a `run` or a `waitFor`, if `decode` was given. */
  readonly value?: unknown;
}

export interface ChildStatus {
  readonly queue: string;
  readonly id: string;
  /** A `duplicate` was not dispatched, because its id was taken. */
  readonly state: 'pending' | 'succeeded' | 'failed' | 'cancelled' | 'duplicate';
}

export interface ChildPage {
  readonly children: readonly ChildStatus[];
  readonly cursor: string | undefined;
}

type Journals = Pick<QueueRepository, 'journals'>;

const CHILDREN_PER_PAGE = 100;

/** In the order in which they started. Empty for a command without steps, and for one that is gone. */
export async function describeSteps(
  { journals }: Journals,
  queue: string,
  id: string,
  { decode }: { readonly decode?: (text: string) => unknown } = {},
): Promise<StepStatus[]> {
  const read: ReadJournal = (prefix, after) => journals.read(queue, id, prefix, after);
  const records: [string, StepRecord][] = [];
  for await (const { entries } of pagesOf(read, STEP_PREFIX)) {
    for (const [key, text] of entries) {
      const { name, isError } = parseStepKey(key);
      if (!isError) records.push([name, parseEntry(key, text)]);
    }
  }
  const groups = records.some(([, record]) => isCall(record)) ? await readGroups(read) : undefined;
  records.sort(([, a], [, b]) => a.order - b.order);
  return records.map(([name, record]) => {
    const { order, round, value, results: _results, endOrder: _endOrder, ...shown } = record;
    const { total, spawned = 0, ended = 0, failed = 0 } = groups?.get(groupName(order, round)) ?? {};
    // A call that had no children to dispatch has no group.
    const children = { total: record.state === 'succeeded' ? spawned : total, spawned, ended, failed };
    return {
      name,
      ...shown,
      ...(isCall(record) && { children }),
      ...(decode && value !== undefined && { value: decode(value) }),
    };
  });
}

/** A page of the children of one step, in the order of their dispatch. */
export async function listChildren(
  { journals }: Journals,
  queue: string,
  id: string,
  step: string,
  cursor?: string,
): Promise<ChildPage> {
  if (cursor !== undefined && !/^\d{7}$/.test(cursor)) throw invalidOption('cursor', 'that of an earlier page', cursor);
  const key = recordKey(step.toWellFormed());
  const [first] = (await journals.read(queue, id, key)).entries;
  if (first?.[0] !== key) return { children: [], cursor: undefined };
  const { order, round } = parseEntry<StepRecord>(...first);
  const prefix = childPrefix(groupName(order, round));
  const { entries, more } = await journals.read(queue, id, prefix, cursor && prefix + cursor);
  const page = entries.slice(0, CHILDREN_PER_PAGE);
  return {
    children: page.map((entry) => toChildStatus(parseEntry(...entry))),
    cursor: more || page.length < entries.length ? page.at(-1)?.[0].slice(prefix.length) : undefined,
  };
}

function isCall({ kind }: StepRecord): boolean {
  return kind === 'call' || kind === 'callMany';
}

async function readGroups(read: ReadJournal): Promise<Map<string, GroupEntry>> {
  const groups = new Map<string, GroupEntry>();
  for await (const { entries } of pagesOf(read, GROUP_PREFIX)) {
    for (const [key, text] of entries) groups.set(key.slice(GROUP_PREFIX.length), parseEntry(key, text));
  }
  return groups;
}

function toChildStatus({ queue, id, ending }: ChildEntry): ChildStatus {
  return { queue, id, state: typeof ending === 'object' ? ending.state : (ending ?? 'pending') };
}
