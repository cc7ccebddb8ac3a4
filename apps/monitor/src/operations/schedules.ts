import { nextTick, type QueueStatus, type ScheduleInfo } from '@keelq/core';

export interface ListedSchedule extends ScheduleInfo {
  /** Milliseconds since the epoch, on storage's clock. Undefined when the pattern has no tick left. */
  readonly nextAt: number | undefined;
  /** How many live workers declare it. */
  readonly workers: number;
}

/** The schedules that live workers declare, soonest first. One whose workers disagree is listed once per version. */
export function listSchedules(statuses: readonly QueueStatus[]): ListedSchedule[] {
  const found = new Map<string, { schedule: ScheduleInfo; now: number; workerIds: Set<string> }>();
  for (const { workers, now } of statuses) {
    for (const { id, schedules } of workers) {
      for (const schedule of schedules) {
        const { queue, name, command, cron, timeZone, everyMs } = schedule;
        const key = JSON.stringify([queue, name, command, cron, timeZone, everyMs]);
        const entry = found.get(key) ?? { schedule, now, workerIds: new Set() };
        found.set(key, entry);
        entry.workerIds.add(id);
      }
    }
  }
  const order = ({ nextAt }: ListedSchedule): number => nextAt ?? Number.MAX_SAFE_INTEGER;
  return [...found.values()]
    .map(({ schedule, now, workerIds }) => ({ ...schedule, nextAt: nextTick(schedule, now), workers: workerIds.size }))
    .sort((a, b) => order(a) - order(b) || a.name.localeCompare(b.name));
}
