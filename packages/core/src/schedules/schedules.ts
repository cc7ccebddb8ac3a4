/*
 * `bus.schedules`. Storage keeps a schedule in the queue of its command, but callers know it by name, so a call that
 * gives no queue looks in all of them.
 */
import type { BusInternals } from '../bus/internals.js';
import type { Receipt } from '../dispatch/options.js';
import { checkInteger, checkKnown, checkName, checkQueue, invalidOption, LIMITS, misuse } from '../limits.js';
import { type QueueRepository, requireQueueRepository } from '../storage/repository.js';
import type { Overlap, StoredSchedule } from '../storage/schedules.js';
import type { Timing } from './calendar.js';
import { ScheduleEditor } from './editor.js';
import { decodeScheduled, parseRecord, requireRecord, toRecord, toTickCommand } from './record.js';
import type { Missed, Schedule } from './schedule.js';

/** A stored schedule. Times are milliseconds since the epoch, on storage's clock. */
export interface ScheduleStatus extends Timing {
  readonly name: string;
  readonly queue: string;
  /** The command's name. Empty when the stored value is not a schedule. */
  readonly command: string;
  readonly payload: unknown;
  readonly overlap: Overlap;
  readonly missed: Missed;
  readonly tenant: string | undefined;
  readonly priority: number;
  /** Whether it came from a worker's `schedules` option, and not from `upsert`. */
  readonly declared: boolean;
  /** It fell due while no live worker declared it, and fires again only when one does. `nextAt` is the tick it is owed. */
  readonly dormant: boolean;
  readonly paused: boolean;
  /** When it next fires, jitter included. Undefined while it is paused, and after its end. */
  readonly nextAt: number | undefined;
  readonly lastTickAt: number | undefined;
}

export interface ScheduleLookup {
  /** Needed only when schedules in several queues have the name. */
  readonly queue?: string;
}

export interface ScheduleQuery {
  /** Default: every queue, one after the other. */
  readonly queue?: string;
  /** Default 50, at most 500. */
  readonly limit?: number;
  readonly cursor?: string;
}

export interface SchedulePage {
  /** Soonest first within a queue. */
  readonly schedules: readonly ScheduleStatus[];
  /** On all pages together. */
  readonly total: number;
  /** Gives the next page. Undefined on the last. */
  readonly cursor: string | undefined;
}

/** Manages schedules from any process. The workers of a command's queue fire them. */
export interface Schedules {
  /** Stores a schedule in place of any with its name. The same timing keeps the next tick, and a pause stays. */
  upsert(schedule: Schedule): Promise<void>;
  /** The next three resolve with false if there is no such schedule. Commands of earlier ticks still run. */
  remove(name: string, options?: ScheduleLookup): Promise<boolean>;
  pause(name: string, options?: ScheduleLookup): Promise<boolean>;
  /** The schedule starts again with its next tick. */
  resume(name: string, options?: ScheduleLookup): Promise<boolean>;
  /** Fires an extra tick now, even while paused. It is a `duplicate` if `overlap` drops it. */
  trigger(name: string, options?: ScheduleLookup): Promise<Receipt | undefined>;
  get(name: string, options?: ScheduleLookup): Promise<ScheduleStatus | undefined>;
  list(query?: ScheduleQuery): Promise<SchedulePage>;
}

interface Located {
  readonly queue: string;
  readonly now: number;
  readonly schedule: StoredSchedule;
}

function onlyOne(name: string, found: readonly Located[]): Located | undefined {
  if (found.length <= 1) return found[0];
  const where = found.map(({ queue }) => queue).join(', ');
  throw misuse(`Several queues have a schedule named "${name}" (${where}). Say which with { queue }`);
}

export class BusSchedules implements Schedules {
  readonly #bus: BusInternals;
  #madeEditor: ScheduleEditor | undefined;
  #nextQueueLook: Promise<string[]> | undefined;

  constructor(bus: BusInternals) {
    this.#bus = bus;
  }

  async upsert(schedule: Schedule): Promise<void> {
    if (!schedule?.timing) throw invalidOption('The schedule', 'what defineSchedule returns', schedule);
    const { name } = schedule;
    const { queue, record } = await toRecord(this.#bus.config, schedule);
    // If the command has moved to another queue, its schedule must not go on firing in the old one too.
    const others = (await this.#queues()).filter((other) => other !== queue);
    const moved = (await this.#findIn(others, name)).filter((found) => !parseRecord(found.schedule)?.declared);
    const paused = moved.some((found) => parseRecord(found.schedule)?.paused) || undefined;
    await this.#editor.upsert(queue, name, { ...record, paused });
    await Promise.all(moved.map((found) => this.#editor.remove(found.queue, name)));
  }

  async remove(name: string, options?: ScheduleLookup): Promise<boolean> {
    // Beside a dormant one, nothing says which of the two is meant.
    const found = onlyOne(name, await this.#find(name, options));
    return found !== undefined && this.#editor.remove(found.queue, name);
  }

  async pause(name: string, options?: ScheduleLookup): Promise<boolean> {
    const found = await this.#locate(name, options);
    return found !== undefined && this.#editor.setPaused(found.queue, name, true);
  }

  async resume(name: string, options?: ScheduleLookup): Promise<boolean> {
    const found = await this.#locate(name, options);
    return found !== undefined && this.#editor.setPaused(found.queue, name, false);
  }

  async trigger(name: string, options?: ScheduleLookup): Promise<Receipt | undefined> {
    const found = await this.#locate(name, options);
    if (!found) return undefined;
    const record = requireRecord(found.schedule);
    const tick = { schedule: name, time: found.now, overlap: record.overlap };
    return this.#bus.dispatcher.send(toTickCommand(this.#bus.config, found.queue, record, tick));
  }

  async get(name: string, options?: ScheduleLookup): Promise<ScheduleStatus | undefined> {
    const found = await this.#locate(name, options);
    return found && this.#describe(found.queue, found.schedule);
  }

  async list(query: ScheduleQuery = {}): Promise<SchedulePage> {
    checkKnown('schedules.list', query, ['queue', 'limit', 'cursor']);
    const limit = checkInteger('limit', query.limit ?? 50, 1, LIMITS.batchCount);
    const store = this.#repository.schedules;
    const queues = query.queue === undefined ? (await this.#queues()).toSorted() : [checkQueue(query.queue)];
    const start = query.cursor === undefined ? undefined : readCursor(query.cursor);
    const totals = await Promise.all(queues.map(async (queue) => (await store.list(queue, { limit: 1 })).total));
    const total = totals.reduce((sum, count) => sum + count, 0);
    const remaining = queues.filter((queue, index) => totals[index] !== 0 && queue >= (start?.queue ?? ''));
    const schedules: ScheduleStatus[] = [];
    for (const queue of remaining) {
      if (schedules.length === limit) return { schedules, total, cursor: writeCursor(queue, undefined) };
      const cursor = queue === start?.queue ? start.cursor : undefined;
      const page = await store.list(queue, { limit: limit - schedules.length, cursor });
      schedules.push(...page.schedules.map((stored) => this.#describe(queue, stored)));
      if (page.cursor !== undefined) return { schedules, total, cursor: writeCursor(queue, page.cursor) };
    }
    return { schedules, total, cursor: undefined };
  }

  get #repository(): QueueRepository {
    return requireQueueRepository(this.#bus.config.repository, 'schedules');
  }

  get #editor(): ScheduleEditor {
    this.#madeEditor ??= new ScheduleEditor(this.#repository.schedules);
    return this.#madeEditor;
  }

  /** Calls made in the same turn of the event loop share one look, which starts after all of them. */
  #queues(): Promise<string[]> {
    this.#nextQueueLook ??= new Promise((resolve) => process.nextTick(resolve)).then(() => {
      this.#nextQueueLook = undefined;
      return this.#repository.inspector.queues();
    });
    return this.#nextQueueLook;
  }

  /** A deploy that moves a command to another queue leaves its schedule dormant in the old one, where it is passed over. */
  async #locate(name: string, options?: ScheduleLookup): Promise<Located | undefined> {
    const found = await this.#find(name, options);
    if (found.length <= 1) return found[0];
    const live = found.filter(({ schedule }) => parseRecord(schedule)?.missedAt === undefined);
    return onlyOne(name, live.length > 0 ? live : found);
  }

  async #find(name: string, options: ScheduleLookup = {}): Promise<Located[]> {
    checkName("A schedule's name", name);
    checkKnown('A call on a schedule', options, ['queue']);
    const queues = options.queue === undefined ? await this.#queues() : [checkQueue(options.queue)];
    return this.#findIn(queues, name);
  }

  async #findIn(queues: readonly string[], name: string): Promise<Located[]> {
    const store = this.#repository.schedules;
    const answers = await Promise.all(queues.map(async (queue) => ({ queue, ...(await store.get(queue, name)) })));
    return answers.flatMap(({ queue, now, schedule }) => (schedule ? [{ queue, now, schedule }] : []));
  }

  #describe(queue: string, stored: StoredSchedule): ScheduleStatus {
    const record = parseRecord(stored);
    return {
      name: stored.name,
      queue,
      command: record?.command ?? '',
      payload: record && decodeScheduled(this.#bus.config, record.payload),
      ...record?.timing,
      overlap: record?.overlap ?? 'queue',
      missed: record?.missed ?? 'once',
      tenant: record?.tenant,
      priority: record?.priority ?? 0,
      declared: record?.declared ?? false,
      dormant: record?.missedAt !== undefined,
      paused: record?.paused ?? false,
      nextAt: record?.missedAt ?? stored.nextAt,
      lastTickAt: stored.lastTickAt,
    };
  }
}

/** A queue's name has no braces, so one can part it from storage's own cursor. */
function writeCursor(queue: string, cursor: string | undefined): string {
  return `${queue}}${cursor ?? ''}`;
}

function readCursor(text: string): { queue: string; cursor: string | undefined } {
  const end = typeof text === 'string' ? text.indexOf('}') : -1;
  if (end < 1) throw invalidOption('cursor', 'that of the page before', text);
  return { queue: text.slice(0, end), cursor: text.slice(end + 1) || undefined };
}
