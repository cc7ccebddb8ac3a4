import { KeelqError } from '../errors.js';
import { checkInteger, invalidOption, LIMITS } from '../limits.js';
import type { Target } from './target.js';

/** How long a caller is prepared to wait. Giving up leaves the command as it is. */
export interface Patience {
  readonly timeoutMs?: number;
  /** Ends the wait with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Also throws the reason of a signal that is already aborted. */
export function checkPatience({ timeoutMs, signal }: Patience): void {
  if (timeoutMs !== undefined) checkInteger('timeoutMs', timeoutMs, 1, LIMITS.timerMs);
  if (signal === undefined) return;
  if (typeof signal?.throwIfAborted !== 'function') throw invalidOption('signal', 'an AbortSignal', signal);
  signal.throwIfAborted();
}

/** Calls `giveUp` when the caller's patience is over. Returns the function that calls this off. */
export function whenOver(
  target: Target,
  { timeoutMs, signal }: Patience,
  giveUp: (error: unknown) => void,
): () => void {
  const onTimeout = (): void => {
    const late = `No result for "${target.name}" (id ${target.id}) within ${timeoutMs} ms. The command may still run`;
    giveUp(new KeelqError('KEELQ_REQUEST_TIMEOUT', late));
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(onTimeout, timeoutMs);
  const stopListening = signal && onAbort(signal, giveUp);
  return () => {
    clearTimeout(timer);
    stopListening?.();
  };
}

const waitersBySignal = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/** Thousands of waits may share a signal. They share one listener too, because adding one walks all the others. */
export function onAbort(signal: AbortSignal, waiter: (reason: unknown) => void): () => void {
  if (signal.aborted) waiter(signal.reason);
  const known = waitersBySignal.get(signal);
  const waiters = known ?? new Set();
  if (!known) {
    waitersBySignal.set(signal, waiters);
    signal.addEventListener('abort', () => {
      for (const each of waiters) each(signal.reason);
    });
  }
  waiters.add(waiter);
  return () => waiters.delete(waiter);
}
