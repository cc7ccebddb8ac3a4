import type { Command } from '../command/definition.js';
import type { DispatchOptions } from '../dispatch/options.js';

export const STEP_LIMITS = {
  /** Steps of one command. Every start of the handler reads them all. A `callMany` is one step. */
  steps: 10_000,
  /** The encoded value of one `run` or one notification. */
  valueBytes: 1024 * 1024,
  /** All the values of one command together. */
  totalBytes: 32 * 1024 * 1024,
  /** Children of one `callMany`. */
  children: 1_000_000,
  /** Generations of children below a command that was dispatched. It stops a handler that calls itself for ever. */
  depth: 64,
} as const;

export interface StepContext {
  /** The same on every attempt at this step, and different for every other step and command. 32 hexadecimal digits. */
  readonly idempotencyKey: string;
  /** Counted from 1 for each step. */
  readonly attempt: number;
}

export interface WaitOptions {
  /** Counted from the first time the handler reaches the step. Default: no limit. */
  readonly timeoutMs?: number;
  /** What `bus.notify` calls it. Default: the step's name. Give it to wait for one topic several times. */
  readonly topic?: string;
}

/** A child is stored in the same write as its step, so it has no use for a fallback or a transaction. */
export type CallOptions = Omit<DispatchOptions, 'fallback' | 'transaction'>;

export interface CallManyOptions extends Omit<CallOptions, 'id'> {
  /** Waits for every child and gives each one's outcome, as `Promise.allSettled` does. */
  readonly settled?: boolean;
}

/** A command, or a command with options of its own. */
export type Child<Result = unknown> =
  Command<unknown, Result> | { readonly command: Command<unknown, Result>; readonly options?: CallOptions };

export type Children<Result = unknown> = Iterable<Child<Result>> | AsyncIterable<Child<Result>>;

/**
 * The durable steps of a handler. After a wait, a retry or a crash the handler starts again from its first line, and
 * each step that has ended gives what it gave before. A step is known by its name, which a command may use once.
 */
export interface Steps {
  /**
   * Runs `work` and records its value. If it throws, the command is retried. Once the step has used `maxAttempts`, or
   * threw a `PermanentError`, it throws into the handler a copy of the error, with its name, message, code and causes.
   */
  run<Value>(name: string, work: (context: StepContext) => Value | PromiseLike<Value>): Promise<Value>;
  /** Waits for so many milliseconds, or until a date. The command holds no slot meanwhile, here or in any wait. */
  sleep(name: string, duration: number | Date): Promise<void>;
  /** Takes the oldest notification that `bus.notify` has left. Throws `KEELQ_WAIT_TIMEOUT` if none comes in time. */
  waitFor<Value = unknown>(name: string, options?: WaitOptions): Promise<Value>;
  /** Dispatches a child once, and waits for its result. Throws `KEELQ_CHILD_FAILED` if it ends in any other way. */
  call<Result>(name: string, command: Command<unknown, Result>, options?: CallOptions): Promise<Result>;
  /**
   * As `call` for many children, with the results in order. It throws as soon as one has failed. `children` must give
   * the same order on every start, since a start after a crash skips as many as were already dispatched.
   */
  callMany<Result>(
    name: string,
    children: Children<Result>,
    options: CallManyOptions & { readonly settled: true },
  ): Promise<PromiseSettledResult<Result>[]>;
  callMany<Result>(
    name: string,
    children: Children<Result>,
    options?: CallManyOptions & { readonly settled?: false },
  ): Promise<Result[]>;
}
