import { AsyncResource } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClientClosedError, ClientOfflineError } from '@redis/client';
import { ignore } from '../node-redis/members.js';
import { ConnectError, isAuthFailure, notRunError, QueueFullError, rootCause } from '../retry/errors.js';
import { backoffMs, MAX_WAITING_CALLS, type Policy } from '../retry/policy.js';

interface Startable {
  /** Names the server in errors, without credentials. */
  target(): string;
  /** node-redis' `disableOfflineQueue`: a call made while connecting fails at once. */
  refusesEarlyCalls: boolean | undefined;
  /** One attempt, which ends in bounded time, and early when `stop` is called. */
  attempt(): Promise<void>;
  /** Drops whatever the attempts have opened. */
  stop(): void;
}

/** Runs `connect()` with its retries, and holds the calls made meanwhile. Their own retries start afterwards. */
export class Startup {
  state: 'closed' | 'connecting' | 'open' = 'closed';
  readonly #policy: Policy;
  readonly #subject: Startable;
  #connected: Promise<void> = Promise.resolve();
  #cancel = new AbortController();
  #held: ((failure?: Error) => void)[] = [];

  constructor(policy: Policy, subject: Startable) {
    this.#policy = policy;
    this.#subject = subject;
  }

  connect(): Promise<void> {
    if (this.state === 'closed') {
      this.state = 'connecting';
      this.#cancel = new AbortController();
      this.#connected = this.#run(this.#cancel.signal);
    }
    return this.#connected;
  }

  /** Runs `action` now if connected, and in its turn if `connect()` is under way. */
  whenOpen<Result>(command: string, action: () => Promise<Result>): Promise<Result> {
    if (this.state === 'open') return action();
    if (this.state === 'closed') return Promise.reject(notRunError(command, new ClientClosedError()));
    if (this.#subject.refusesEarlyCalls) return Promise.reject(notRunError(command, new ClientOfflineError()));
    if (this.#held.length >= MAX_WAITING_CALLS) {
      return Promise.reject(notRunError(command, new QueueFullError(MAX_WAITING_CALLS)));
    }
    return new Promise((resolve, reject) => {
      // The call is made later, but in its caller's async context, where tracing looks for its parent.
      const run = AsyncResource.bind(async (): Promise<Result> => action());
      this.#held.push((failure) => (failure ? reject(notRunError(command, failure)) : resolve(run())));
    });
  }

  close(cause: Error = new ClientClosedError()): void {
    this.state = 'closed';
    this.#cancel.abort(cause);
    for (const release of this.#held.splice(0)) release(cause);
  }

  async #run(cancelled: AbortSignal): Promise<void> {
    for (let attempt = 1; !cancelled.aborted; attempt++) {
      const failure = await this.#subject.attempt().catch(rootCause);
      if (cancelled.aborted) break;
      if (!failure) {
        this.state = 'open';
        for (const release of this.#held.splice(0)) release();
        return;
      }
      if (isAuthFailure(failure) || attempt > this.#policy.retryLimit) {
        this.close(failure);
        this.#subject.stop();
      }
      await sleep(backoffMs(this.#policy.retryDelayMs, attempt), undefined, { signal: cancelled }).catch(ignore);
    }
    throw new ConnectError(this.#subject.target(), cancelled.reason);
  }
}
