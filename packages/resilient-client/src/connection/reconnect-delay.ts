import type { AnyRedisClientOptions } from '@redis/client';
import { backoffMs } from '../retry/policy.js';

type Strategy = NonNullable<AnyRedisClientOptions['socket']>['reconnectStrategy'];

const FIRST_DELAY_MS = 50;
const MAX_DELAY_MS = 500;

/** Paces the attempts to reconnect that are made while no call waits. */
export class ReconnectDelay {
  delayMs = 0;
  readonly #strategy: Strategy;
  readonly #onStrategyError: (error: unknown) => void;
  #failures = 0;

  constructor(strategy: Strategy, onStrategyError: (error: unknown) => void) {
    this.#strategy = strategy;
    this.#onStrategyError = onStrategyError;
  }

  reset(): void {
    this.#failures = 0;
  }

  /** Sets the next delay, or returns the reason for which the user's strategy stops. */
  afterFailure(cause: Error): Error | undefined {
    const answer = this.#ask(cause);
    this.#failures++;
    if (answer === false) return cause;
    if (answer instanceof Error) return answer;
    this.delayMs = answer ?? backoffMs(FIRST_DELAY_MS, this.#failures, MAX_DELAY_MS);
    return undefined;
  }

  #ask(cause: Error): false | Error | number | undefined {
    try {
      return typeof this.#strategy === 'function' ? this.#strategy(this.#failures, cause) : this.#strategy;
    } catch (error) {
      this.#onStrategyError(error);
      return undefined;
    }
  }
}
