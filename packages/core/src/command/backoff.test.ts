import { afterEach, expect, test, vi } from 'vitest';
import { toBackoffFunction } from './backoff.js';

afterEach(() => vi.restoreAllMocks());

const waits = (backoff, attempts = [1, 2, 3]) => attempts.map((attempt) => toBackoffFunction(backoff)(attempt, null));

test('by default waits double from a second, with up to a quarter added, and stop at an hour', () => {
  vi.spyOn(Math, 'random').mockReturnValue(0);
  expect(waits(undefined, [1, 2, 3, 5000])).toEqual([1000, 2000, 4000, 3_600_000]);
  vi.spyOn(Math, 'random').mockReturnValue(1);
  expect(waits(undefined)).toEqual([1250, 2500, 5000]);
});

test('takes a number, settings or a function', () => {
  expect(waits(7)).toEqual([7, 7, 7]);
  expect(waits({ delayMs: 10, factor: 3, maxDelayMs: 50, jitter: 0 })).toEqual([10, 30, 50]);
  expect(waits({ delayMs: 7_200_000 }, [1])).toEqual([7_200_000]);
  expect(waits({ delayMs: 0 }, [5000])).toEqual([0]);
  expect(waits((attempt) => attempt * 5)).toEqual([5, 10, 15]);
});
