import type { WorkerHealth } from '@keelq/core';
import type { CountersSnapshot } from '../../http/counters.js';
import type { WorkerFlags } from '../local-worker.js';
import type { LogEntry } from '../log.js';

export interface WorkerSetup {
  readonly flags: WorkerFlags;
  readonly id: string;
}

export interface WorkerDetails {
  readonly queues: readonly string[];
}

export interface StopRequest {
  readonly graceMs: number;
}

export type WorkerReply =
  | { readonly type: 'log'; readonly entry: LogEntry }
  | { readonly type: 'report'; readonly status: WorkerHealth['status']; readonly counters: CountersSnapshot };
