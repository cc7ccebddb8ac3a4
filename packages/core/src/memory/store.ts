import type { Debounce } from '../storage/five-methods.js';
import { PARENTS_OF_CHILD } from '../storage/journal.js';
import type { Overlap } from '../storage/schedules.js';
import type { NewCommand } from '../storage/writer.js';
import { debounceKeyOf, type Entry, isCancelling, newEntry, orderingKeyOf } from './entry.js';
import type { Queue } from './queue.js';

/** What became of a command that was given to storage. `entry` is the pending command that now stands for it. */
export type Stored =
  { readonly as: 'duplicate' } | { readonly as: 'new' | 'replacement' | 'debounced'; readonly entry: Entry };

/** The one way in for a dispatch, a relayed row, a tick and a child. */
export function store(queue: Queue, command: NewCommand): Stored {
  const { backlog, schedules, dedupeWindows } = queue;
  const { id, tick, dedupeMs, debounce, watch } = command;
  const tickRefused = tick && (!schedules.advance(tick) || overlaps(queue, command, tick.overlap));
  if (tick) queue.changed();
  if (tickRefused || isTaken(queue, command)) return duplicate(queue, command);
  if (dedupeMs) dedupeWindows.set(id, queue.now() + dedupeMs, dedupeMs);
  if (tick) schedules.noteTick(tick);
  const stored = debounce
    ? storeDebounced(queue, command, debounce)
    : storeAs(queue, newEntry({ ...command }, queue.now()));
  backlog.audience.register(watch, stored.entry.id);
  return stored;
}

export function duplicate({ backlog }: Queue, { id, watch }: NewCommand): Stored {
  if (backlog.pending(id)) backlog.audience.register(watch, id);
  return { as: 'duplicate' };
}

/** Whether the commands of earlier ticks make this one a duplicate. */
function overlaps({ backlog }: Queue, command: NewCommand, overlap: Overlap): boolean {
  if (overlap === 'allow') return false;
  const state = backlog.keyState(orderingKeyOf(command) as string);
  return overlap === 'skip' ? state !== 'free' : state === 'queued';
}

function isTaken({ backlog, dedupeWindows }: Queue, { id, ownWindowUntil = 0 }: NewCommand): boolean {
  const pending = backlog.pending(id);
  return (pending !== undefined && !isCancelling(pending)) || (dedupeWindows.get(id) ?? 0) > ownWindowUntil;
}

/** Clears the id of a cancelled or ended command first. */
function storeAs({ backlog }: Queue, entry: Entry): Extract<Stored, { entry: Entry }> {
  const cancelling = backlog.pending(entry.id);
  if (cancelling) backlog.leave(cancelling, { reason: 'cancelled' });
  const ended = backlog.entries.get(entry.id);
  if (ended) backlog.forget(ended);
  backlog.enter(entry);
  return { as: ended?.state === 'failed' ? 'replacement' : 'new', entry };
}

function isOlderRow(row: NewCommand['row'], other: NewCommand['row']): boolean {
  return row !== undefined && other !== undefined && row.database !== other.database && row.stamp < other.stamp;
}

function storeDebounced(queue: Queue, command: NewCommand, debounce: Debounce): Extract<Stored, { entry: Entry }> {
  const { backlog } = queue;
  const now = queue.now();
  const key = debounceKeyOf(command) as string;
  const last = backlog.bursts.get(key);
  const burst = last && isReplaceable(last.entry) ? last : undefined;
  const { ageMs, row } = command;
  if (burst && ageMs !== undefined && (now - ageMs < burst.directAt || isOlderRow(row, burst.row))) {
    return { as: 'debounced', entry: burst.entry };
  }
  const startedAt = burst?.startedAt ?? now;
  const dueAt = Math.min(now + debounce.waitMs, startedAt + (debounce.maxWaitMs ?? Number.POSITIVE_INFINITY));
  if (burst) backlog.leave(burst.entry, { reason: 'replaced' });
  const { as, entry } = storeAs(queue, { ...newEntry({ ...command, id: burst?.entry.id ?? command.id }, now), dueAt });
  backlog.bursts.set(key, { entry, startedAt, directAt: ageMs === undefined ? now : (burst?.directAt ?? 0), row });
  if (burst) Object.assign(entry, { parent: burst.entry.parent, otherParents: burst.entry.otherParents ?? [] });
  return { as: burst ? 'debounced' : as, entry };
}

/** A command with a final error still owes its `onFailed`. */
function isReplaceable({ claim, journal, error, otherParents = [] }: Entry): boolean {
  return !claim && !journal && !error?.final && otherParents.length + 1 < PARENTS_OF_CHILD;
}
