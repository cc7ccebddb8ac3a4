import { setTimeout as sleep } from 'node:timers/promises';
import type { ConsumerHost } from './consumer-host.js';

const RETRY_AFTER_MS = 250;

/** One queue's calls to storage. All of them are safe to repeat, so a worker rides out any outage by repeating them. */
export class StorageCalls {
  readonly #host: ConsumerHost;
  readonly #failing = new Set<object>();

  constructor(host: ConsumerHost) {
    this.#host = host;
  }

  /** Whether a call has failed and is being repeated. */
  get stalled(): boolean {
    return this.#failing.size > 0;
  }

  /** Resolves with storage's answer, or with undefined once the worker has stopped. */
  async persist<Answer>(call: (isRepeat: boolean) => Promise<Answer>): Promise<Answer | undefined> {
    const { closed } = this.#host;
    let failed = false;
    try {
      while (!closed.aborted) {
        try {
          return await call(failed);
        } catch (error) {
          failed = true;
          this.#failing.add(call);
          this.#host.onHealth(call, error);
          this.#host.wake();
          await sleep(RETRY_AFTER_MS, undefined, { signal: closed }).catch(() => {});
        }
      }
      return undefined;
    } finally {
      if (failed && this.#failing.delete(call)) this.#host.onHealth(call, undefined);
    }
  }
}
