import { toStoredError } from '../../storage/stored-error.js';
import type { AttemptRecord, Settlement } from '../../storage/work.js';

type Of<Kind> = Extract<Settlement, { kind: Kind }>;

export function runOf(attempt: number): AttemptRecord {
  return { attempt, startedAt: 1_700_000_000_000 + attempt, durationMs: 2.5, worker: 'worker-0' };
}

export function done(id: string): Settlement {
  return { kind: 'done', id };
}

export function succeeded(id: string, fields: Partial<Of<'succeeded'>> = {}): Settlement {
  return { kind: 'succeeded', id, name: 'job', createdAt: 1, run: runOf(1), ...fields };
}

export function failed(id: string, message = 'boom', fields: Partial<Of<'failed'>> = {}): Settlement {
  return { kind: 'failed', id, attempts: 3, error: toStoredError(message), ...fields };
}

export function retried(id: string, delayMs: number, fields: Partial<Of<'retry'>> = {}): Settlement {
  return { kind: 'retry', id, delayMs, attempts: 1, error: toStoredError('boom'), ...fields };
}

export function released(id: string): Settlement {
  return { kind: 'release', id };
}

export function suspended(id: string, signals = 0, wakeAt?: number): Settlement {
  return { kind: 'suspend', id, signals, wakeAt };
}

export function journaled(id: string, change: Omit<Of<'journal'>, 'kind' | 'id'>): Settlement {
  return { kind: 'journal', id, ...change };
}
