import { setTimeout as sleep } from 'node:timers/promises';
import type { Hooks } from '../contenders/contender.js';
import { now } from '../process/clock.js';
import type { Payload } from './payloads.js';

/** What the handler does besides being counted. */
export interface Behaviour {
  /** A range is covered evenly, and a command waits the same time under every contender. */
  readonly waitMs?: number | readonly [least: number, most: number];
  /** Returns the payload's number. */
  readonly answers?: boolean;
  /** Records when each handler started. Handlers that do nothing should not pay for reading the clock. */
  readonly timesStarts?: boolean;
}

/** A worker that settles nothing for this long has lost commands, or is stuck. */
const STALL_MS = 10_000;

/** A prime, so that neighbouring commands get unlike waits. */
const STRIDE = 17;

function waitOf(waitMs: NonNullable<Behaviour['waitMs']>, n: number): number {
  return typeof waitMs === 'number' ? waitMs : waitMs[0] + ((n * STRIDE) % (waitMs[1] - waitMs[0] + 1));
}

/** The handler of every contender, and the record of what it was given and when. */
export class Ledger {
  /** The payloads' numbers, in the order of the handler's calls. */
  seen: number[] = [];
  /** Under `timesStarts`, the time of each of those calls. */
  startedAt: number[] = [];
  /** The time of the first handler call since `untilSettled` was called. */
  firstCallAt = 0;
  lastPayload: Payload | undefined;
  /** How many commands have been settled in all. */
  settled = 0;
  readonly hooks: Hooks;
  #goal = Number.POSITIVE_INFINITY;
  #reach: (at: number) => void = () => {};
  #refuse: (error: unknown) => void = () => {};

  constructor({ waitMs, answers, timesStarts }: Behaviour) {
    this.hooks = {
      run: async (payload) => {
        if (timesStarts) this.startedAt.push(now());
        this.firstCallAt ||= now();
        this.seen.push(payload.n);
        this.lastPayload = payload;
        if (waitMs) await sleep(waitOf(waitMs, payload.n));
        return answers ? payload.n : undefined;
      },
      settled: () => {
        if (++this.settled === this.#goal) this.#reach(now());
      },
      broke: (error) => this.#refuse(error),
    };
  }

  clear(): void {
    this.seen = [];
    this.startedAt = [];
  }

  /** Resolves with the time at which so many more commands had been settled. */
  untilSettled(count: number): Promise<number> {
    this.firstCallAt = 0;
    this.#goal = this.settled + count;
    let earlier = this.settled;
    const watchdog = setInterval(() => {
      const left = this.#goal - this.settled;
      if (this.settled === earlier) this.#refuse(new Error(`The worker stalled with ${left} of ${count} to settle`));
      earlier = this.settled;
    }, STALL_MS).unref();
    const reached = new Promise<number>((resolve, reject) => {
      this.#reach = resolve;
      this.#refuse = reject;
    }).finally(() => clearInterval(watchdog));
    // The caller awaits it only after it has dispatched.
    reached.catch(() => {});
    return reached;
  }
}
