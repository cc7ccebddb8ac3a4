import type { CommandSummary, FailureGroup, HistoryPoint, Inspector } from '@keelq/core';
import { FAILURE_GROUPS_LISTED } from '@keelq/core/storage';
import { type Minute, minuteOf } from './condition.js';
import { statusesOf } from './statuses.js';

const LATEST_FAILURES = 5;

export interface Activity {
  /** Summed over the queues. */
  readonly history: readonly HistoryPoint[];
  /** Each queue by itself, since a busy one would hide that a quiet one is failing. */
  readonly minutes: readonly (Minute & { readonly queue: string })[];
  readonly latestFailures: readonly CommandSummary[];
}

export interface Failures {
  /** The largest, largest first. */
  readonly groups: readonly (FailureGroup & { readonly queue: string })[];
  /** How many groups there are, listed or not. */
  readonly total: number;
}

export async function readActivity(inspector: Inspector, queues: readonly string[]): Promise<Activity> {
  const readOne = async (queue: string) => {
    const [{ now }, history, { commands }] = await Promise.all([
      inspector.status(queue),
      inspector.history(queue),
      inspector.list({ queue, state: 'failed', limit: LATEST_FAILURES }),
    ]);
    return { history, commands, minute: { ...minuteOf(history, now), queue } };
  };
  const read = await Promise.all(queues.map(readOne));
  const failures = read.flatMap(({ commands }) => commands).sort((a, b) => (b.failedAt ?? 0) - (a.failedAt ?? 0));
  return {
    history: sumByStep(read.flatMap(({ history }) => history)),
    minutes: read.map(({ minute }) => minute),
    latestFailures: failures.slice(0, LATEST_FAILURES),
  };
}

function sumByStep(points: readonly HistoryPoint[]): HistoryPoint[] {
  const steps = new Map<number, HistoryPoint>();
  for (const point of points) {
    const sum = steps.get(point.at);
    if (!sum) steps.set(point.at, { ...point });
    else for (const field of ['succeeded', 'retried', 'failed', 'durationMs'] as const) sum[field] += point[field];
  }
  return [...steps.values()].sort((a, b) => a.at - b.at);
}

export async function readFailures(inspector: Inspector, queues: readonly string[]): Promise<Failures> {
  const readOne = async (queue: string) => (await inspector.failureGroups(queue)).map((group) => ({ ...group, queue }));
  const [statuses, ...groups] = await Promise.all([statusesOf(inspector, queues), ...queues.map(readOne)]);
  return {
    groups: groups
      .flat()
      .sort((a, b) => b.count - a.count)
      .slice(0, FAILURE_GROUPS_LISTED),
    total: statuses.reduce((sum, { failureGroups }) => sum + failureGroups, 0),
  };
}
