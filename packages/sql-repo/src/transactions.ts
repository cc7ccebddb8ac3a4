// SQLite lets one connection write at a time, and its own way to wait for the lock would block the event loop. So calls
// queue here. A loop tries for the lock without waiting, runs as many calls as fit in a slice of time, and commits them
// together. A call resolves only after its commit, and fails once it has waited too long for another connection's lock.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { StorageError } from '@keelq/core';
import { messageOf } from '@keelq/core/storage';
import { closedError, unusableError } from './errors.js';
import { DatabaseFile } from './file.js';
import { foreignFileError, requireFormat } from './format.js';
import { type InputOf, type Operation, perform, type ResultOf, type Runner } from './operations.js';

const LOCK_TIMEOUT_MS = 5000;
const LOCK_RETRY_MS = 5;
/** A longer gap between two tries is a blocked event loop, during which the lock may well have been free. */
const LONGEST_GAP_MS = 1000;
/** SQLite's lock has no queue. After holding it this long, pause for long enough that a waiting process gets it. */
const TURN_MS = 50;
/** Statements run on the event loop, so a transaction takes no more calls after this long. */
const SLICE_MS = 25;

/** SQLite's primary result codes. */
const SQLITE = { busy: 5, ioError: 10, full: 13, notADatabase: 26 };

interface Call {
  readonly name: Operation;
  readonly input: readonly unknown[];
  /** A value of `#lockedMs`, set when the call first meets a lock. */
  giveUpAt: number;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: StorageError) => void;
}

/** Runs calls in order. Those of one turn of the event loop share a transaction, and so its wait for the disk. */
export class Transactions implements Runner {
  readonly #file: DatabaseFile;
  readonly #calls: Call[] = [];
  #heldMs = 0;
  /** A clock that runs only while another connection's lock is waited for. */
  #lockedMs = 0;
  /** When the last try was made, if it met a lock. */
  #busyAt: number | undefined;
  #draining: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(path: string) {
    this.#file = new DatabaseFile(path);
  }

  /** If the operation throws, the calls beside it fail too. */
  run<Name extends Operation>(name: Name, ...input: InputOf<Name>): Promise<ResultOf<Name>> {
    return new Promise((resolve, reject) => {
      if (this.#closing) throw closedError(this.#file.path);
      this.#calls.push({
        name,
        input,
        giveUpAt: Number.POSITIVE_INFINITY,
        resolve: resolve as Call['resolve'],
        reject,
      });
      this.#draining ??= this.#drain();
    });
  }

  close(): Promise<void> {
    this.#closing ??= Promise.resolve(this.#draining).then(() => this.#file.close());
    return this.#closing;
  }

  async #drain(): Promise<void> {
    while (this.#calls.length > 0) {
      await (this.#heldMs < TURN_MS ? nextTurn() : sleep(LOCK_RETRY_MS));
      if (this.#heldMs >= TURN_MS) this.#heldMs = 0;
      const startedAt = performance.now();
      try {
        await this.#commitSome();
        this.#busyAt = undefined;
        this.#heldMs += performance.now() - startedAt;
      } catch (error) {
        const locked = resultCodeOf(error) === SQLITE.busy;
        if (locked) this.#countWait();
        this.#reject(locked ? this.#lockedMs : Number.POSITIVE_INFINITY, error);
        if (locked) await sleep(Math.random() * LOCK_RETRY_MS);
      }
    }
    this.#draining = undefined;
  }

  async #commitSome(): Promise<void> {
    const file = this.#file;
    const results: unknown[] = [];
    await file.transact(() => {
      requireFormat(file, file.path);
      const endAt = performance.now() + SLICE_MS;
      for (const { name, input } of this.#calls) {
        results.push(perform(file, name, input));
        if (performance.now() > endAt) return;
      }
    });
    for (const [index, { resolve }] of this.#calls.splice(0, results.length).entries()) resolve(results[index]);
  }

  #countWait(): void {
    const now = performance.now();
    this.#lockedMs += Math.min(now - (this.#busyAt ?? now), LONGEST_GAP_MS);
    this.#busyAt = now;
    for (const call of this.#calls) call.giveUpAt = Math.min(call.giveUpAt, this.#lockedMs + LOCK_TIMEOUT_MS);
  }

  #reject(dueBy: number, cause: unknown): void {
    const kept = this.#calls.findIndex(({ giveUpAt }) => giveUpAt > dueBy);
    const error = toStorageError(cause, this.#file.path);
    for (const { reject } of this.#calls.splice(0, kept < 0 ? this.#calls.length : kept)) reject(error);
  }
}

function resultCodeOf(error: unknown): number {
  return ((error as { rawCode?: number }).rawCode ?? 0) & 0xff;
}

function toStorageError(cause: unknown, path: string): StorageError {
  if (cause instanceof StorageError) return cause;
  const code = resultCodeOf(cause);
  if (code === SQLITE.notADatabase) return foreignFileError(path, { cause });
  if (code === SQLITE.busy) {
    const message = `${path} has been locked by another connection for ${LOCK_TIMEOUT_MS} ms`;
    return new StorageError('KEELQ_UNAVAILABLE', message, { cause });
  }
  if (code === SQLITE.full) {
    return new StorageError('KEELQ_STORAGE_FULL', `${path} cannot be used: ${messageOf(cause)}`, { cause });
  }
  // The last sync of a commit can fail after the commit has taken effect.
  return unusableError(path, cause, code === SQLITE.ioError ? 'unknown' : 'not-stored');
}
