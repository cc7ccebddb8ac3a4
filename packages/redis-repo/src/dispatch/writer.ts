import { StorageError } from '@keelq/core';
import { type CommandWriter, DEFAULT_QUEUE, type NewCommand, type Write } from '@keelq/core/storage';
import type { Operator } from '../inspect/operator.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import type { Inbox } from '../transport/inbox.js';
import type { RunOptions } from '../transport/script-client.js';
import { type RelayGuard, storeCallFor } from './store-call.js';
import type { WriteTokens } from './write-tokens.js';

const CONFIRM = new Script('confirm');
export const CHECK_FORMAT = new Script('checkFormat');

const REPLICA_TIMEOUT_MS = 2000;

interface WriterParts {
  readonly connection: Connection;
  readonly tokens: WriteTokens;
  readonly operator: Operator;
  readonly inbox: Inbox;
}

export class RedisWriter implements CommandWriter {
  readonly #parts: WriterParts;
  readonly #options: RunOptions | undefined;

  constructor(parts: WriterParts, replicas: number) {
    this.#parts = parts;
    if (replicas > 0) this.#options = { waitForReplicas: { count: replicas, timeoutMs: REPLICA_TIMEOUT_MS } };
  }

  get closed(): boolean {
    return this.#parts.connection.closed;
  }

  write(queue: string, commands: readonly NewCommand[]): Promise<Write> {
    return this.store(queue, commands, undefined) as Promise<Write>;
  }

  /** Resolves with undefined only if the guard does not hold. */
  async store(
    queue: string,
    commands: readonly NewCommand[],
    guard: RelayGuard | undefined,
  ): Promise<Write | undefined> {
    const { connection, tokens, inbox } = this.#parts;
    const redis = connection.preparedClient(queue) ?? connection.prepare(queue);
    const { script, args } = storeCallFor(commands, guard, inbox.channel);
    const reply = (await tokens.run(redis, script, queue, args, this.#options)) as string;
    if (reply === 'late') throw new StorageError('KEELQ_STORAGE_REFUSED', 'Redis took the write for a late copy');
    return reply === 'stale' ? undefined : decodeWrite(reply);
  }

  async confirm(queue: string, writeToken: string): Promise<Write | undefined> {
    const redis = await this.#parts.connection.open();
    const reply = (await redis.run(CONFIRM, queue, writeToken.split(' '), this.#options)) as string;
    return reply === 'late' ? undefined : decodeWrite(reply);
  }

  async withdraw(queue: string, id: string, storedAt: number): Promise<void> {
    await this.#parts.operator.apply('withdraw', queue, [id], { storedAt });
  }

  async ping(): Promise<void> {
    const redis = await this.#parts.connection.open();
    await redis.run(CHECK_FORMAT, DEFAULT_QUEUE, []);
  }
}

type Remark = [position: number, outcome: 'duplicate' | 'replaced' | 'debounced', id: string];

const NONE: readonly never[] = [];

function decodeWrite(reply: string): Write {
  const at = Number.parseInt(reply, 10);
  const space = reply.indexOf(' ');
  // A token that format 1 left lists its duplicates after commas.
  if (space < 0)
    return {
      at,
      duplicates: reply.includes(',') ? reply.split(',').slice(1).map(Number) : NONE,
      replaced: NONE,
      debounced: NONE,
    };
  const remarks: Remark[] = JSON.parse(reply.slice(space + 1));
  const those = (outcome: Remark[1]): Remark[] => remarks.filter((remark) => remark[1] === outcome);
  return {
    at,
    duplicates: those('duplicate').map(([position]) => position),
    replaced: those('replaced').map(([position]) => position),
    debounced: those('debounced').map(([position, , id]) => [position, id]),
  };
}
