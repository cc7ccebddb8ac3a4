import { toStoredError } from '@keelq/core/storage';

export const KEEPS_CLAIM = new Set(['failing', 'report', 'journal']);
const LEAVES = new Set(['done', 'succeeded', 'failed', 'corrupt']);

/**
 * Storage may let the commands that an ending frees go after all the other settlements of an exchange, so the endings
 * are sent last, where that makes no difference.
 */
export function byStage(a, b) {
  return Number(LEAVES.has(a.kind)) - Number(LEAVES.has(b.kind));
}

/** Turns what was drawn at random into a settlement for a command. `now` is on the clock of the storage that gets it. */
export function toSettlement(
  { kind, delayMs, count, flag, keep, pause },
  { id, name = 'job', createdAt = 1 },
  now,
  spawn,
) {
  const error = toStoredError(count % 2 ? `no ${count}` : 'never');
  const run = { attempt: count + 1, startedAt: 1, durationMs: 1.5, worker: 'worker' };
  const step = `step/${count}`;
  const fields = {
    succeeded: { name, createdAt, run, keep, result: flag ? `${count}` : undefined },
    failed: { attempts: count, error, keep, run: flag ? run : undefined, erase: flag ? [step] : undefined },
    corrupt: { error },
    retry: { delayMs, attempts: count, pause: delayMs === 1 ? undefined : pause, ...(flag && { error, run }) },
    suspend: { signals: count % 2, wakeAt: delayMs === 0 ? undefined : now + delayMs - 1 },
    failing: { attempts: count, error: { ...error, final: true }, run },
    report: { progress: `${count}`, logs: flag ? [{ at: 1, attempt: count, message: 'line' }] : undefined },
    journal: { put: [[step, 'value']], erase: [`step/${count + 1}`], resetAttempts: flag },
  };
  return kind === 'spawn' ? { kind: 'journal', id, spawn: spawn() } : { kind, id, ...fields[kind] };
}
