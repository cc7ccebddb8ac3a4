import { AsyncResource } from 'node:async_hooks';
import { type Args, type Batch, type CommandOptions, ignore, type NodeClient } from '../node-redis/members.js';
import { isTraced } from '../node-redis/tracing.js';
import { markNotRun, notRunError, OutcomeUnknownError } from './errors.js';

export interface ReplicaWait {
  count: number;
  timeoutMs: number;
}

/** A WATCH or a raw MULTI, which the server forgets with the connection. */
export interface Transaction {
  readonly opener: Call;
  /** Whether a raw MULTI is open, so that every command belongs to the transaction. */
  queueing: boolean;
  socketId?: symbol;
}

/** What has become of a SELECT. */
export interface DatabaseChange {
  pending: boolean;
  failure?: Error;
}

/** What sets a call apart from a plain command. */
export interface Traits {
  /** Does the work of a call that is not a single command. */
  run?: (client: NodeClient) => Promise<unknown>;
  /** The commands of a transaction. */
  batch?: Batch;
  /** The Lua source, when the call is an EVALSHA. */
  source?: string;
  replicas?: ReplicaWait;
  /** Overrules the safety table. */
  repeatable?: boolean;
  /** The script promises that a refusal comes before its first write. */
  refusesCleanly?: boolean;
  /** Ties the call to the connection on which its WATCH or MULTI was sent. */
  transaction?: Transaction;
  /** A SELECT that had not been answered when this call was made. */
  after?: DatabaseChange;
}

interface History {
  readonly since: number;
  /** Whether any attempt so far may have changed something. */
  mayHaveRun: boolean;
  /** Failed attempts that count against `retryLimit`. */
  failures: number;
  /** Redirects and cluster refusals, which are bounded by time instead. */
  rounds: number;
  scriptMisses: number;
  /** For a call that blocks without a timeout: the server has answered the PING that went out with this attempt. */
  delivered?: boolean;
  /** The node that an ASK redirect named, for the next attempt only. */
  askAt?: string;
  /** The setback whose retry is still to be scheduled. */
  setback?: { error: Error; attempt: number };
}

interface Outcome {
  promise: Promise<unknown>;
  resolve(reply: unknown): void;
  reject(error: Error): void;
}

const PLAIN: Readonly<Traits> = {};

const MAX_CACHED_NAMES = 1000;
const upperCaseNames = new Map<string, string>();

/**
 * One call by the user, through all its attempts and on whichever connection. One is made for every command, so
 * its history and even its promise are made only once something other than a prompt reply happens.
 */
export class Call {
  /** Numbered when it first reaches a node. Retries go out in this order. */
  sequence = 0;
  /** Its neighbours in flight. */
  previous: Call | undefined;
  next: Call | undefined;
  /** While commands are traced: the caller's async context, so that a retry's span has the right parent. */
  readonly tracedScope = isTraced() ? new AsyncResource('RedisCall') : undefined;
  #history: History | undefined;
  #outcome: Outcome | undefined;

  constructor(
    readonly args: Args,
    public options: CommandOptions | undefined,
    public traits = PLAIN,
  ) {}

  get name(): string {
    return commandName(this.args);
  }

  get history(): History {
    this.#history ??= { since: performance.now(), mayHaveRun: false, failures: 0, rounds: 0, scriptMisses: 0 };
    return this.#history;
  }

  get askAt(): string | undefined {
    return this.#history?.askAt;
  }

  get needsSource(): boolean {
    return (this.#history?.scriptMisses ?? 0) > 1;
  }

  get promise(): Promise<unknown> {
    return this.#settleLater().promise;
  }

  /** Returns the reply, for the promise of a first attempt, which the caller may hold in place of `promise`. */
  resolve(reply: unknown): unknown {
    this.#outcome?.resolve(reply);
    return reply;
  }

  /** Rejects with the error that says what is known of the outcome. */
  abandon(cause: Error): void {
    const unknown = this.#history?.mayHaveRun;
    this.#settleLater().reject(unknown ? new OutcomeUnknownError(this.name, cause) : notRunError(this.name, cause));
  }

  /** Rejects with an error as it is. */
  passOn(error: Error, clean: boolean): void {
    if (clean && !this.#history?.mayHaveRun) markNotRun(error);
    this.#settleLater().reject(error);
  }

  #settleLater(): Outcome {
    if (this.#outcome) return this.#outcome;
    const settlers: Omit<Outcome, 'promise'> = { resolve: ignore, reject: ignore };
    const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
    this.#outcome = { promise, ...settlers };
    return this.#outcome;
  }
}

/** The name in upper case. Looking it up is several times faster than converting it. */
export function commandName(args: Args): string {
  const word = String(args[0]);
  let name = upperCaseNames.get(word);
  if (name === undefined) {
    name = word.toUpperCase();
    if (upperCaseNames.size < MAX_CACHED_NAMES && word.length < 32) upperCaseNames.set(word, name);
  }
  return name;
}
