import type { HandlerContext } from '../command/handler.js';
import type { Receipt } from '../dispatch/outgoing.js';
import type { KeelqError } from '../errors.js';
import { misuse } from '../limits.js';
import type { Metadata } from '../storage/repository.js';

export interface DispatchContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  /** As the caller gave it. Assign another before `next` to have that validated and stored instead. */
  payload: unknown;
  /** True under `bus.execute`, where `next` runs the handler and stores nothing. */
  readonly inline: boolean;
  /** What is set here before `next` is stored with the command. */
  readonly metadata: Metadata;
}

export interface ExecuteContext extends HandlerContext {
  /** The schema's output. Assign another before `next` to give the handler that instead. */
  payload: unknown;
}

/** The first in a list is the outermost. A hook calls `next` once, or throws to refuse the command. */
export interface Middleware {
  dispatch?(context: DispatchContext, next: () => Promise<Receipt>): unknown;
  /** `next` resolves with the handler's result. A hook that returns nothing passes that result on. */
  execute?(context: ExecuteContext, next: () => Promise<unknown>): unknown;
}

export type Hook<Context, Result> = (context: Context, next: () => Promise<Result>) => unknown;

/** What `next` returns: a promise that knows whether the hook has awaited or chained it, and so has seen any error. */
class Inner<Result> implements Promise<Result> {
  watched = false;
  settled = false;
  result: Result | undefined;
  readonly outcome: Promise<Result>;

  constructor(outcome: Promise<Result>) {
    this.outcome = outcome;
    outcome.then(
      (result) => {
        this.result = result;
        this.settled = true;
      },
      () => {
        this.settled = true;
      },
    );
  }

  get [Symbol.toStringTag](): string {
    return 'Promise';
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise. A subclass of Promise would be several times slower.
  then<A = Result, B = never>(
    onResult?: ((result: Result) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.watched = true;
    return this.outcome.then(onResult, onError);
  }

  catch<B = never>(onError?: ((error: unknown) => B | PromiseLike<B>) | null): Promise<Result | B> {
    return this.then(undefined, onError);
  }

  finally(onEnd?: (() => void) | null): Promise<Result> {
    return this.then().finally(onEnd);
  }
}

/** Runs `last` inside the hooks. What a hook returns replaces the inner result, unless it is undefined. */
export function runHooks<Context, Result>(
  hooks: readonly Hook<Context, Result>[],
  context: Context,
  last: () => Result | Promise<Result>,
  index = 0,
): Promise<Result> {
  const hook = hooks[index];
  let inner: Inner<Result> | undefined;
  let over = false;
  const next = (): Promise<Result> => {
    inner ??= new Inner(over ? Promise.reject(tooLate()) : runHooks(hooks, context, last, index + 1));
    return inner;
  };
  const afterReturn = (returned: unknown): Result | Promise<Result> => {
    over = true;
    const choose = (result: Result | undefined): Result => (returned === undefined ? result : returned) as Result;
    // A hook that forgot to await `next` must neither finish the command early nor hide its error.
    return inner && !(inner.settled && inner.watched) ? inner.outcome.then(choose) : choose(inner?.result);
  };
  const afterThrow = (error: unknown): Promise<never> => {
    over = true;
    return Promise.reject(error);
  };
  try {
    return hook ? Promise.resolve(hook(context, next)).then(afterReturn, afterThrow) : Promise.resolve(last());
  } catch (error) {
    return afterThrow(error);
  }
}

/** The caller has been told by then that nothing was stored or run. */
function tooLate(): KeelqError {
  return misuse('A hook called next() after it had returned');
}
