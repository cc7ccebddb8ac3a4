/*
 * One queue's schedules, each filed in three orders: by its next due time for listing, by when a worker may next be
 * given it, and by when it was set. The last shows the schedules that were moved on by a clock that has gone back.
 */
import { LIMITS } from '../limits.js';
import { DUE_HELD_MS, type ScheduleChange, type StoredSchedule, type Tick } from '../storage/schedules.js';
import { NEVER } from './limiter.js';
import { bySpot, type Spot } from './lines.js';
import { SortedSet } from './sorted-set.js';

/** A schedule that was set further in the future than this shows that the clock has gone back. */
const CLOCK_SLACK_MS = 1000;

/** A schedule, and its spots in the three orders. Each spot's line is the schedule's name. */
interface Filed {
  readonly schedule: StoredSchedule;
  readonly next: Spot;
  readonly set: Spot;
  /** When `due` may give it out. */
  readonly call: Spot;
}

export class ScheduleBook {
  readonly #now: () => number;
  readonly #byName = new Map<string, Filed>();
  readonly #byNext = new SortedSet<Spot>(bySpot);
  readonly #byCall = new SortedSet<Spot>(bySpot);
  /** The one that was set last comes first. */
  readonly #bySet = new SortedSet<Spot>((a, b) => bySpot(b, a));

  constructor(now: () => number) {
    this.#now = now;
  }

  get size(): number {
    return this.#byName.size;
  }

  get hasDue(): boolean {
    this.#noticeClockGoneBack();
    return (this.#byCall.first?.rank ?? NEVER) <= this.#now();
  }

  /** When the first schedule that needs no worker at `time` will need one. */
  nextCall(time: number): number {
    return this.#byCall.page(1, spotOf(time + 1, ''))[0]?.rank ?? NEVER;
  }

  get(name: string): StoredSchedule | undefined {
    return this.#byName.get(name)?.schedule;
  }

  change({ name, expected, to }: ScheduleChange): boolean {
    const present = this.get(name);
    if (present?.revision !== expected?.revision || present?.nextAt !== expected?.nextAt) return false;
    if (!to) this.#remove(name);
    else {
      const { revision, definition, nextAt } = to;
      this.#set({ name, revision, definition, nextAt, setAt: this.#now(), lastTickAt: present?.lastTickAt });
    }
    return true;
  }

  /** Moves a schedule on to its next tick. False if another worker has done so, or the schedule has changed. */
  advance({ schedule: name, advance }: Tick): boolean {
    if (!advance) return true;
    const present = this.get(name);
    if (present?.revision !== advance.revision || present.nextAt !== advance.dueAt) return false;
    this.#set({ ...present, nextAt: advance.nextAt, setAt: this.#now() });
    return true;
  }

  noteTick({ schedule: name, time }: Tick): void {
    const filed = this.#byName.get(name);
    if (filed) this.#byName.set(name, { ...filed, schedule: { ...filed.schedule, lastTickAt: time } });
  }

  /** The schedules after a spot, soonest first, and the spot of the last if others follow. */
  list(limit: number, after: Spot | undefined): { schedules: StoredSchedule[]; last: Spot | undefined } {
    const spots = this.#byNext.page(limit + 1, after);
    const schedules = this.#withinBytes(spots.slice(0, limit));
    return { schedules, last: schedules.length < spots.length ? spots[schedules.length - 1] : undefined };
  }

  takeDue(): StoredSchedule[] {
    this.#noticeClockGoneBack();
    const now = this.#now();
    const schedules = this.#withinBytes(this.#byCall.page(LIMITS.batchCount).filter(({ rank }) => rank <= now));
    for (const { name } of schedules) this.#callAt(name, now + DUE_HELD_MS);
    return schedules;
  }

  #noticeClockGoneBack(): void {
    const now = this.#now();
    for (let spot = this.#bySet.first; spot && spot.rank > now + CLOCK_SLACK_MS; spot = this.#bySet.first) {
      this.#bySet.delete(spot);
      this.#callAt(spot.line, now);
    }
  }

  #withinBytes(spots: readonly Spot[]): StoredSchedule[] {
    const schedules: StoredSchedule[] = [];
    let bytes = 0;
    for (const { line: name } of spots) {
      if (bytes >= LIMITS.batchBytes) break;
      const schedule = this.get(name) as StoredSchedule;
      schedules.push(schedule);
      bytes += schedule.definition.length;
    }
    return schedules;
  }

  #callAt(name: string, time: number): void {
    const { call } = this.#byName.get(name) as Filed;
    this.#byCall.delete(call);
    call.rank = time;
    this.#byCall.add(call);
  }

  #set(schedule: StoredSchedule): void {
    const { name, nextAt = NEVER, setAt } = schedule;
    this.#remove(name);
    const filed = { schedule, next: spotOf(nextAt, name), call: spotOf(nextAt, name), set: spotOf(setAt, name) };
    this.#byName.set(name, filed);
    this.#byNext.add(filed.next);
    this.#byCall.add(filed.call);
    if (nextAt !== NEVER) this.#bySet.add(filed.set);
  }

  #remove(name: string): void {
    const filed = this.#byName.get(name);
    if (!filed) return;
    this.#byName.delete(name);
    this.#byNext.delete(filed.next);
    this.#byCall.delete(filed.call);
    this.#bySet.delete(filed.set);
  }
}

function spotOf(rank: number, line: string): Spot {
  return { rank, line, position: 0 };
}
