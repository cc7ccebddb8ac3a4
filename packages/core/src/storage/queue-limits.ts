import { checkInteger, checkKnown, LIMITS } from '../limits.js';

/** Limits that hold across all workers. */
export interface Limits {
  /** At most this many commands run at once. */
  readonly concurrency?: number;
  /** At most `max` commands start in any span of `perMs`. */
  readonly rate?: { readonly max: number; readonly perMs: number };
}

export interface QueueLimits extends Limits {
  /** The limits of each tenant by itself. They do not apply to commands without a tenant. */
  readonly perTenant?: Limits;
}

export function checkLimits(option: string, limits: Limits, alsoKnown: readonly string[] = []): Limits {
  checkKnown(option, limits, ['concurrency', 'rate', ...alsoKnown]);
  const { concurrency, rate } = limits;
  if (concurrency !== undefined) checkInteger(`${option}.concurrency`, concurrency, 1, 1e9);
  if (rate !== undefined) {
    checkKnown(`${option}.rate`, rate, ['max', 'perMs']);
    checkInteger(`${option}.rate.max`, rate.max, 1, 1e9);
    checkInteger(`${option}.rate.perMs`, rate.perMs, 1, LIMITS.delayMs);
  }
  return limits;
}

export function checkQueueLimits(option: string, limits: QueueLimits): QueueLimits {
  checkLimits(option, limits, ['perTenant']);
  if (limits.perTenant !== undefined) checkLimits(`${option}.perTenant`, limits.perTenant);
  return limits;
}
