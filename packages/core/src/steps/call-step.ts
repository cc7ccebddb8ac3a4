/*
 * `call` and `callMany`. The children of a call are one group in storage, which counts their endings and wakes the
 * parent once, when the group is decided. A start of the handler finds the call in one of four positions:
 *
 * 1. New. It spawns the children a batch at a time, each batch in one write with the step's record, and waits.
 * 2. Half spawned, after a crash. It skips as many children as the group has, and goes on.
 * 3. Spawned. It waits again or, if the group is decided, reads the results.
 * 4. Failed, and retried by an operator. It spawns a new round, of only those children that gave no result.
 */
import type { GroupEntry } from '../storage/journal.js';
import { type ChildBatch, childBatches } from './child-batches.js';
import { type ChildEndings, childError, readEndings } from './child-endings.js';
import { insideStep } from './inside-step.js';
import { ChildPreparer } from './prepare-child.js';
import {
  attemptAt,
  decodeValue,
  failAttempt,
  failStep,
  type OpenStep,
  type StepOutcome,
  type StepScope,
} from './step-outcome.js';
import { childPrefix, groupName, parseEntry, type StepRecord } from './step-record.js';
import type { CallOptions, Children } from './steps.js';

export interface Call {
  readonly children: Children;
  readonly options: CallOptions | undefined;
  readonly settled: boolean;
}

/** The next batches are prepared while these are on their way. */
const WRITES_IN_FLIGHT = 4;

/** Results up to this many characters in all are copied into the step's record. */
const COPIED_RESULTS_LENGTH = 4096;

/** A group that has failed gives no second signal, so a retried call looks for its last children this often. */
const POLL_MS = { min: 1000, max: 60_000 };

export async function callStep(scope: StepScope, step: OpenStep, call: Call): Promise<StepOutcome> {
  const { name, record } = step;
  if (record.state === 'succeeded') return { type: 'value', value: await recordedValue(scope, step, call) };
  const group = step.isNew ? undefined : await scope.journal.group(groupName(record.order, record.round));
  if (record.state === 'failed') return startNextRound(scope, step, call, group);
  // Even a half-spawned group may have failed, and then it has given its one signal.
  if (group?.failFast && group.failed > 0) return failByChild(scope, step, group);
  if (group?.total === undefined) return spawn(scope, name, record, call, group?.spawned ?? 0);
  return group.ended < group.total ? { type: 'wait' } : finish(scope, name, record, call);
}

async function startNextRound(
  scope: StepScope,
  { name, record }: OpenStep,
  call: Call,
  group: GroupEntry | undefined,
): Promise<StepOutcome> {
  const { kind, order, startedAt, round = 0, endedAt = 0 } = record;
  if (group && group.ended < group.spawned) {
    const now = scope.host.now();
    return { type: 'wait', wakeAt: Math.ceil(now + Math.min(POLL_MS.max, POLL_MS.min + (now - endedAt) / 100)) };
  }
  return spawn(scope, name, { kind, order, state: 'waiting', startedAt, round: round + 1 }, call, 0);
}

async function spawn(
  scope: StepScope,
  name: string,
  record: StepRecord,
  call: Call,
  spawned: number,
): Promise<StepOutcome> {
  const { host, journal } = scope;
  const attempts = attemptAt(record);
  const earlierRounds = await readEndings(journal, record.order, record.round ?? 0);
  const writes: Promise<void>[] = [];
  let batches: AsyncGenerator<ChildBatch> | undefined;
  const nextBatch = async (): Promise<ChildBatch> => {
    batches ??= childBatches(name, call.children, new ChildPreparer(scope, call.options), { earlierRounds, spawned });
    return (await batches.next()).value;
  };
  try {
    for (let last = false; !last; ) {
      let batch: ChildBatch;
      try {
        batch = await insideStep(scope, name, nextBatch);
      } catch (error) {
        await Promise.all(writes);
        return await failAttempt(scope, name, { ...record, attempts }, error);
      }
      // An iterable that saw the abort may have ended early.
      if (host.abortReason) throw host.abortReason;
      if (spawned === 0 && batch.children.length === 0) return await finish(scope, name, record, call);
      last = batch.last;
      const written = writeBatch(scope, name, record, call, batch);
      // It is awaited a few batches later, and must not count as unhandled until then.
      written.catch(() => undefined);
      if (writes.push(written) === WRITES_IN_FLIGHT) await writes.shift();
    }
    await Promise.all(writes);
    return { type: 'wait' };
  } finally {
    // This lets an iterable that was left half way close its cursor.
    await batches?.return(undefined);
  }
}

async function writeBatch(
  { journal, bus }: StepScope,
  name: string,
  { kind, order, startedAt, round }: StepRecord,
  { settled }: Call,
  batch: ChildBatch,
): Promise<void> {
  const spawn = { group: groupName(order, round), ...batch, failFast: !settled, resume: round !== undefined };
  await journal.save(name, { kind, order, state: 'waiting', startedAt, round }, { spawn });
  if (!bus.emit) return;
  for (const child of batch.children) {
    bus.emit({
      type: 'dispatched',
      id: child.id,
      name: child.name,
      queue: child.queue,
      route: 'queue',
      duplicate: false,
    });
  }
}

async function failByChild(scope: StepScope, { name, record }: OpenStep, group: GroupEntry): Promise<StepOutcome> {
  const prefix = childPrefix(groupName(record.order, record.round));
  const key = prefix + String(group.firstFailed ?? 0).padStart(7, '0');
  const { entries } = await scope.host.read(key);
  return failStep(scope, name, record, childError(name, parseEntry(key, entries[0]?.[1] ?? '')));
}

async function finish(scope: StepScope, name: string, record: StepRecord, call: Call): Promise<StepOutcome> {
  const { host, journal } = scope;
  const { kind, order, startedAt, round } = record;
  const endings = await readEndings(journal, order, (round ?? 0) + 1);
  const [failed] = endings.failed.values();
  if (failed && !call.settled) return failStep(scope, name, record, childError(name, failed));
  const value = toValue(scope, name, record, call, endings);
  const isSmall = endings.results.reduce((sum, text) => sum + 1 + (text?.length ?? 0), 0) <= COPIED_RESULTS_LENGTH;
  const results = !failed && isSmall && journal.makeRoomFor(endings.results.join('')) ? endings.results : undefined;
  await journal.save(name, { kind, order, state: 'succeeded', startedAt, endedAt: host.now(), round, results });
  return { type: 'value', value };
}

async function recordedValue(scope: StepScope, { name, record }: OpenStep, call: Call): Promise<unknown> {
  const endings = record.results
    ? { results: [...record.results], failed: new Map() }
    : await readEndings(scope.journal, record.order, (record.round ?? 0) + 1);
  return toValue(scope, name, record, call, endings);
}

function toValue(scope: StepScope, name: string, { kind }: StepRecord, call: Call, endings: ChildEndings): unknown {
  const values = endings.results.map((text, position) => {
    const failed = endings.failed.get(position);
    // Only a deploy that took `settled` away can leave a failed child here without it.
    if (failed && !call.settled) throw childError(name, failed);
    if (failed) return { status: 'rejected', reason: childError(name, failed) };
    const value = decodeValue(scope, text);
    return call.settled ? { status: 'fulfilled', value } : value;
  });
  return kind === 'call' ? values[0] : values;
}
