import { StorageError } from '@keelq/core';
import { type CommandWriter, DEFAULT_QUEUE, type NewCommand, type Write } from '@keelq/core/storage';
import type { Operator } from '../inspect/operator.js';
import { CHECK_FORMAT } from '../scripts/status.js';
import { CONFIRM, decodeDuplicates, decodeWrite, storeCall } from '../scripts/store.js';
import type { Connection } from '../transport/connection.js';
import type { RunOptions } from '../transport/script-client.js';
import { Turns } from '../turns.js';
import type { WriteTokens } from './write-tokens.js';

const REPLICA_TIMEOUT_MS = 2000;
const MANY_CALLERS = 16;

export class RedisWriter implements CommandWriter {
  readonly #connection: Connection;
  readonly #receipts: WriteTokens;
  readonly #operator: Operator;
  readonly #turns = new Turns();
  readonly #options: RunOptions | undefined;

  constructor(connection: Connection, receipts: WriteTokens, operator: Operator, replicas: number) {
    this.#connection = connection;
    this.#receipts = receipts;
    this.#operator = operator;
    if (replicas > 0) this.#options = { waitForReplicas: { count: replicas, timeoutMs: REPLICA_TIMEOUT_MS } };
  }

  get closed(): boolean {
    return this.#connection.closed;
  }

  /** Whether a reply has yet to reach its callers, who may have more of a list to write. */
  get answering(): boolean {
    return this.#turns.taken;
  }

  async write(queue: string, commands: readonly NewCommand[]): Promise<readonly number[]> {
    const link = this.#connection.preparedLink(queue) ?? this.#connection.prepare(queue);
    const { script, args } = storeCall(commands);
    const duplicates = decodeDuplicates((await this.#receipts.run(link, script, queue, args, this.#options)) as string);
    if (!duplicates) throw new StorageError('KEELQ_STORAGE_REFUSED', 'Redis took the write for a late copy');
    if (commands.length >= MANY_CALLERS) await this.#turns.take();
    return duplicates;
  }

  async confirm(queue: string, receipt: string): Promise<Write | undefined> {
    const link = await this.#connection.open();
    return decodeWrite((await link.run(CONFIRM, queue, receipt.split(' '), this.#options)) as string);
  }

  async withdraw(queue: string, id: string, storedAt: number): Promise<void> {
    await this.#operator.apply('withdraw', queue, [id], [`${storedAt}`, '']);
  }

  async ping(): Promise<void> {
    const link = await this.#connection.open();
    await link.run(CHECK_FORMAT, DEFAULT_QUEUE, []);
  }
}
