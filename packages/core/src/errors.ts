import { isError } from './codec/error-value.js';

export type ErrorCode =
  | 'KEELQ_INVALID_OPTION'
  | 'KEELQ_INVALID_PAYLOAD'
  | 'KEELQ_DISPATCH_FAILED'
  | 'KEELQ_CORRUPT_COMMAND'
  | 'KEELQ_PERMANENT'
  | 'KEELQ_RETRY_LATER'
  | 'KEELQ_SUSPENDED'
  | 'KEELQ_WAIT_TIMEOUT'
  | 'KEELQ_CHILD_FAILED'
  | 'KEELQ_NO_HANDLER'
  | 'KEELQ_NO_CODEC'
  | 'KEELQ_TIMEOUT'
  | 'KEELQ_CANCELLED'
  | 'KEELQ_STOPPED'
  | 'KEELQ_LEASE_LOST'
  | 'KEELQ_CRASHED'
  | 'KEELQ_COMMAND_GONE'
  | 'KEELQ_REQUEST_TIMEOUT'
  | StorageErrorCode;

export type StorageErrorCode =
  | 'KEELQ_UNAVAILABLE'
  | 'KEELQ_STORAGE_FULL'
  | 'KEELQ_STORAGE_REFUSED'
  | 'KEELQ_NEWER_FORMAT'
  | 'KEELQ_UNSAFE_EVICTION'
  | 'KEELQ_OVERLOADED'
  | 'KEELQ_CLOSED';

/** What became of a failed write: it was certainly not stored, or it may have been. */
export type WriteOutcome = 'not-stored' | 'unknown';

/** The base of the errors of core and the repositories. Match on `code`, not on the class: core may be installed twice. */
export class KeelqError<Code extends string = ErrorCode> extends Error {
  override name = 'KeelqError';
  readonly code: Code;

  constructor(code: NoInfer<Code>, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export interface PayloadIssue {
  /** Such as `items[2].sku`. Empty for the payload as a whole. */
  readonly path: string;
  readonly message: string;
}

/** A payload that breaks its schema, cannot be stored, or is over a limit. */
export class PayloadError extends KeelqError {
  override name = 'PayloadError';
  readonly outcome = 'not-stored';
  readonly issues: readonly PayloadIssue[];

  constructor(subject: string, issues: readonly PayloadIssue[], options?: ErrorOptions) {
    const shown = issues.slice(0, 5).map(({ path, message }) => (path ? `${path}: ${message}` : message));
    const rest = issues.length > shown.length ? ` (and ${issues.length - shown.length} more)` : '';
    super('KEELQ_INVALID_PAYLOAD', `Invalid ${subject}: ${shown.join('; ')}${rest}`, options);
    this.issues = issues;
  }
}

/** A repository could not do what it was asked. */
export class StorageError extends KeelqError {
  override name = 'StorageError';
  declare readonly code: StorageErrorCode;
  readonly outcome: WriteOutcome;
  /** For a write with an unknown outcome: what `CommandWriter.confirm` takes to find out. */
  readonly writeToken: string | undefined;

  constructor(
    code: StorageErrorCode,
    message: string,
    options: ErrorOptions & { outcome?: WriteOutcome; writeToken?: string } = {},
  ) {
    super(code, message, options);
    this.outcome = options.outcome ?? 'not-stored';
    this.writeToken = options.writeToken;
  }
}

/** A dispatch that storage did not confirm. `cause` says why. */
export class DispatchError extends KeelqError {
  override name = 'DispatchError';
  readonly id: string;
  readonly outcome: WriteOutcome;

  constructor(command: { id: string; name: string }, outcome: WriteOutcome, cause: unknown) {
    const verdict = outcome === 'unknown' ? 'may or may not have been stored' : 'was not stored';
    super('KEELQ_DISPATCH_FAILED', `Command "${command.name}" ${verdict}: ${messageOf(cause)}`, { cause });
    this.id = command.id;
    this.outcome = outcome;
  }
}

/** A `dispatchMany` that failed midway. */
export class DispatchManyError extends KeelqError {
  override name = 'DispatchManyError';
  /** What became of each command, in the order of the list. */
  readonly commands: readonly { readonly id: string; readonly outcome: 'stored' | WriteOutcome }[];

  constructor(commands: DispatchManyError['commands'], cause: unknown) {
    const count = (outcome: string): number => commands.filter((command) => command.outcome === outcome).length;
    const tally = `${count('stored')} stored, ${count('not-stored')} not stored, ${count('unknown')} unknown`;
    super('KEELQ_DISPATCH_FAILED', `dispatchMany failed (${tally}): ${messageOf(cause)}`, { cause });
    this.commands = commands;
  }
}

/** A stored value that is not a command. */
export class CorruptCommandError extends KeelqError {
  override name = 'CorruptCommandError';
  readonly id: string;

  constructor(id: string, cause: unknown) {
    super('KEELQ_CORRUPT_COMMAND', `The stored value of ${JSON.stringify(id)} is not a readable command`, { cause });
    this.id = id;
  }
}

/** Thrown by a handler, fails its command at once, whatever attempts are left. */
export class PermanentError extends KeelqError {
  override name = 'PermanentError';

  constructor(message = 'The command cannot succeed', options?: ErrorOptions) {
    super('KEELQ_PERMANENT', message, options);
  }
}

export interface RetryLaterOptions extends ErrorOptions {
  /** Also holds back the command's tenant, or its whole queue, for the delay. Without a tenant, `'tenant'` does not. */
  readonly pause?: 'tenant' | 'queue';
}

/** Thrown by a handler, puts its command back for `delayMs` without using an attempt. */
export class RetryLaterError extends KeelqError {
  override name = 'RetryLaterError';
  readonly delayMs: number;
  readonly pause: RetryLaterOptions['pause'];

  constructor(delayMs: number, { pause, ...options }: RetryLaterOptions = {}) {
    super('KEELQ_RETRY_LATER', `The handler asked to run again in ${delayMs} ms`, options);
    if (pause !== undefined && pause !== 'tenant' && pause !== 'queue') {
      throw new KeelqError('KEELQ_INVALID_OPTION', `pause must be 'tenant' or 'queue', but is ${String(pause)}`);
    }
    this.delayMs = delayMs;
    this.pause = pause;
  }
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return (error as { code?: unknown } | null | undefined)?.code === code;
}

export function messageOf(error: unknown): string {
  return isError(error) ? error.message : String(error);
}
