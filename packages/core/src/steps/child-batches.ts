import { isPromise } from '../command/validation.js';
import { sizeOf } from '../dispatch/write-batcher.js';
import { PermanentError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { SPAWN_COUNT } from '../storage/journal.js';
import type { NewCommand } from '../storage/writer.js';
import { type ChildEndings, hasResult } from './child-endings.js';
import { type ChildPreparer, toSpawnError } from './prepare-child.js';
import { type Child, type Children, STEP_LIMITS } from './steps.js';

export interface ChildBatch {
  readonly children: readonly NewCommand[];
  readonly last: boolean;
}

/** What earlier starts of the handler have done for a call. */
export interface SpawnProgress {
  readonly earlierRounds: ChildEndings;
  /** How many children this round has already stored. */
  readonly spawned: number;
}

/** Walks the children once, and yields those that are still to be stored, in batches that storage takes whole. */
export async function* childBatches(
  step: string,
  children: Children,
  preparer: ChildPreparer,
  { earlierRounds, spawned }: SpawnProgress,
): AsyncGenerator<ChildBatch> {
  if (Array.isArray(children) && children.length > STEP_LIMITS.children) throw tooMany(step);
  let batch: NewCommand[] = [];
  let bytes = 0;
  let position = -1;
  let toSkip = spawned;
  try {
    for await (const slice of slicesOf(children)) {
      for (const child of slice) {
        position += 1;
        if (position === STEP_LIMITS.children) throw tooMany(step);
        if (hasResult(earlierRounds, position) || toSkip-- > 0) continue;
        const prepared = preparer.prepare(child, earlierRounds.failed.get(position));
        const command = isPromise(prepared) ? await prepared : prepared;
        if (batch.length === SPAWN_COUNT || (batch.length > 0 && bytes + sizeOf(command) > LIMITS.batchBytes)) {
          yield { children: batch, last: false };
          batch = [];
          bytes = 0;
        }
        batch.push(command);
        bytes += sizeOf(command);
      }
    }
  } catch (error) {
    throw toSpawnError(error, step, position);
  }
  yield { children: batch, last: true };
}

/** A synchronous iterable is one slice, so that its children do not cost a promise each. */
async function* slicesOf(children: Children): AsyncGenerator<Iterable<Child>> {
  if (Symbol.iterator in children) yield children;
  else for await (const child of children) yield [child];
}

function tooMany(step: string): PermanentError {
  return new PermanentError(
    `Step "${step}" has more than ${STEP_LIMITS.children} children. Give each child a part of the list`,
  );
}
