/*
 * Remembers whether the event loop has lately been blocked while handlers ran, wherever in a handler that was. It reads
 * how long the loop has been busy whenever a job starts or ends, so it needs no timer.
 *
 * Many short pieces of work between two such moments look the same as one long one. That mistake is cheap: the worker
 * is then woken for its commands in place of being handed them.
 */
import { performance } from 'node:perf_hooks';

/** Longer than a pause for garbage collection or a handler's first compilation. */
const BLOCKING_MS = 100;
const REMEMBERED_MS = 60_000;
/** A reading costs a noticeable part of what a trivial command does. */
const READ_EVERY_MS = 10;

export class LoopWatch {
  #readAt = Number.NEGATIVE_INFINITY;
  #busyMs = 0;
  #blockedAt = Number.NEGATIVE_INFINITY;

  /** `hadJobs` says whether any handler was running since the last call. */
  observe(now: number, hadJobs: boolean): void {
    if (now - this.#readAt < READ_EVERY_MS) return;
    const busyMs = performance.eventLoopUtilization().active;
    if (hadJobs && busyMs - this.#busyMs >= BLOCKING_MS) this.#blockedAt = now;
    this.#readAt = now;
    this.#busyMs = busyMs;
  }

  blockedLately(now: number): boolean {
    return now - this.#blockedAt < REMEMBERED_MS;
  }
}
