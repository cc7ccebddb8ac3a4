import { type ExecuteContext, type Hook, runHooks } from '../bus/middleware.js';
import { hasCode, KeelqError, messageOf, PermanentError } from '../errors.js';
import type { Steps } from '../steps/steps.js';
import type { Metadata } from '../storage/five-methods.js';
import type { Handler, HandlerContext } from './handler.js';
import { isPromise, validate } from './validation.js';

/** How long an aborted handler has to return before it is abandoned. */
export const ABANDON_AFTER_MS = 5000;

/** One attempt at a command. It is the context that handlers and execute hooks get. */
export class Run implements ExecuteContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  attempt = 1;
  maxAttempts = 1;
  inline = false;
  createdAt = 0;
  tenant: string | undefined;
  tickAt: number | undefined;
  payload: unknown;
  abortReason: KeelqError | undefined;
  /** Hears of an abort without making a signal, or counting as having read it. */
  onAbort: (() => void) | undefined;
  /** The handler has said that the work is done, whatever its signal says. */
  complete = false;
  /** The handler has returned or thrown, and only its execute hooks are still at work. */
  handlerEnded = false;
  onHandlerEnd: (() => void) | undefined;
  #metadata: Metadata | undefined;
  #controller: AbortController | undefined;
  #unwind: ((error: unknown) => void) | undefined;

  constructor(id: string, name: string, queue: string) {
    this.id = id;
    this.name = name;
    this.queue = queue;
  }

  get metadata(): Metadata {
    this.#metadata ??= {};
    return this.#metadata;
  }

  set metadata(metadata: Metadata) {
    this.#metadata = metadata;
  }

  /** Made on first use: an AbortController costs more than the rest of a command's path. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.abortReason) this.#controller.abort(this.abortReason);
    return this.#controller.signal;
  }

  /** A handler that never looked at its signal cannot have returned early because of it. */
  get signalWasRead(): boolean {
    return this.#controller !== undefined;
  }

  get progress(): HandlerContext['progress'] {
    return (value) => this.reportProgress(value);
  }

  get log(): HandlerContext['log'] {
    return (...values) => this.reportLog(values);
  }

  get step(): Steps {
    throw new PermanentError(`"${this.name}" runs inline, where nothing is stored, so it cannot use steps`);
  }

  /** Nobody watches an inline run. */
  protected reportProgress(_value: unknown): void {}

  protected reportLog(_values: unknown[]): void {}

  abort(reason: KeelqError): void {
    this.abortReason ??= reason;
    this.#controller?.abort(this.abortReason);
    this.onAbort?.();
  }

  /** Follows the handler's outcome, unless `interrupt` comes first. */
  untilInterrupted(call: () => unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#unwind = reject;
      const outcome = Promise.resolve(call());
      const noteEnd = (): void => this.#noteHandlerEnd();
      outcome.then(noteEnd, noteEnd);
      outcome.then(resolve, reject);
    });
  }

  /** The promise that the worker holds has settled. It is the handler's own, unless there are hooks around that. */
  noteSettled(): void {
    if (!this.#unwind) this.#noteHandlerEnd();
  }

  #noteHandlerEnd(): void {
    this.handlerEnded = true;
    this.onHandlerEnd?.();
  }

  /**
   * Lets the execute hooks finish when a step has ended the run, and the handler's promise will never settle. Their
   * `next` rejects with the error that failed the run or, without one, with `KEELQ_SUSPENDED`. The handler sees nothing.
   */
  interrupt(error?: unknown): void {
    this.#unwind?.(error ?? new KeelqError('KEELQ_SUSPENDED', `"${this.name}" has stopped at a step, to go on later`));
  }
}

export function timeoutError(name: string, timeoutMs: number): KeelqError {
  return new KeelqError('KEELQ_TIMEOUT', `"${name}" timed out after ${timeoutMs} ms`);
}

export function noHandlerError(name: string): KeelqError {
  return new KeelqError('KEELQ_NO_HANDLER', `There is no handler for "${name}"`);
}

type Attempt = HandlerContext & Pick<Run, 'payload' | 'untilInterrupted'>;

export type ExecuteHook = Hook<ExecuteContext, unknown>;

/** Calls a handler inside the hooks, on a payload that is already validated. Synchronous when they all are. */
export function callHandler(handler: Handler, hooks: readonly ExecuteHook[], run: Attempt, payload: unknown): unknown {
  run.payload = payload;
  if (hooks.length === 0) return handler.run(payload, run);
  return runHooks(hooks, run, () => run.untilInterrupted(() => handler.run(run.payload, run)));
}

/** Stored data is untrusted, so it is validated again. What is invalid now will be invalid on every attempt. */
export function validateAndCall(handler: Handler, hooks: readonly ExecuteHook[], run: Attempt): unknown {
  let payload: unknown;
  try {
    payload = validate(handler.policy, run.payload);
  } catch (error) {
    rethrowAsPermanent(error);
  }
  if (!isPromise(payload)) return callHandler(handler, hooks, run, payload);
  return payload.then((output) => callHandler(handler, hooks, run, output), rethrowAsPermanent);
}

function rethrowAsPermanent(error: unknown): never {
  throw hasCode(error, 'KEELQ_INVALID_PAYLOAD') ? new PermanentError(messageOf(error), { cause: error }) : error;
}
