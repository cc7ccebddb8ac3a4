import { setTimeout as sleep } from 'node:timers/promises';
import type { BusInternals } from '../bus/bus.js';
import { prepare, resolvePolicy } from '../dispatch/outgoing.js';
import type { ScheduleInfo, WorkSession } from '../storage/work.js';
import { nextTick, type Schedule } from './schedule.js';

/** Storage forgets a schedule that no worker has looked at for this long. */
const KEEP_MS = 30 * 86_400_000;
/** Storage's clock is read at least this often, so a worker's own clock cannot drift far. */
const LONGEST_SLEEP_MS = 30_000;
const RETRY_AFTER_MS = 500;

/**
 * Fires one schedule. Storage keeps only a mark, the time of the last firing, and every worker that declares the
 * schedule tries every tick behind a fence. So one wins, and a schedule that nobody declares cannot fire.
 */
export class Scheduler {
  readonly info: ScheduleInfo;
  readonly #bus: BusInternals;
  readonly #schedule: Schedule;
  /** Sent once: a changed timing starts from the present, and is not caught up. */
  #timing: string | undefined;

  constructor(bus: BusInternals, schedule: Schedule) {
    const { name, queue } = resolvePolicy(bus.parts, schedule.command);
    this.info = { name: schedule.name, command: name, queue, ...schedule.timing };
    this.#bus = bus;
    this.#schedule = schedule;
    this.#timing = JSON.stringify(schedule.timing);
  }

  /** Refuses an invalid command now and not at the first tick. */
  async check(): Promise<void> {
    await prepare(this.#bus.parts, this.#schedule.command);
  }

  /** Fires if a tick is due, once however many were missed. Resolves with how long there is nothing to do. */
  async step(session: WorkSession): Promise<number> {
    const { name, command, timing } = this.#schedule;
    const markName = `schedule:${name}`;
    const { mark, now } = await session.readMark(this.info.queue, markName, KEEP_MS, this.#timing);
    this.#timing = undefined;
    const tick = nextTick(timing, mark) ?? Number.POSITIVE_INFINITY;
    if (tick > now) return tick - now;
    const id = `${name}@${new Date(tick).toISOString()}`;
    const outgoing = await prepare(this.#bus.parts, command, { id, fallback: false });
    outgoing.command.fence = { name: markName, at: tick, keepMs: KEEP_MS };
    await this.#bus.dispatcher.send(outgoing);
    return 0;
  }

  async keep(session: WorkSession, stopped: AbortSignal): Promise<void> {
    while (!stopped.aborted) {
      const idleMs = await this.step(session).catch((error) => {
        if (!stopped.aborted) this.#bus.parts.emit?.({ type: 'schedule-failed', schedule: this.info.name, error });
        return RETRY_AFTER_MS;
      });
      await sleep(Math.min(idleMs, LONGEST_SLEEP_MS), undefined, { signal: stopped }).catch(() => {});
    }
  }
}
