/*
 * A worker's part in schedules. It stores those that the worker declares, and fires any of its queues' schedules that
 * storage says are due. It keeps no timer: storage wakes a worker when a tick comes.
 *
 * A tick is an ordinary dispatch that also moves its schedule on, in the same step and only if the schedule is still due
 * at that time. So however many workers try a tick, and whichever of them dies on the way, it gives one command.
 *
 * A declared schedule that no live worker declares is not fired. Nothing tells a deploy that has left it out from a
 * declarer that is down, so it is put to rest with the tick that it is owed, and forgotten only much later.
 */
import type { BusInternals } from '../bus/internals.js';
import { resolvePolicy } from '../dispatch/outgoing.js';
import { LIMITS } from '../limits.js';
import { requireQueueRepository } from '../storage/repository.js';
import type { ScheduleChange, ScheduleStore, StoredSchedule } from '../storage/schedules.js';
import type { ScheduleInfo } from '../storage/work.js';
import { revise, ScheduleEditor } from './editor.js';
import { planDue } from './plan.js';
import { requireRecord, type ScheduleRecord, toRecord, toTickCommand } from './record.js';
import type { Schedule } from './schedule.js';

/** Pages of due schedules under way at once, so that storage writes one while the next is read and planned. */
const PAGES_IN_FLIGHT = 3;

/** How long a declared schedule outlasts the last worker that declares it. */
const REST_MS = 30 * 24 * 3_600_000;

/** The name in a `schedule-failed` event when storage could not say which schedules are due. */
const ANY_SCHEDULE = '*';

interface Declaration {
  readonly queue: string;
  readonly name: string;
  readonly record: ScheduleRecord;
}

/** One page of due schedules. */
interface DuePage {
  readonly queue: string;
  readonly now: number;
  /** The names that live workers declare, read once and only if a schedule needs them. */
  declared?: Promise<Set<string>>;
}

export class Scheduler {
  readonly infos: readonly ScheduleInfo[];
  readonly #bus: BusInternals;
  readonly #schedules: readonly Schedule[];
  readonly #store: ScheduleStore;
  readonly #editor: ScheduleEditor;
  readonly #firing = new Map<string, Promise<void>>();
  /** Queues for which `fireDue` was called after the latest look at their due schedules began. */
  readonly #askedAgain = new Set<string>();
  #declarations: Promise<Declaration[]> | undefined;
  #declaredBefore = false;
  #stopped = false;

  constructor(bus: BusInternals, declared: readonly Schedule[]) {
    this.#bus = bus;
    this.#schedules = declared;
    this.#store = requireQueueRepository(bus.config.repository, 'a worker').schedules;
    this.#editor = new ScheduleEditor(this.#store);
    this.infos = declared.map(({ name, command, timing: { cron, timeZone, everyMs } }) => {
      const policy = resolvePolicy(bus.config, command);
      return { name, command: policy.name, queue: policy.queue, ...(cron ? { cron, timeZone } : { everyMs }) };
    });
  }

  /** Refuses an invalid command now and not at the first tick. */
  async check(): Promise<void> {
    await this.#encode();
  }

  /**
   * Stores the declared schedules. Call it again after a lost lease: it then puts back only those that have gone, and
   * does not undo what a newer worker has declared.
   */
  async declare(): Promise<void> {
    const options = { ifAbsent: this.#declaredBefore };
    const declarations = await this.#encode();
    await Promise.all(declarations.map(({ queue, name, record }) => this.#editor.upsert(queue, name, record, options)));
    this.#declaredBefore = true;
  }

  /** Fires until nothing is due. Never rejects: storage gives out again what could not be fired. */
  fireDue(queue: string): Promise<void> {
    this.#askedAgain.add(queue);
    const firing = this.#firing.get(queue) ?? this.#fireAll(queue).finally(() => this.#firing.delete(queue));
    this.#firing.set(queue, firing);
    return firing;
  }

  /** Takes no more due schedules. Those already taken are still fired. */
  stop(): void {
    this.#stopped = true;
  }

  #encode(): Promise<Declaration[]> {
    this.#declarations ??= Promise.all(
      this.#schedules.map(async (schedule): Promise<Declaration> => {
        const { queue, record } = await toRecord(this.#bus.config, schedule);
        return { queue, name: schedule.name, record: { ...record, declared: true } };
      }),
    );
    return this.#declarations;
  }

  async #fireAll(queue: string): Promise<void> {
    const inFlight: Promise<unknown>[] = [];
    try {
      while (!this.#stopped) {
        this.#askedAgain.delete(queue);
        const { now, schedules } = await this.#store.due(queue);
        if (schedules.length === 0 && !this.#askedAgain.has(queue)) break;
        const page: DuePage = { queue, now };
        inFlight.push(Promise.all(schedules.map((stored) => this.#fireOne(page, stored))));
        if (schedules.length < LIMITS.batchCount) await Promise.all(inFlight.splice(0));
        else if (inFlight.length === PAGES_IN_FLIGHT) await inFlight.shift();
      }
    } catch (error) {
      this.#report(ANY_SCHEDULE, error);
    }
    await Promise.all(inFlight);
  }

  async #fireOne(page: DuePage, stored: StoredSchedule): Promise<void> {
    const { queue, now } = page;
    const { name, revision, definition, nextAt: dueAt } = stored;
    try {
      const record = requireRecord(stored);
      if (record.missedAt !== undefined || (record.declared && !(await this.#isDeclared(page, name)))) {
        await this.#editor.replace(queue, name, stored, withoutDeclarer(stored, record, now));
        return;
      }
      const { tickAt, nextAt } = planDue(stored, record, now);
      if (tickAt === undefined || dueAt === undefined) {
        await this.#editor.replace(queue, name, stored, { revision, definition, nextAt });
        return;
      }
      const tick = { schedule: name, time: tickAt, overlap: record.overlap, advance: { revision, dueAt, nextAt } };
      await this.#bus.dispatcher.send(toTickCommand(this.#bus.config, queue, record, tick));
    } catch (error) {
      this.#report(name, error);
    }
  }

  async #isDeclared(page: DuePage, name: string): Promise<boolean> {
    if (this.infos.some((info) => info.name === name && info.queue === page.queue)) return true;
    page.declared ??= this.#store.declared(page.queue).then((names) => new Set(names));
    return (await page.declared).has(name);
  }

  #report(schedule: string, error: unknown): void {
    if (!this.#stopped) this.#bus.config.emit?.({ type: 'schedule-failed', schedule, error });
  }
}

/** What becomes of a declared schedule that nobody declares. Undefined removes it. */
function withoutDeclarer(stored: StoredSchedule, record: ScheduleRecord, now: number): ScheduleChange['to'] {
  // Storage also gives out a schedule that is not due, when its clock has gone back.
  const isDue = stored.nextAt !== undefined && stored.nextAt <= now;
  if (isDue && record.missedAt !== undefined) return undefined;
  const missedAt = isDue ? stored.nextAt : planDue(stored, record, now).nextAt;
  return revise({ ...record, missedAt }, missedAt === undefined ? undefined : now + REST_MS);
}
