/*
 * What core keeps in a command's journal. A step has one record, under `step/<name>`. A step that has failed for good
 * also has its error, under `step/<name>/error`. When that failure fails the command, storage erases the error and
 * keeps the record, which is how a later start knows that an operator wants the step tried again.
 */
import { PermanentError } from '../errors.js';
import type { JournalPage } from '../storage/journal.js';
import type { StoredError } from '../storage/stored-error.js';

export type StepKind = 'run' | 'sleep' | 'waitFor' | 'call' | 'callMany';
export type StepState = 'waiting' | 'retrying' | 'succeeded' | 'failed';

/** Times are on storage's clock. */
export interface StepRecord {
  readonly kind: StepKind;
  /** Rises with each step that a command starts. */
  readonly order: number;
  readonly state: StepState;
  readonly startedAt: number;
  readonly endedAt?: number;
  /** Rises with each ending that the handler is told of. A failure has one only if other steps ran beside it. */
  readonly endOrder?: number;
  /** Attempts used. Absent when the first one did not fail. */
  readonly attempts?: number;
  /** Why the latest attempt failed, for an operator. */
  readonly error?: Pick<StoredError, 'name' | 'message' | 'code'>;
  /** Encoded. Absent when it was undefined. */
  readonly value?: string;
  /** When a sleep ends or a wait times out. */
  readonly until?: number;
  readonly topic?: string;
  /** How often an operator has had a call's failed children dispatched again. Each round is one group in storage. */
  readonly round?: number;
  /** A copy of the children's encoded results, when they are small, which saves later starts a read. */
  readonly results?: readonly (string | null)[];
}

export type ReadJournal = (prefix: string, after?: string) => Promise<JournalPage>;

export const STEP_PREFIX = 'step/';
export const GROUP_PREFIX = 'group/';

/** Names and topics are any text, and keys are printable ASCII with slashes of their own. */
export const escapeName: (name: string) => string = encodeURIComponent;

export const recordKey = (name: string): string => STEP_PREFIX + escapeName(name);
export const errorKey = (name: string): string => `${recordKey(name)}/error`;
export const notePrefix = (topic: string): string => `note/${escapeName(topic)}/`;
export const groupName = (order: number, round = 0): string => `${order}.${round}`;
export const childPrefix = (group: string): string => `child/${group}/`;

/** When the notification with this key arrived. A key without a time counts as early enough for any wait. */
export function arrivalOf(noteKey: string): number {
  return Number(/\.(\d+)$/.exec(noteKey)?.[1] ?? 0);
}

export function parseStepKey(key: string): { name: string; isError: boolean } {
  const [, name = '', suffix] = key.split('/');
  return { name: decodeURIComponent(name), isError: suffix !== undefined };
}

export function parseEntry<Entry>(key: string, text: string): Entry {
  try {
    const entry = JSON.parse(text);
    if (typeof entry === 'object' && entry !== null) return entry;
  } catch {
    // The parser's message would quote the stored text, which may be private.
  }
  throw new PermanentError(`The journal entry ${JSON.stringify(key)} is not readable`);
}

export async function* pagesOf(read: ReadJournal, prefix: string): AsyncGenerator<JournalPage> {
  for (let after: string | undefined, more = true; more; ) {
    const page = await read(prefix, after);
    yield page;
    more = page.more;
    after = page.entries.at(-1)?.[0];
  }
}
