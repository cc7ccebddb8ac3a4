/*
 * The sleeps of one run that have yet to end. A sleep is often the deadline in a race, so it must end neither too soon
 * nor too late.
 *
 * Too soon: a run may start long after the sleep fell due, and would then end it before reading the notification or the
 * child's result that had come in time. So a due sleep gives way to every step that is still looking at the journal.
 * Too late: a run is not suspended while a `step.run` is at work, so storage cannot wake it. A timer does that instead.
 */
import { clearTimeout, setTimeout } from 'node:timers';
import type { StepHost } from './step-host.js';

interface Sleeper {
  readonly until: number;
  readonly end: () => void;
}

/** Nothing says when a run is over, so the timer is short, and holds on to such a run for no longer than this. */
const MAX_TIMER_MS = 1000;

export class Sleepers {
  /** How many steps other than `step.run` have been taken and have come to no outcome yet. */
  looking = 0;
  /** How many functions of `step.run` are at work. */
  running = 0;
  readonly #host: StepHost;
  #sleepers: Sleeper[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(host: StepHost) {
    this.#host = host;
  }

  /** When the first is due. */
  get wakeAt(): number | undefined {
    return this.#sleepers.length > 0 ? Math.min(...this.#sleepers.map(({ until }) => until)) : undefined;
  }

  get isEmpty(): boolean {
    return this.#sleepers.length === 0;
  }

  add(until: number, end: () => void): void {
    this.#sleepers.push({ until, end });
  }

  /** Ends those that are due, the earliest first, and keeps the time for the others while a `step.run` is at work. */
  endDue(): void {
    clearTimeout(this.#timer);
    if (this.looking > 0 || this.#host.abortReason) return;
    const now = this.#host.now();
    const due = this.#sleepers.filter(({ until }) => until <= now).sort((a, b) => a.until - b.until);
    this.#sleepers = this.#sleepers.filter(({ until }) => until > now);
    for (const { end } of due) end();
    const { wakeAt } = this;
    if (wakeAt === undefined || this.running === 0) return;
    this.#timer = setTimeout(() => this.endDue(), Math.min(wakeAt - now, MAX_TIMER_MS)).unref();
  }
}
