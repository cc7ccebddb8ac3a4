import type { BusEvent, OutcomeEvent } from '@keelq/core';

/** Upper bounds of the duration histogram. Longer runs fall in one more bucket. */
export const BUCKETS_MS = [1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000, 900_000];

/** The label of whatever is past a limit. No queue can have this name. */
export const OTHER = '{other}';

/** Beyond the declared ones. */
const MAX_SERIES = 200;

type Outcome = OutcomeEvent['type'];
type Incident = 'abandoned' | 'lease-lost' | 'storage-down' | 'schedule-failed' | 'relay-failed' | 'backoff-failed';

/** What has happened to the commands of one name in one queue. */
export interface Series {
  readonly queue: string;
  readonly name: string;
  readonly outcomes: Record<Outcome, number>;
  /** Attempts by duration, each in one bucket. */
  readonly buckets: number[];
  durationMs: number;
  dispatched: number;
}

/** Plain JSON, so that it can cross a process boundary. */
export interface CountersSnapshot {
  readonly series: readonly Series[];
  readonly incidents: Readonly<Record<Incident, number>>;
}

interface Counters {
  observe(event: BusEvent): void;
  /** What was observed since the last snapshot. */
  takeSnapshot(): CountersSnapshot;
}

/** Counts in plain numbers, because `observe` is on the path of every command. */
export class Ledger {
  readonly #byQueue = new Map<string, Map<string, Series>>();
  #limit: number;
  readonly series: Series[] = [];
  readonly incidents = {
    abandoned: 0,
    'lease-lost': 0,
    'storage-down': 0,
    'schedule-failed': 0,
    'relay-failed': 0,
    'backoff-failed': 0,
  };

  constructor(limit = MAX_SERIES) {
    this.#limit = limit;
  }

  /** Prometheus sees no increase in a counter whose first sample is 1, so a known name starts at 0. */
  declare(queue: string, name: string): void {
    for (const label of [name, OTHER]) if (!this.#byQueue.get(queue)?.has(label)) this.#add(queue, label);
    this.#limit = this.series.length + MAX_SERIES;
  }

  observe(event: BusEvent): void {
    switch (event.type) {
      case 'succeeded':
      case 'retrying':
      case 'failed':
        countAttempt(this.#seriesOf(event.queue, event.name), event);
        return;
      case 'deferred':
      case 'suspended':
      case 'released':
      case 'discarded':
        this.#seriesOf(event.queue, event.name).outcomes[event.type]++;
        return;
      case 'unhandled':
        // Any producer can invent a name, and such names must not use up the labels of the real ones.
        this.#seriesOf(event.queue, OTHER).outcomes.unhandled++;
        return;
      case 'dispatched':
        if (!event.duplicate) this.#seriesOf(event.queue, event.name).dispatched++;
        return;
      default:
        if (event.type in this.incidents) this.incidents[event.type as Incident]++;
    }
  }

  merge({ series, incidents }: CountersSnapshot): void {
    addTo(this.incidents, incidents);
    for (const delta of series) {
      const total = this.#seriesOf(delta.queue, delta.name);
      addTo(total.outcomes, delta.outcomes);
      addTo<number>(total.buckets, delta.buckets);
      total.durationMs += delta.durationMs;
      total.dispatched += delta.dispatched;
    }
  }

  #seriesOf(queue: string, name: string): Series {
    const known = this.#byQueue.get(queue)?.get(name);
    if (known) return known;
    if (this.series.length < this.#limit) return this.#add(queue, name);
    return this.#byQueue.get(OTHER)?.get(OTHER) ?? this.#add(OTHER, OTHER);
  }

  #add(queue: string, name: string): Series {
    const outcomes = {
      succeeded: 0,
      retrying: 0,
      failed: 0,
      deferred: 0,
      suspended: 0,
      unhandled: 0,
      released: 0,
      discarded: 0,
    };
    const buckets = new Array<number>(BUCKETS_MS.length + 1).fill(0);
    const series = { queue, name, outcomes, buckets, durationMs: 0, dispatched: 0 };
    this.#byQueue.set(queue, (this.#byQueue.get(queue) ?? new Map()).set(name, series));
    this.series.push(series);
    return series;
  }
}

function countAttempt(series: Series, { type, durationMs }: OutcomeEvent): void {
  let bucket = 0;
  while (bucket < BUCKETS_MS.length && durationMs > (BUCKETS_MS[bucket] as number)) bucket++;
  (series.buckets[bucket] as number)++;
  series.outcomes[type]++;
  series.durationMs += durationMs;
}

function addTo<Key extends string | number>(totals: Record<Key, number>, deltas: Readonly<Record<Key, number>>): void {
  for (const key in totals) totals[key] += deltas[key];
}

/** For a worker process, which hands its snapshots to the process that serves `/metrics`. */
export function createCounters(): Counters {
  // The bound on labels is kept where the snapshots are merged, which knows the declared names.
  const createLedger = (): Ledger => new Ledger(Number.POSITIVE_INFINITY);
  let ledger = createLedger();
  return {
    observe: (event) => ledger.observe(event),
    takeSnapshot() {
      const { series, incidents } = ledger;
      ledger = createLedger();
      return { series, incidents };
    },
  };
}
