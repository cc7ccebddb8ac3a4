import { checkKnown, checkNumber, LIMITS } from '../limits.js';

export interface ExponentialBackoff {
  /** The wait after the first failed attempt. Default 1000. */
  readonly delayMs?: number;
  /** Each wait is this many times the one before. Default 2. */
  readonly factor?: number;
  /** Default one hour, or `delayMs` if that is longer. */
  readonly maxDelayMs?: number;
  /** Up to this share of each wait is added at random. Default 0.25. */
  readonly jitter?: number;
}

/** Milliseconds to wait after the given failed attempt, counted from 1. */
export type BackoffFunction = (attempt: number, error: unknown) => number;

/** A fixed wait in milliseconds, exponential settings, or a function. */
export type Backoff = number | ExponentialBackoff | BackoffFunction;

export function toBackoffFunction(backoff: Backoff = {}): BackoffFunction {
  if (typeof backoff === 'function') return backoff;
  if (typeof backoff !== 'object') {
    checkNumber('backoff', backoff, 0, LIMITS.delayMs);
    return () => backoff;
  }
  checkKnown('backoff', backoff, ['delayMs', 'factor', 'maxDelayMs', 'jitter']);
  const { delayMs = 1000, factor = 2, maxDelayMs = Math.max(3_600_000, delayMs), jitter = 0.25 } = backoff;
  checkNumber('backoff.delayMs', delayMs, 0, LIMITS.delayMs);
  checkNumber('backoff.factor', factor, 1, 1000);
  checkNumber('backoff.maxDelayMs', maxDelayMs, 0, LIMITS.delayMs);
  checkNumber('backoff.jitter', jitter, 0, 1);
  return (attempt) =>
    delayMs === 0 ? 0 : Math.min(maxDelayMs, delayMs * factor ** (attempt - 1) * (1 + jitter * Math.random()));
}
