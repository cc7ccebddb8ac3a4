import { ACTIVITY, HISTORY, type HistoryPoint } from '../storage/inspector.js';
import { emptyTally, type NameActivity, summarize, type Tally, type Totals } from '../storage/tally.js';

type Span = typeof HISTORY | typeof ACTIVITY;

/** What workers have reported of one queue, summed up in steps of time. */
export class Statistics {
  readonly #now: () => number;
  readonly #history = new Map<number, Totals>();
  readonly #activity = new Map<number, Map<string, Tally>>();

  constructor(now: () => number) {
    this.#now = now;
  }

  get history(): HistoryPoint[] {
    this.#trim(this.#history, HISTORY);
    return [...this.#history].map(([at, totals]) => ({ at, ...totals })).sort((a, b) => a.at - b.at);
  }

  get activity(): { since: number; now: number; names: NameActivity[] } {
    this.#trim(this.#activity, ACTIVITY);
    const tallies = [...this.#activity.values()].flatMap((byName) => [...byName.values()]);
    const since = Math.min(this.#step(ACTIVITY), ...this.#activity.keys());
    return { since, now: this.#now(), names: summarize(tallies) };
  }

  add(tally: Tally): void {
    if (tally.succeeded + tally.retried + tally.failed === 0) return;
    const totals = this.#present(this.#history, HISTORY, () => ({
      succeeded: 0,
      retried: 0,
      failed: 0,
      durationMs: 0,
    }));
    const byName = this.#present(this.#activity, ACTIVITY, () => new Map<string, Tally>());
    const sum = byName.get(tally.name) ?? emptyTally(tally.name);
    byName.set(tally.name, sum);
    for (const field of ['succeeded', 'retried', 'failed', 'durationMs'] as const) {
      totals[field] += tally[field];
      sum[field] += tally[field];
    }
    for (const [bucket, count] of Object.entries(tally.buckets)) {
      sum.buckets[bucket] = (sum.buckets[bucket] ?? 0) + count;
    }
  }

  #present<Value>(steps: Map<number, Value>, span: Span, create: () => Value): Value {
    const at = this.#step(span);
    if (!steps.has(at)) {
      this.#trim(steps, span);
      steps.set(at, create());
    }
    return steps.get(at) as Value;
  }

  #step({ stepMs }: Span): number {
    return Math.floor(this.#now() / stepMs) * stepMs;
  }

  #trim(steps: Map<number, unknown>, span: Span): void {
    const tooOld = this.#step(span) - span.stepMs * span.steps;
    for (const at of steps.keys()) if (at <= tooOld) steps.delete(at);
  }
}
