import { KeelqError } from '../errors.js';
import type { ChildEntry } from '../storage/journal.js';
import { fromStoredError } from '../storage/stored-error.js';
import type { StepJournal } from './step-journal.js';
import { childPrefix, groupName, parseEntry } from './step-record.js';

/** What has become of a call's children, by their positions in the handler's list. */
export interface ChildEndings {
  /** Encoded. Null for a result of undefined, and for a child that is in `failed`. */
  readonly results: (string | null)[];
  /** The children that gave no result. */
  readonly failed: Map<number, ChildEntry>;
}

/**
 * Reads the first `rounds` groups of a call, a page at a time. A round holds, in order, the children that had no
 * result after the rounds before it, so each of its entries belongs to the next such position.
 */
export async function readEndings(journal: StepJournal, order: number, rounds: number): Promise<ChildEndings> {
  const endings: ChildEndings = { results: [], failed: new Map() };
  const { results, failed } = endings;
  for (let round = 0; round < rounds; round++) {
    let position = 0;
    for await (const { entries } of journal.pages(childPrefix(groupName(order, round)))) {
      for (const [key, text] of entries) {
        while (hasResult(endings, position)) position += 1;
        const child = parseEntry<ChildEntry>(key, text);
        const result = resultOf(child);
        results[position] = result ?? null;
        if (result === undefined) failed.set(position, child);
        else failed.delete(position);
        position += 1;
      }
    }
  }
  return endings;
}

export function hasResult({ results, failed }: ChildEndings, position: number): boolean {
  return position < results.length && !failed.has(position);
}

/** Undefined when there is none, which includes a child whose result could not be encoded. */
function resultOf({ ending }: ChildEntry): string | null | undefined {
  if (typeof ending !== 'object' || ending.state !== 'succeeded' || ending.error) return undefined;
  return ending.result ?? null;
}

/** The child's own error, if it has one, is the `cause`. */
export function childError(step: string, { id, ending }: ChildEntry): KeelqError {
  const error = (message: string, cause?: Error): KeelqError =>
    new KeelqError('KEELQ_CHILD_FAILED', `Child ${id} of step "${step}" ${message}`, cause && { cause });
  if (typeof ending !== 'object') return error('was not dispatched, because its id is taken');
  if (ending.state === 'cancelled') {
    return error('was cancelled or deleted', new KeelqError('KEELQ_CANCELLED', `"${ending.name}" was cancelled`));
  }
  const verdict = ending.state === 'failed' ? 'failed' : 'has no result';
  return ending.error ? error(`${verdict}: ${ending.error.message}`, fromStoredError(ending.error)) : error(verdict);
}
