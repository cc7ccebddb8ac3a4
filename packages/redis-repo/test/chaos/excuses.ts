// When a run may be repeated, or may overlap another: only around the absence of its worker.
import type { Absence, Run } from './evidence.js';

/** A worker that comes back may start what it had claimed before it learns that its lease is gone. */
const LEARNS_WITHIN_MS = 2000;

/** Whether the run's worker went away before `time`, and had not been back for long when the run started. */
export function wentAway(run: Run, time: number, absences: readonly Absence[]): boolean {
  return absences.some(
    ({ worker, from, to }) => worker === run.worker && from < time && run.startedAt < to + LEARNS_WITHIN_MS,
  );
}

/** Of two runs of one attempt, one must belong to a worker that went away between them. */
export function hasUnexcusedRepeat(runs: readonly Run[], absences: readonly Absence[]): boolean {
  const isExcused = (first: Run, second: Run): boolean =>
    wentAway(first, second.startedAt, absences) || wentAway(second, first.startedAt, absences);
  return runs.some((first, index) =>
    runs.slice(index + 1).some((second) => second.attempt === first.attempt && !isExcused(first, second)),
  );
}

/** The most runs under way at once, among those whose workers stayed until they ended. */
export function mostAtOnce(runs: readonly Run[], absences: readonly Absence[]): number {
  const changes = runs
    .filter((run) => run.endedAt !== undefined && !wentAway(run, run.endedAt, absences))
    .flatMap(({ startedAt, endedAt = startedAt }) => [
      { at: startedAt, by: 1 },
      { at: endedAt, by: -1 },
    ])
    .sort((a, b) => a.at - b.at || a.by - b.by);
  let [running, most] = [0, 0];
  for (const { by } of changes) {
    running += by;
    most = Math.max(most, running);
  }
  return most;
}
