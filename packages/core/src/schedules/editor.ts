/*
 * Changes stored schedules. A change reads the schedule, decides, and writes on the condition that nobody has changed or
 * fired it meanwhile; otherwise it starts again. Changes made in the same turn of the event loop share their writes.
 */
import { StorageError } from '../errors.js';
import { generateId } from '../id.js';
import { LIMITS } from '../limits.js';
import type { ScheduleChange, ScheduleStore, StoredSchedule } from '../storage/schedules.js';
import { nextDueAt, planChange } from './plan.js';
import { parseRecord, requireRecord, type ScheduleRecord } from './record.js';

/** Every lost round is another caller's success, so only a crowd changing one schedule comes near this. */
const MAX_ROUNDS = 1000;

type Found = Awaited<ReturnType<ScheduleStore['get']>>;

/** What a schedule is to become. Undefined removes it. */
type Target = ScheduleChange['to'] | 'unchanged';

interface WaitingChange {
  readonly change: ScheduleChange;
  readonly resolve: (made: boolean) => void;
  readonly reject: (error: unknown) => void;
}

export class ScheduleEditor {
  readonly #store: ScheduleStore;
  readonly #waiting = new Map<string, WaitingChange[]>();

  constructor(store: ScheduleStore) {
    this.#store = store;
  }

  /**
   * Stores a schedule, and keeps a pause. It gets a new revision even if nothing differs, which stops a worker that is
   * about to put it to rest as no longer declared.
   */
  async upsert(queue: string, name: string, record: ScheduleRecord, { ifAbsent = false } = {}): Promise<void> {
    await this.#edit(queue, name, ({ now, schedule, firedAt }) => {
      if (!schedule && record.paused) return revise(record, undefined);
      if (!schedule) return revise(record, nextDueAt(name, record.timing, Math.min(firedAt ?? now, now)));
      const before = parseRecord(schedule);
      if (ifAbsent && before?.missedAt === undefined) return 'unchanged';
      const after = { ...record, paused: record.paused ?? before?.paused };
      const times = { ...schedule, nextAt: before?.missedAt ?? schedule.nextAt };
      return revise(after, planChange(times, before, after, now));
    });
  }

  /** This and `remove` resolve with whether there was such a schedule. */
  setPaused(queue: string, name: string, paused: boolean): Promise<boolean> {
    return this.#edit(queue, name, ({ now, schedule }) => {
      if (!schedule) return 'unchanged';
      const before = requireRecord(schedule);
      if (Boolean(before.paused) === paused) return 'unchanged';
      const after = { ...before, paused: paused || undefined, missedAt: undefined };
      return revise(after, planChange(schedule, before, after, now));
    });
  }

  remove(queue: string, name: string): Promise<boolean> {
    return this.#edit(queue, name, ({ schedule }) => (schedule ? undefined : 'unchanged'));
  }

  /** Makes one change unless the schedule is no longer as it was `seen`, and resolves with whether it did. */
  replace(queue: string, name: string, seen: StoredSchedule | undefined, to: ScheduleChange['to']): Promise<boolean> {
    const change = { name, expected: seen && { revision: seen.revision, nextAt: seen.nextAt }, to };
    return new Promise((resolve, reject) => {
      const waiting = this.#waiting.get(queue);
      if (waiting) waiting.push({ change, resolve, reject });
      else {
        this.#waiting.set(queue, [{ change, resolve, reject }]);
        process.nextTick(() => void this.#flush(queue));
      }
    });
  }

  async #edit(queue: string, name: string, decide: (found: Found) => Target): Promise<boolean> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const found = await this.#store.get(queue, name);
      const to = decide(found);
      if (to === 'unchanged' || (await this.replace(queue, name, found.schedule, to)))
        return found.schedule !== undefined;
    }
    throw new StorageError('KEELQ_OVERLOADED', `Schedule "${name}" was not changed, because others keep changing it`);
  }

  async #flush(queue: string): Promise<void> {
    const waiting = this.#waiting.get(queue) ?? [];
    while (waiting.length > 0) {
      const batch = waiting.splice(0, batchSize(waiting));
      try {
        const changes = batch.map(({ change }) => change);
        const made = await this.#store.put(queue, changes);
        for (const [position, { resolve }] of batch.entries()) resolve(made[position] === true);
      } catch (error) {
        // Waiting their turn to meet the same fault would multiply the time that callers hang.
        for (const { reject } of [...batch, ...waiting.splice(0)]) reject(error);
      }
    }
    this.#waiting.delete(queue);
  }
}

export function revise(record: ScheduleRecord, nextAt: number | undefined): ScheduleChange['to'] {
  return { revision: generateId(), definition: JSON.stringify(record), nextAt };
}

/** How many of the first changes fit in one call. */
function batchSize(waiting: readonly WaitingChange[]): number {
  let count = 0;
  let bytes = 0;
  for (const { change } of waiting) {
    bytes += change.name.length + (change.to?.definition.length ?? 0);
    if (count === LIMITS.batchCount || (count > 0 && bytes > LIMITS.batchBytes)) break;
    count += 1;
  }
  return count;
}
