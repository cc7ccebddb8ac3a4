import { type ExecuteContext, type Hook, runHooks } from '../bus/middleware.js';
import { hasCode, KeelqError, messageOf, PermanentError } from '../errors.js';
import type { Metadata } from '../storage/repository.js';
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
  payload: unknown;
  abortReason: KeelqError | undefined;
  /** Hears of an abort without making a signal, or counting as having read it. */
  onAbort: (() => void) | undefined;
  /** The handler has said that the work is done, whatever its signal says. */
  complete = false;
  #metadata: Metadata | undefined;
  #controller: AbortController | undefined;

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

  /** Nobody watches an inline run. */
  protected reportProgress(_value: unknown): void {}

  abort(reason: KeelqError): void {
    this.abortReason ??= reason;
    this.#controller?.abort(this.abortReason);
    this.onAbort?.();
  }
}

export function timeoutError(name: string, timeoutMs: number): KeelqError {
  return new KeelqError('KEELQ_TIMEOUT', `"${name}" timed out after ${timeoutMs} ms`);
}

export function noHandlerError(name: string): KeelqError {
  return new KeelqError('KEELQ_NO_HANDLER', `There is no handler for "${name}"`);
}

type Attempt = HandlerContext & { payload: unknown };

export type ExecuteHook = Hook<ExecuteContext, unknown>;

/** Calls a handler inside the hooks, on a payload that is already validated. Synchronous when they all are. */
export function callHandler(handler: Handler, hooks: readonly ExecuteHook[], run: Attempt, payload: unknown): unknown {
  run.payload = payload;
  return hooks.length === 0 ? handler.run(payload, run) : runHooks(hooks, run, () => handler.run(run.payload, run));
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
