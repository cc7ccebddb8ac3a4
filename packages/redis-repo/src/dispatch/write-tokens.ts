import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { StorageError } from '@keelq/core';
import { generateId, LIMITS } from '@keelq/core/storage';
import { Script } from '../lua/script.js';
import type { RunOptions, ScriptClient } from '../transport/script-client.js';

const ACKNOWLEDGE = new Script('acknowledge');

/** How long `close` waits for writes that keep coming, and then for the server to take the acknowledgement. */
const CLOSE_MS = { writes: 5000, acknowledge: 500 };

interface Writer {
  readonly id: string;
  sequence: number;
  /** Whether a copy of one of its writes may still be on its way to the server. */
  repeated: boolean;
}

/** Gives each write a token (see tokens.lua), from a pool of writers that have no write under way. */
export class WriteTokens {
  readonly #idle = new Map<string, Writer[]>();
  #underWay = 0;
  #retries = 0;
  #watched: ScriptClient | undefined;
  readonly #onRetry = (): void => {
    this.#retries += 1;
  };

  /** The first two of `args` are overwritten with the token. */
  async run(
    opening: ScriptClient | Promise<ScriptClient>,
    script: Script,
    queue: string,
    args: string[],
    options?: RunOptions,
  ): Promise<unknown> {
    this.#underWay += 1;
    try {
      const redis = opening instanceof Promise ? await opening.catch(neverSent) : opening;
      if (redis !== this.#watched) this.#watch(redis);
      const idle = this.#idleOf(queue);
      const writer = idle.pop() ?? { id: generateId(), sequence: 0, repeated: false };
      const retries = this.#retries;
      writer.sequence += 1;
      args[0] = writer.id;
      args[1] = `${writer.sequence}`;
      let reusable = true;
      try {
        return await redis.run(script, queue, args, options);
      } catch (error) {
        const { code, message, cause, outcome } = error as StorageError;
        if (outcome === 'not-stored') throw error;
        // Its next write would erase the only trace of whether this one arrived.
        reusable = false;
        throw new StorageError(code, message, { cause, outcome, writeToken: `${writer.id} ${writer.sequence}` });
      } finally {
        writer.repeated ||= retries !== this.#retries;
        if (reusable) idle.push(writer);
      }
    } finally {
      this.#underWay -= 1;
    }
  }

  #idleOf(queue: string): Writer[] {
    let idle = this.#idle.get(queue);
    if (!idle) {
      idle = [];
      this.#idle.set(queue, idle);
    }
    return idle;
  }

  #watch(redis: ScriptClient): void {
    this.#watched = redis;
    redis.client.on('retry', this.#onRetry);
  }

  /** Waits for the writes under way and any that may follow, then removes the tokens that no late copy could need. */
  async close(): Promise<void> {
    const deadline = performance.now() + CLOSE_MS.writes;
    // The caller of a write that has just been answered may have more of a list, and sends it within two turns.
    for (let idleTurns = 0; idleTurns < 3 && performance.now() < deadline; ) {
      idleTurns = this.#underWay > 0 ? 0 : idleTurns + 1;
      await (this.#underWay > 0 ? sleep(5) : nextTurn());
    }
    const redis = this.#watched;
    if (!redis) return;
    redis.client.off('retry', this.#onRetry);
    if (!redis.client.isReady) return;
    const acknowledgements = [...this.#idle].flatMap(([queue, writers]) => {
      const ids = writers.splice(0).flatMap(({ id, repeated }) => (repeated ? [] : id));
      return ids.length > 0 ? redis.run(ACKNOWLEDGE, queue, ids.slice(0, 2 * LIMITS.batchCount)) : [];
    });
    await Promise.race([Promise.allSettled(acknowledgements), sleep(CLOSE_MS.acknowledge, undefined, { ref: false })]);
  }
}

/** Whatever became of the calls that prepare a connection, the write itself was not sent. */
function neverSent(error: StorageError): never {
  throw error.outcome === 'not-stored' ? error : new StorageError(error.code, error.message, { cause: error.cause });
}
