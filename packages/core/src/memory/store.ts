import type { Debounce } from '../storage/five-methods.js';
import type { NewCommand } from '../storage/writer.js';
import { type Entry, isCancelling, newEntry } from './entry.js';
import type { Queue } from './queue.js';

/** What became of a command that was given to storage. `entry` is the pending command that now stands for it. */
export type Stored =
  { readonly as: 'duplicate' } | { readonly as: 'new' | 'replacement' | 'debounced'; readonly entry: Entry };

/** The one way in for a dispatch, a relayed row, a tick and a child. */
export function store(queue: Queue, command: NewCommand): Stored {
  const { backlog, schedules, dedupeWindows } = queue;
  const { id, tick, dedupeMs, debounce, watch } = command;
  const tickRefused = tick && (!schedules.advance(tick) || backlog.successions.overlaps(tick));
  if (tick) queue.changed();
  if (tickRefused || isTaken(queue, id)) return duplicate(queue, command);
  if (dedupeMs) dedupeWindows.set(id, true, dedupeMs);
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

function isTaken({ backlog, dedupeWindows }: Queue, id: string): boolean {
  const pending = backlog.pending(id);
  return (pending !== undefined && !isCancelling(pending)) || dedupeWindows.get(id) !== undefined;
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

function storeDebounced(queue: Queue, command: NewCommand, debounce: Debounce): Extract<Stored, { entry: Entry }> {
  const { backlog } = queue;
  const now = queue.now();
  const burst = backlog.successions.openBurst(command);
  const startedAt = burst?.startedAt ?? now;
  const dueAt = Math.min(now + debounce.waitMs, startedAt + (debounce.maxWaitMs ?? Number.POSITIVE_INFINITY));
  if (burst) backlog.replace(burst.entry, { ...command, id: burst.entry.id }, dueAt);
  const stored = burst
    ? ({ as: 'debounced', entry: burst.entry } as const)
    : storeAs(queue, { ...newEntry({ ...command }, now), dueAt });
  backlog.successions.setBurst({ entry: stored.entry, startedAt });
  return stored;
}
