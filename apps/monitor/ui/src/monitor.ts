import type { COMMAND_STATES, CommandState, LiveWorker, QueueStatus } from '@keelq/core';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { QueuesReply } from '../../src/http/wire.js';
import type { Route } from './route.js';

/** A copy, since the page cannot bundle core. Its type keeps it the same. */
export const STATES: typeof COMMAND_STATES = [
  'ready',
  'running',
  'delayed',
  'blocked',
  'waiting',
  'failed',
  'completed',
];

/** What every page knows. */
export interface Monitor extends QueuesReply {
  readonly route: Route;
  /** The chosen queue, or all of them. */
  readonly scope: readonly QueueStatus[];
  /** Storage's clock at the last reply. */
  readonly now: number;
  /** Whether the figures are old, because some read has failed. */
  readonly stale: boolean;
}

export const MonitorContext = createContext<Monitor | undefined>(undefined);

export function useMonitor(): Monitor {
  return useContext(MonitorContext) as Monitor;
}

export function total(queues: readonly QueueStatus[], ...states: readonly CommandState[]): number {
  return queues.flatMap(({ counts }) => states.map((state) => counts[state])).reduce((sum, count) => sum + count, 0);
}

/** Each worker once, though it is listed under every queue that it serves. */
export function workersOf(queues: readonly QueueStatus[]): LiveWorker[] {
  const workers = new Map<string, LiveWorker>();
  for (const { workers: listed } of queues) {
    for (const worker of listed) {
      const before = workers.get(worker.id);
      const combine = (field: 'busySlots' | 'concurrency'): number =>
        worker.sharedSlots ? Math.max(worker[field], before?.[field] ?? 0) : worker[field] + (before?.[field] ?? 0);
      workers.set(worker.id, { ...worker, busySlots: combine('busySlots'), concurrency: combine('concurrency') });
    }
  }
  return [...workers.values()].sort(
    (a, b) => a.host.localeCompare(b.host) || a.pid - b.pid || a.id.localeCompare(b.id),
  );
}
