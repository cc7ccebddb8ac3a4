import { StorageError } from '@keelq/core';
import { type CommandWriter, DEFAULT_QUEUE, type NewCommand, type Write } from '@keelq/core/storage';
import { admissionOptions, demandOf } from '../format/new-commands.js';
import { encodeBody, isSmallBody } from '../format/record.js';
import type { Operator } from '../inspect/operator.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import type { Inbox } from '../transport/inbox.js';
import type { RunOptions } from '../transport/script-client.js';
import type { WriteTokens } from './write-tokens.js';

const STORE_PLAIN = new Script('storePlain', {}, 'all');
const STORE = new Script('store');
const CONFIRM = new Script('confirm');
export const CHECK_FORMAT = new Script('checkFormat');

const REPLICA_TIMEOUT_MS = 2000;

interface WriterParts {
  readonly connection: Connection;
  readonly tokens: WriteTokens;
  readonly operator: Operator;
  readonly inbox: Inbox;
}

/** Makes a write conditional on a relay's epoch. */
interface RelayGuard {
  readonly source: string;
  readonly epoch: string;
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
    const { connection, tokens } = this.#parts;
    const redis = connection.preparedClient(queue) ?? connection.prepare(queue);
    const { script, args } = this.#callFor(commands, guard);
    const reply = (await tokens.run(redis, script, queue, args, this.#options)) as string;
    if (reply === 'late') throw new StorageError('KEELQ_STORAGE_REFUSED', 'Redis took the write for a late copy');
    return reply === 'stale' ? undefined : decodeWrite(reply);
  }

  /** The first two arguments are left for the write token. */
  #callFor(commands: readonly NewCommand[], guard: RelayGuard | undefined): { script: Script; args: string[] } {
    const demand = demandOf(commands);
    const bodies = commands.map((command) => encodeBody(command));
    const plain = demand === 'record' && !guard && bodies.every(isSmallBody);
    const names: string[] = [];
    const args = ['', '', ''];
    for (let index = 0; index < commands.length; index++) {
      const command = commands[index] as NewCommand;
      if (!names.includes(command.name)) names.push(command.name);
      args.push(command.id, bodies[index] as string);
      if (!plain) args.push(JSON.stringify(admissionOptions(command, this.#parts.inbox.channel)));
    }
    if (plain) {
      args[2] = names.join('\t');
      return { script: STORE_PLAIN, args };
    }
    const marks = guard && commands.map(({ mark = '' }) => mark);
    const simple = demand !== 'route' || undefined;
    args[2] = JSON.stringify({ source: guard?.source, epoch: guard?.epoch, marks, names, simple });
    return { script: STORE, args };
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
