import { ErrorReply, WatchError } from '@redis/client';
import { type Batch, ignore } from '../node-redis/members.js';
import { type Call, commandName, type DatabaseChange, type Transaction } from '../retry/call.js';
import { markNotRun, mayHaveRun } from '../retry/errors.js';
import { followChange, selectsDatabase } from './database-change.js';

const STATEFUL = new Set(['WATCH', 'UNWATCH', 'MULTI', 'EXEC', 'DISCARD', 'RESET', 'SELECT']);

/** Follows the connection state that calls set up, in the order in which they were made. */
export class TransactionState {
  /** The last database chosen with SELECT. */
  database: number | undefined;
  onSelect: (database: number) => void = ignore;
  #open: Transaction | undefined;
  #lastSelect: DatabaseChange | undefined;

  get inTransaction(): boolean {
    return this.#open !== undefined;
  }

  track(call: Call): void {
    if (this.#open?.queueing) this.#join(call);
    if (this.#lastSelect?.pending) call.traits = { ...call.traits, after: this.#lastSelect };
    if (!STATEFUL.has(call.name)) return;
    if (!this.#open?.queueing && selectsDatabase(call)) this.#lastSelect = followChange(call);
    this.#change(call);
  }

  /** Notes each SELECT that a transaction has run. */
  trackExec(commands: Batch, replies: unknown[]): void {
    for (const [index, { args }] of commands.entries()) {
      const selected = commandName(args) === 'SELECT' && !(replies[index] instanceof Error);
      if (selected) this.#select(Number(args[1]));
    }
  }

  #change(call: Call): void {
    if (call.name === 'SELECT') {
      if (!this.#open?.queueing) call.promise.then(() => this.#select(Number(call.args[1])), ignore);
    } else if (call.name === 'WATCH') {
      this.#begin(call);
    } else if (call.name === 'MULTI' && !call.traits.batch) {
      this.#begin(call).queueing = true;
      this.#join(call);
    } else if (call.name !== 'UNWATCH' || !this.#open?.queueing) {
      if (call.name === 'RESET') call.traits = { ...call.traits, transaction: undefined };
      else if (call.name !== 'UNWATCH' && this.#open) this.#end(call, this.#open);
      this.#open = undefined;
    }
  }

  /** If the server never hears of it the WATCH stands, or the caller's next attempt would commit unguarded. */
  #end(call: Call, transaction: Transaction): void {
    this.#join(call);
    call.promise.catch((error) => {
      const heard = error instanceof WatchError || error instanceof ErrorReply || mayHaveRun(error);
      if (!heard && !transaction.queueing) this.#open ??= transaction;
    });
  }

  #begin(call: Call): Transaction {
    if (this.#open) return this.#open;
    const transaction = { opener: call, queueing: false };
    this.#open = transaction;
    call.traits = { ...call.traits, transaction };
    call.promise.catch(() => {
      if (this.#open === transaction) this.#open = undefined;
    });
    return transaction;
  }

  #join(call: Call): void {
    call.traits = { ...call.traits, transaction: this.#open, repeatable: false };
  }

  #select(database: number): void {
    this.database = database;
    this.onSelect(database);
  }
}

/** Whether the call may go out on this connection. The opener of a transaction binds the rest to it. */
export function bindTransaction(call: Call, transaction: Transaction, socketId: symbol): boolean {
  if (transaction.opener === call) transaction.socketId = socketId;
  return transaction.socketId === socketId;
}

export function lostTransaction({ opener }: Transaction): Error {
  const error = new WatchError(`Client reconnected after ${opener.name}`);
  markNotRun(error);
  return error;
}
