import type { BusEvent, OutcomeEvent } from '@keelq/core';
import { hasCode, toStoredError } from '@keelq/core/storage';
import { formatCount, formatMs } from '../cli/terminal/text.js';
import { incidentEntry, outcomeEntry } from './entries.js';
import type { Log } from './log.js';

/** `flush` is meant to be called this often. */
export const WINDOW_MS = 1000;
/** Past this many runs in a window, lines give way to a summary. */
const LINES = 100;
/** On a terminal, a failure that repeats gets this many lines in a window, and the rest are counted. */
const LINES_PER_FAILURE = 10;
/** A failing schedule tries twice a second, and is logged this often. */
const SCHEDULE_QUIET_MS = 60_000;

type Failure = Extract<OutcomeEvent, { error: unknown }>;
type Counts = Record<Exclude<OutcomeEvent['type'], Failure['type']>, number>;

function noCounts(): Counts {
  return { succeeded: 0, deferred: 0, suspended: 0, unhandled: 0, released: 0, discarded: 0 };
}

/** Turns events into log entries. Every run is in exactly one: its own, or a summary. */
export class EventLog {
  readonly #log: Log;
  /** Undefined when every failure gets a line of its own. */
  readonly #repeats: Map<string, { count: number; last: Failure }> | undefined;
  /** When each schedule's failure was last logged. */
  readonly #scheduleLoggedAt = new Map<string, number>();
  #seen = 0;
  #allowed = LINES;
  #counts = noCounts();
  #durationMs = 0;

  constructor(log: Log, { foldFailures }: { foldFailures: boolean }) {
    this.#log = log;
    this.#repeats = foldFailures ? new Map() : undefined;
  }

  /** On the path of every command: past the allowance it only adds numbers. */
  observe(event: BusEvent): void {
    switch (event.type) {
      case 'succeeded':
      case 'deferred':
      case 'suspended':
      case 'unhandled':
      case 'released':
      case 'discarded':
        if (++this.#seen <= this.#allowed) this.#log(outcomeEntry(event));
        else {
          this.#counts[event.type]++;
          this.#durationMs += event.durationMs;
        }
        return;
      case 'retrying':
      case 'failed':
        if (!this.#fold(event)) this.#log(outcomeEntry(event));
        return;
      case 'dispatched':
      case 'relayed':
        return;
      default:
        this.#noteIncident(event);
    }
  }

  flush(): void {
    this.#logRepeats();
    this.#logSummary();
    // While the rate stays high, a sample of single lines would only bury the failures.
    this.#allowed = this.#seen > LINES ? 0 : LINES;
    this.#seen = 0;
    this.#counts = noCounts();
    this.#durationMs = 0;
  }

  #noteIncident(event: Exclude<BusEvent, OutcomeEvent>): void {
    if (event.type === 'schedule-failed') {
      // The outage has a line of its own, and the schedule catches up after it.
      if ([event.error, (event.error as Error | undefined)?.cause].some((error) => hasCode(error, 'KEELQ_UNAVAILABLE')))
        return;
      if (Date.now() - (this.#scheduleLoggedAt.get(event.schedule) ?? 0) < SCHEDULE_QUIET_MS) return;
      this.#scheduleLoggedAt.set(event.schedule, Date.now());
    }
    const entry = incidentEntry(event);
    if (entry) this.#log(entry);
  }

  #fold(failure: Failure): boolean {
    if (!this.#repeats) return false;
    const key = `${failure.type}\n${failure.name}\n${toStoredError(failure.error).group}`;
    const count = (this.#repeats.get(key)?.count ?? 0) + 1;
    this.#repeats.set(key, { count, last: failure });
    return count > LINES_PER_FAILURE;
  }

  #logRepeats(): void {
    for (const { count, last } of this.#repeats?.values() ?? []) {
      const more = count - LINES_PER_FAILURE;
      if (more <= 0) continue;
      const { level, error } = outcomeEntry(last);
      const msg = `${formatCount(more)} more ${last.name} ${last.type}, the last (${last.id}) with ${error?.name}: ${error?.message}`;
      this.#log({ level, event: 'summary', [last.type]: more, msg });
    }
    this.#repeats?.clear();
  }

  #logSummary(): void {
    const total = this.#seen - this.#allowed;
    if (total <= 0) return;
    const present = Object.entries(this.#counts).filter(([, count]) => count > 0);
    const words = present.map(([outcome, count]) => `${formatCount(count)} ${outcome}`).join(', ');
    const meanDurationMs = Math.round((this.#durationMs / total) * 1000) / 1000;
    this.#log({
      level: this.#counts.unhandled + this.#counts.discarded > 0 ? 'warn' : 'info',
      event: 'summary',
      ...Object.fromEntries(present),
      meanDurationMs,
      msg: `${words}, ${formatMs(meanDurationMs)} each on average`,
    });
  }
}
