import { AbortError, TimeoutError } from '@redis/client';
import { ignore } from '../node-redis/members.js';
import type { Call } from './call.js';

/** The calls that wait for their next attempt. While they wait, their `abortSignal` and `timeout` still apply. */
export class Backlog {
  readonly #calls = new Map<Call, () => void>();
  readonly #onCancel: () => void;

  constructor(onCancel: () => void) {
    this.#onCancel = onCancel;
  }

  get size(): number {
    return this.#calls.size;
  }

  has(call: Call): boolean {
    return this.#calls.has(call);
  }

  add(call: Call): void {
    const { abortSignal, timeout } = call.options ?? {};
    if (!abortSignal && !timeout) {
      this.#calls.set(call, ignore);
      return;
    }
    const abort = (): void => this.#cancel(call, new AbortError());
    const expire = (): void =>
      this.#cancel(call, new TimeoutError(`Command timed out after ${timeout}ms waiting to be sent`));
    const timer = timeout ? setTimeout(expire, call.history.since + timeout - performance.now()) : undefined;
    abortSignal?.addEventListener('abort', abort);
    this.#calls.set(call, () => {
      clearTimeout(timer);
      abortSignal?.removeEventListener('abort', abort);
    });
    if (abortSignal?.aborted) abort();
  }

  remove(call: Call): boolean {
    this.#calls.get(call)?.();
    return this.#calls.delete(call);
  }

  /** The waiting calls, in the order in which they were made. */
  list(): Call[] {
    return [...this.#calls.keys()].sort((a, b) => a.sequence - b.sequence);
  }

  takeAll(): Call[] {
    const calls = this.list();
    for (const call of calls) this.remove(call);
    return calls;
  }

  #cancel(call: Call, error: Error): void {
    this.remove(call);
    if (call.history.mayHaveRun) call.abandon(error);
    else call.passOn(error, true);
    this.#onCancel();
  }
}
