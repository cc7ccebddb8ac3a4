import { ClientClosedError, ClientOfflineError } from '@redis/client';

/** Errors of node-redis' classes that also count as a `NotRunError`. */
const adopted = new WeakSet<object>();

/** The base of every error this package makes. Match on `code`. No message holds arguments or credentials. */
export abstract class ResilientClientError extends Error {
  abstract readonly code: string;

  static override [Symbol.hasInstance](this: { prototype: object }, value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: subclasses inherit this method, and each must answer for itself
    const { prototype } = this;
    const tested = adopted.has(value as object) ? Object.create(NotRunError.prototype) : value;
    return Object.prototype.isPrototypeOf.call(prototype, tested);
  }

  constructor(message: string, cause: Error) {
    // A refused dual-stack connection is an AggregateError with a code and no message.
    super(`${message}: ${cause.message || (cause as NodeJS.ErrnoException).code}`, { cause });
  }
}

/** The call may or may not have run on the server. */
export class OutcomeUnknownError extends ResilientClientError {
  override readonly name = 'OutcomeUnknownError';
  readonly code = 'OUTCOME_UNKNOWN';

  constructor(
    readonly command: string,
    cause: Error,
  ) {
    super(`The outcome of ${command} is unknown`, cause);
  }
}

/** The call did not run, and never will. */
export class NotRunError extends ResilientClientError {
  override readonly name = 'NotRunError';
  readonly code: 'NOT_RUN' | 'CLIENT_CLOSED';

  constructor(
    readonly command: string,
    cause: Error,
  ) {
    super(`The ${command} call was not run`, cause);
    this.code = cause instanceof ClientClosedError ? 'CLIENT_CLOSED' : 'NOT_RUN';
    markNotRun(this);
  }
}

/**
 * Programs written for node-redis test for its `ClientClosedError` and `ClientOfflineError`. For those two causes the
 * error has node-redis' class and message, and is a `NotRunError` as well, by its fields and to `instanceof`.
 */
export function notRunError(command: string, cause: Error): NotRunError {
  const own = new NotRunError(command, cause);
  const Native = [ClientClosedError, ClientOfflineError].find((Class) => cause instanceof Class);
  if (!Native) return own;
  const error = Object.assign(new Native(), { name: own.name, code: own.code, command, cause });
  adopted.add(error);
  markNotRun(error);
  return error as NotRunError;
}

/** `connect()` failed. The client is closed, and `connect()` may be called again. */
export class ConnectError extends ResilientClientError {
  override readonly name = 'ConnectError';
  readonly code: 'CONNECT_FAILED' | 'AUTH_FAILED';

  constructor(target: string, cause: Error) {
    const denied = isAuthFailure(cause);
    super(`Could not ${denied ? 'authenticate with' : 'connect to'} ${target}`, cause);
    this.code = denied ? 'AUTH_FAILED' : 'CONNECT_FAILED';
    markNotRun(this);
  }
}

/** The script ran on the primary, but too few replicas confirmed it in time. */
export class ReplicationError extends ResilientClientError {
  override readonly name = 'ReplicationError';
  readonly code = 'NOT_REPLICATED';

  constructor(
    readonly confirmed: number,
    readonly wanted: number,
  ) {
    super('The script ran but is not replicated', new Error(`${confirmed} of ${wanted} replicas confirmed in time`));
  }
}

/** The cause given when a connection is dropped for staying silent. */
export class NoReplyError extends Error {
  override readonly name = 'NoReplyError';
  readonly code = 'NO_REPLY';

  constructor(timeoutMs: number) {
    super(`The server sent no reply within ${timeoutMs} ms`);
  }
}

/** The cause given when a call is turned away because too many already wait for a connection. */
export class QueueFullError extends Error {
  override readonly name = 'QueueFullError';
  readonly code = 'QUEUE_FULL';

  constructor(limit: number) {
    super(`${limit} calls already wait for the server (commandsQueueMaxLength)`);
  }
}

const notRun = new WeakSet<object>();

export function markNotRun(error: Error): void {
  notRun.add(error);
}

/** False only when the failed call certainly changed nothing on any of its attempts. */
export function mayHaveRun(error: unknown): boolean {
  return !notRun.has(error as object);
}

/** Restates the failure of one part of a batch whose other parts may have run. */
export function asPartialFailure(error: Error): Error {
  if (error instanceof NotRunError) return new OutcomeUnknownError(error.command, error.cause as Error);
  notRun.delete(error);
  return error;
}

/** The failure behind one of this package's errors, or the error itself. */
export function rootCause(error: Error): Error {
  return error instanceof ResilientClientError ? rootCause(error.cause as Error) : error;
}

export function isAuthFailure(error: Error): boolean {
  return /^(WRONGPASS|NOAUTH|ERR AUTH|ERR invalid password)\b/.test(error.message);
}
