// A server does not take an argument that is longer than its `proto-max-bulk-len`, and its refusal ruins the connection
// for every other call. Most servers hang up, often before their error can be read. Redis 8.8 notices the length but,
// unless it came in the first bytes of the command, says nothing and ignores all that follows.
//
// So a long argument is sent only once the server has shown that it would take it. CONFIG is often denied, but GETBIT
// refuses an offset beyond the same limit, with an ordinary error. While an answer is awaited, later calls for that
// queue wait too, so that the server gets them in the order in which they were made. If no answer comes they
// fail with it, since meeting the same outage in their turn would double the time that their callers hang.
import { StorageError } from '@keelq/core';
import { type AnyResilientClient, runCommand } from '@keelq/resilient-client/bare';
import { ErrorReply } from '@redis/client';
import { toStorageError } from './storage-error.js';

/** No server can be given a lower limit. */
const ALWAYS_TAKEN_BYTES = 1024 * 1024;
/** UTF-8 needs at most three bytes for one unit of a string's length. */
const ALWAYS_TAKEN_LENGTH = ALWAYS_TAKEN_BYTES / 3;
/** Long enough that a stream of large commands is not slowed, and short enough to follow a change of the setting. */
const ANSWER_HOLDS_MS = 1000;

export class ArgumentLimit {
  readonly #client: AnyResilientClient;
  /** By key: resolves when the last call that had to wait has been sent or refused, with the outage that it met. */
  readonly #turns = new Map<string, Promise<StorageError | undefined>>();
  #lastTaken = { key: '', bytes: 0, until: 0 };

  constructor(client: AnyResilientClient) {
    this.#client = client;
  }

  /** Undefined if the call may be sent at once. Otherwise send it as soon as this resolves. `key` is any of its keys. */
  turnOf(key: string, args: readonly (string | Buffer)[]): Promise<void> | undefined {
    const bytes = longestOf(args);
    const earlier = this.#turns.get(key);
    const mustAsk = bytes > ALWAYS_TAKEN_BYTES && !this.#wasTaken(key, bytes);
    if (!mustAsk && !earlier) return undefined;
    const turn = Promise.all([mustAsk ? this.#obstacle(key, bytes) : undefined, earlier]).then(([own, outage]) => {
      if (own ?? outage) throw own ?? outage;
    });
    // The extra step lets the caller send before the calls behind it are let through.
    const passed: Promise<StorageError | undefined> = Promise.allSettled([turn]).then(([result]) => {
      if (this.#turns.get(key) === passed) this.#turns.delete(key);
      return result.status === 'rejected' && result.reason.code === 'KEELQ_UNAVAILABLE' ? result.reason : undefined;
    });
    this.#turns.set(key, passed);
    return turn;
  }

  #wasTaken(key: string, bytes: number): boolean {
    const last = this.#lastTaken;
    return last.key === key && bytes <= last.bytes && performance.now() < last.until;
  }

  /** Resolves with the reason not to send an argument of this size, if there is one. */
  async #obstacle(key: string, bytes: number): Promise<StorageError | undefined> {
    try {
      // A key that does not exist, in the same slot of a cluster.
      await runCommand(this.#client, ['GETBIT', `${key}:probe`, `${8 * (bytes - 1)}`], { key });
    } catch (cause) {
      if (!(cause instanceof ErrorReply)) {
        const { code, message } = toStorageError(cause);
        return new StorageError(code, message, { cause, outcome: 'not-stored' });
      }
      if (cause.message.includes('bit offset')) return tooLongError(bytes);
      // A server that does not allow the question may well take the call.
    }
    this.#lastTaken = { key, bytes, until: performance.now() + ANSWER_HOLDS_MS };
    return undefined;
  }
}

/** Cuts a text into arguments that every server takes, for a script that must not be refused and joins them again. */
export function inPieces(text: string): (string | Buffer)[] {
  if (text.length <= ALWAYS_TAKEN_LENGTH) return [text];
  const bytes = Buffer.from(text);
  const count = Math.ceil(bytes.length / ALWAYS_TAKEN_BYTES);
  return Array.from({ length: count }, (_, at) =>
    bytes.subarray(at * ALWAYS_TAKEN_BYTES, (at + 1) * ALWAYS_TAKEN_BYTES),
  );
}

/** The size in bytes of the longest argument, or 0 if none is long enough to matter. */
function longestOf(args: readonly (string | Buffer)[]): number {
  let longest = 0;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string | Buffer;
    if (arg.length > ALWAYS_TAKEN_LENGTH) longest = Math.max(longest, Buffer.byteLength(arg));
  }
  return longest;
}

function tooLongError(bytes: number): StorageError {
  const message = `A value of ${bytes} bytes is over the proto-max-bulk-len of Redis. Raise that setting, or store less`;
  return new StorageError('KEELQ_STORAGE_REFUSED', message, { outcome: 'not-stored' });
}
