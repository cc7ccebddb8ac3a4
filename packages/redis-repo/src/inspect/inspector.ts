import type {
  CommandDetail,
  CommandFilter,
  CommandPage,
  CommandState,
  FailureGroup,
  HistoryPoint,
  Inspector,
  ListQuery,
  OperatorAction,
  QueueStatus,
} from '@keelq/core';
import {
  checkAction,
  checkQueue,
  checkState,
  couldBeId,
  decodePayload,
  HISTORY,
  invalidOption,
  LIMITS,
  pageSize,
} from '@keelq/core/storage';
import { decodeRecord, type StoredRecord, toSummary, unreadableBytes } from '../format/record.js';
import { sweep } from '../leases/renewer.js';
import type { Script } from '../lua/script.js';
import { FIND, LIST, SELECT_PENDING } from '../scripts/browse.js';
import { decodeStatus, decodeWorker, READ_GROUPS, READ_HISTORY, STATUS } from '../scripts/status.js';
import type { Connection } from '../transport/connection.js';
import { scanHash } from '../transport/scan.js';
import type { RunOptions } from '../transport/script-client.js';
import type { Operator } from './operator.js';

const CURSOR = /^(\d{1,15}|[\d.e+]{1,24} (-inf|[\d.e+]{1,24}))$/;

export class RedisInspector implements Inspector {
  readonly #connection: Connection;
  readonly #operator: Operator;

  constructor(connection: Connection, operator: Operator) {
    this.#connection = connection;
    this.#operator = operator;
  }

  async #run(script: Script, queue: string, args: readonly string[] = [], options?: RunOptions): Promise<unknown> {
    checkQueue(queue);
    return (await this.#connection.open()).run(script, queue, args, options);
  }

  queues(): Promise<string[]> {
    return this.#connection.queues();
  }

  async status(queue: string): Promise<QueueStatus> {
    return decodeStatus(queue, await this.#run(STATUS, queue));
  }

  async history(queue: string): Promise<HistoryPoint[]> {
    const [now, steps] = (await this.#run(READ_HISTORY, queue)) as [number, string[]];
    return steps
      .map((step) => JSON.parse(step) as [number, number, number, number, number])
      .filter(([step]) => step > Math.floor(now / HISTORY.stepMs) - HISTORY.steps)
      .map(([step, succeeded, retried, failed, durationMs]) => ({
        at: step * HISTORY.stepMs,
        succeeded,
        retried,
        failed,
        durationMs,
      }))
      .sort((a, b) => a.at - b.at);
  }

  async failureGroups(queue: string): Promise<FailureGroup[]> {
    return pairsOf((await this.#run(READ_GROUPS, queue)) as string[]).map(([member, count]) => {
      const [name = '', group = ''] = member.split('\t');
      return { name, group, count: Number(count) };
    });
  }

  async list(query: ListQuery): Promise<CommandPage> {
    const { queue, state, cursor = '' } = query;
    checkState(state);
    if (cursor !== '' && !CURSOR.test(cursor)) throw invalidOption('cursor', 'one that a page returned', cursor);
    const page = await this.#page(queue, state, cursor, pageSize(query), query);
    const commands = page.rows.map(([id, head]) => toSummary(queue, state, decodeRecord(id, head)));
    return { commands, cursor: page.cursor || undefined };
  }

  async #page(
    queue: string,
    source: CommandState | 'failed-oldest',
    from: string,
    limit: number,
    filter: CommandFilter,
  ): Promise<{ cursor: string; rows: [id: string, head: string][] }> {
    const [cursor = '', ...rest] = (await this.#run(LIST, queue, [
      source,
      from,
      `${limit}`,
      ...encodeFilter(filter),
    ])) as string[];
    return { cursor, rows: pairsOf(rest) };
  }

  async find(queue: string, id: string): Promise<CommandDetail | undefined> {
    if (!couldBeId(id)) return undefined;
    const [state, value, progress, worker] = (await this.#run(FIND, queue, [id], { buffers: true })) as Buffer[];
    if (!value) return undefined;
    const record = decodeRecord(id, value.toString());
    return {
      ...toSummary(queue, String(state) as CommandState, record),
      ...contentOf(record, value),
      progress: progress?.length ? decodePayload(progress.toString()) : undefined,
      worker: worker?.length ? decodeWorker(worker.toString()).id : undefined,
    };
  }

  async *select(queue: string, from: 'pending' | 'failed', filter: CommandFilter = {}): AsyncGenerator<string[]> {
    const first = from === 'pending' ? '0' : '';
    let cursor = first;
    do {
      let ids: string[];
      if (from === 'pending') {
        [cursor, ids] = (await this.#run(SELECT_PENDING, queue, [cursor, ...encodeFilter(filter)])) as [
          string,
          string[],
        ];
      } else {
        const page = await this.#page(queue, 'failed-oldest', cursor, LIMITS.batchCount, filter);
        [cursor, ids] = [page.cursor, page.rows.map(([id]) => id)];
      }
      yield ids;
    } while (cursor !== first);
  }

  async apply(action: OperatorAction, queue: string, ids: readonly string[]): Promise<number> {
    checkAction(action, ids);
    return this.#operator.apply(action, checkQueue(queue), ids);
  }

  async setPaused(queue: string, paused: boolean): Promise<void> {
    await this.#operator.setPaused(checkQueue(queue), paused);
  }

  async releaseWorker(workerId: string): Promise<void> {
    const link = await this.#connection.open();
    const release = async (queue: string): Promise<void> => {
      for await (const fields of scanHash(link, link.keys(queue).workers)) {
        for (const [lease, entry] of pairsOf(fields)) {
          if (decodeWorker(entry).id === workerId) await sweep(link, queue, { ending: lease, clean: false });
        }
      }
    };
    await Promise.all((await this.queues()).map(release));
  }
}

function contentOf(record: StoredRecord, value: Buffer): Pick<CommandDetail, 'payload' | 'metadata' | 'bytes'> {
  try {
    return {
      payload: decodePayload(record.name === '' ? '' : record.payload),
      metadata:
        record.metadata === undefined ? undefined : (decodePayload(record.metadata) as CommandDetail['metadata']),
      bytes: record.original === undefined ? undefined : Buffer.from(record.original, 'base64'),
    };
  } catch {
    return { payload: undefined, metadata: undefined, bytes: unreadableBytes(value) };
  }
}

function pairsOf(flat: readonly string[]): [string, string][] {
  return Array.from({ length: flat.length / 2 }, (_, index) => [
    flat[2 * index] as string,
    flat[2 * index + 1] as string,
  ]);
}

function encodeFilter({ name, group }: CommandFilter): string[] {
  return [name, group].map((value) => (value === undefined ? '' : `=${value}`));
}
