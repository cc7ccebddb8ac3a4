// Listing and finding commands.
import type {
  AttemptRecord,
  CommandDetail,
  CommandFilter,
  CommandState,
  CommandSummary,
  FindOptions,
} from '@keelq/core';
import { couldBeId, DETAILS, decodePayload, type Ending, invalidOption, LIMITS } from '@keelq/core/storage';
import { debounceKeyOf, decodeRecord, type StoredRecord, unreadableBytes } from '../format/record.js';
import { Script } from '../lua/script.js';
import type { ScriptClient } from '../transport/script-client.js';

const LIST = new Script('list');
const FIND = new Script('find');

/** See listing.lua. */
type Source = CommandState | 'claimed' | 'failedSoFar';

/** The order in which commands move, so that one which moves on during a selection is still met. */
const PENDING_SOURCES: readonly Source[] = ['blocked', 'delayed', 'waiting', 'ready', 'claimed'];

const CURSORS: Readonly<Record<CommandState, RegExp>> = {
  ready: /^((high|low)\t|plain\t-?\d{1,15}$)/,
  running: /^scan\t\d{1,20} \d{1,6}$/,
  delayed: /^due\t\d+(\.\d+)?(e\+\d+)? /,
  waiting: /^due\t(inf|\d+(\.\d+)?(e\+\d+)?) /,
  blocked: /^key\t/,
  failed: /^time\t\(\d{1,20} -inf$/,
  completed: /^kept\t\d{16}$/,
};

interface SummaryFacts {
  readonly state: CommandState;
  readonly cancelled?: true;
  readonly wakeAt?: number;
  /** Of a completed command, as JSON. */
  readonly ending?: string;
}

interface DetailFacts extends SummaryFacts {
  readonly worker?: string;
  readonly progress?: string;
  readonly result?: string;
  readonly logs: string;
  readonly runs: string;
  readonly parent?: string;
  readonly journaled: boolean;
}

interface PageRequest extends CommandFilter {
  readonly source: Source;
  readonly cursor: string;
  readonly limit: number;
  readonly idsOnly?: true;
}

async function readPage(
  redis: ScriptClient,
  queue: string,
  request: PageRequest,
): Promise<[cursor: string, ...fields: string[]]> {
  const { name, group, tenant } = request;
  // The script's JSON reader refuses half a surrogate pair, and nothing stored has one.
  if ([name, group, tenant].some((text) => text?.isWellFormed() === false)) return [''];
  return (await redis.run(LIST, queue, [JSON.stringify(request)])) as [string];
}

export async function listCommands(
  redis: ScriptClient,
  queue: string,
  {
    state,
    cursor: given = '',
    limit,
    name,
    group,
    tenant,
  }: CommandFilter & { state: CommandState; cursor?: string; limit: number },
): Promise<{ commands: CommandSummary[]; cursor: string | undefined }> {
  const cursor = Buffer.from(given, 'base64url').toString();
  if (given !== '' && !CURSORS[state].test(cursor)) throw invalidOption('cursor', 'one that a page returned', given);
  const [next, ...fields] = await readPage(redis, queue, { source: state, cursor, limit, name, group, tenant });
  const commands: CommandSummary[] = [];
  for (let at = 0; at < fields.length; at += 3) {
    const [id = '', facts = '', head = ''] = fields.slice(at, at + 3);
    commands.push(toSummary(queue, decodeRecord(id, head), JSON.parse(facts)));
  }
  return { commands, cursor: next === '' ? undefined : Buffer.from(next).toString('base64url') };
}

export async function* selectCommands(
  redis: ScriptClient,
  queue: string,
  from: 'pending' | CommandState,
  { name, group, tenant }: CommandFilter,
): AsyncGenerator<string[]> {
  const sources = from === 'pending' ? PENDING_SOURCES : [from === 'failed' ? 'failedSoFar' : from];
  const seen = new Set<string>();
  const isNew = (id: string): boolean => sources.length === 1 || seen.size < seen.add(id).size;
  for (const source of sources as Source[]) {
    let cursor = '';
    do {
      const request = { source, cursor, limit: LIMITS.batchCount, idsOnly: true, name, group, tenant } as const;
      const [next, ...fields] = await readPage(redis, queue, request);
      cursor = next;
      yield fields.filter((field, index) => index % 3 === 0 && isNew(field));
    } while (cursor !== '');
  }
}

export async function findCommand(
  redis: ScriptClient,
  queue: string,
  id: string,
  { content = true, decode = decodePayload }: FindOptions,
): Promise<CommandDetail | undefined> {
  if (!couldBeId(id)) return undefined;
  const [factsText, value] = (await redis.run(FIND, queue, [JSON.stringify({ id, content })], {
    buffers: true,
  })) as Buffer[];
  if (!factsText || !value) return undefined;
  const facts: DetailFacts = JSON.parse(factsText.toString());
  const text = value.toString();
  const record = decodeRecord(id, text);
  const parent = facts.parent === undefined ? undefined : JSON.parse(facts.parent);
  return {
    ...toSummary(queue, record, facts),
    ...(content && !facts.ending
      ? contentOf(record, value)
      : { payload: undefined, metadata: undefined, bytes: undefined }),
    progress: facts.progress === undefined ? undefined : decode(facts.progress),
    result: facts.result === undefined ? undefined : decode(facts.result),
    logs: linesOf(facts.logs),
    runs: linesOf<AttemptRecord>(facts.runs).slice(-DETAILS.attempts),
    parent: parent && { queue: parent.queue ?? queue, id: parent.id },
    debounceKey: debounceKeyOf(text),
    journaled: facts.journaled,
    worker: facts.worker,
  };
}

function linesOf<Line>(text: string): Line[] {
  return text.split('\n').flatMap((line) => (line === '' ? [] : JSON.parse(line)));
}

function toSummary(
  queue: string,
  record: StoredRecord,
  { state, cancelled, wakeAt, ending: endingText }: SummaryFacts,
): CommandSummary {
  const ending: Ending | undefined = endingText === undefined ? undefined : JSON.parse(endingText);
  const { id, crashes, priority, orderingKey, tenant } = record;
  const { name, attempts, createdAt, error } = ending ?? record;
  const recordedDueAt = state === 'failed' ? undefined : record.dueAt;
  return {
    id,
    queue,
    name,
    state,
    cancelled: cancelled ?? ending?.state === 'cancelled',
    attempts,
    crashes,
    priority,
    orderingKey,
    tenant,
    createdAt,
    dueAt: state === 'waiting' ? wakeAt : recordedDueAt,
    failedAt: state === 'failed' ? record.dueAt : undefined,
    completedAt: ending?.finishedAt,
    error,
  };
}

function contentOf(record: StoredRecord, value: Buffer): Pick<CommandDetail, 'payload' | 'metadata' | 'bytes'> {
  try {
    return {
      payload: decodePayload(record.name === '' ? '' : record.payload),
      metadata:
        record.metadata === undefined ? undefined : (decodePayload(record.metadata) as CommandDetail['metadata']),
      bytes: record.original === undefined ? undefined : Buffer.from(record.original, 'base64'),
    };
  } catch {
    return { payload: undefined, metadata: undefined, bytes: unreadableBytes(value) };
  }
}
