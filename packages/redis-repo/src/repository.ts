import type { CorruptCommandError, QueueRepository, StoredCommand, StoredError } from '@keelq/core';
import { couldBeId, DEFAULT_QUEUE, toNewCommand, toOperatorError, WriteBatcher, warn } from '@keelq/core/storage';
import { createRelayTarget } from './dispatch/relay-target.js';
import { WriteTokens } from './dispatch/write-tokens.js';
import { CHECK_FORMAT, RedisWriter } from './dispatch/writer.js';
import { toCommand } from './format/record.js';
import { createInspector } from './inspect/inspector.js';
import { Operator } from './inspect/operator.js';
import { followEvents } from './results/event-feed.js';
import { Watches } from './results/watches.js';
import { createScheduleStore } from './schedules/schedule-store.js';
import { Courier } from './steps/courier.js';
import { createJournalStore } from './steps/journal-store.js';
import { Connection } from './transport/connection.js';
import { Inbox } from './transport/inbox.js';
import { checkOptions, type RedisRepositoryOptions } from './transport/options.js';
import { scanHash } from './transport/scan.js';
import type { ScriptClient } from './transport/script-client.js';
import type { ServerDescription } from './transport/servers.js';
import { openSession } from './work/session.js';

export interface RedisRepository extends QueueRepository, AsyncDisposable {
  /** Version, eviction policy and persistence of each primary. */
  describeServers(): Promise<ServerDescription[]>;
}

/** Commands in two hashes on Redis or Valkey. Connects on first use. */
export function createRedisRepository(options: RedisRepositoryOptions): RedisRepository {
  checkOptions(options);
  const connection = new Connection(options);
  const inbox = new Inbox(connection);
  const tokens = new WriteTokens();
  const courier = new Courier(connection);
  const operator = new Operator(connection, tokens, courier);
  const writer = new RedisWriter({ connection, tokens, operator, inbox }, options.waitForReplicas ?? 0);
  const watches = new Watches(connection, inbox);
  const batcher = new WriteBatcher(writer, Number.POSITIVE_INFINITY);
  let closing: Promise<void> | undefined;

  /** The default queue is tried at once, and the named ones only if it has no answer. */
  async function inFirstQueue<T>(attempt: (queue: string) => Promise<T | undefined>): Promise<T | undefined> {
    let answer = await attempt(DEFAULT_QUEUE);
    if (answer) return answer;
    for (const queue of (await connection.queues()).slice(1)) answer ||= await attempt(queue);
    return answer;
  }

  async function mark(action: 'done' | 'fail', id: string, error?: StoredError): Promise<void> {
    await inFirstQueue((queue) => operator.apply(action, queue, [id], { error }));
  }

  return {
    writer,
    relay: createRelayTarget(connection, writer),
    work: { open: (session) => openSession({ connection, inbox, courier }, session) },
    results: {
      watch: (queue, id, onChange) => watches.watch(queue, id, onChange),
      follow: (queue) => followEvents(connection, inbox, queue),
    },
    schedules: createScheduleStore(connection, tokens),
    journals: createJournalStore(connection, tokens),
    inspector: createInspector(connection, operator),
    async store(id, command) {
      await batcher.add(toNewCommand(id, command));
    },
    getPendingCommands: () => readPending(connection, options.onCorrupt),
    findPendingCommand: (id) => inFirstQueue(async (queue) => findPending(await connection.open(), queue, id)),
    markAsDone: (id) => mark('done', id),
    markAsFailed: (id, error) => mark('fail', id, toOperatorError(error)),
    describeServers: () => connection.describeServers(),
    close() {
      closing ??= Promise.all([...connection.beforeClose].map((end) => end()))
        .then(() => tokens.close())
        .then(() => connection.close());
      return closing;
    },
    [Symbol.asyncDispose]() {
      return this.close();
    },
  };
}

async function findPending(redis: ScriptClient, queue: string, id: string): Promise<StoredCommand | undefined> {
  if (!couldBeId(id)) return undefined;
  const [value] = await Promise.all([
    redis.read(['HGET', redis.keys(queue).pending, id]),
    redis.run(CHECK_FORMAT, queue, []),
  ]);
  return value === null ? undefined : toCommand(queue, id, value as string);
}

async function readPending(
  connection: Connection,
  onCorrupt: RedisRepositoryOptions['onCorrupt'],
): Promise<Map<string, StoredCommand>> {
  const redis = await connection.open();
  const commands = new Map<string, StoredCommand>();
  const corrupt = new Map<string, CorruptCommandError>();

  async function scan(queue: string): Promise<void> {
    for await (const fields of scanHash(redis, redis.keys(queue).pending)) {
      for (let at = 0; at < fields.length; at += 2) {
        const id = fields[at] as string;
        try {
          if (!commands.has(id)) commands.set(id, toCommand(queue, id, fields[at + 1] as string));
        } catch (error) {
          corrupt.set(id, error as CorruptCommandError);
        }
      }
    }
  }

  const read = (queue: string): Promise<unknown> => Promise.all([scan(queue), redis.run(CHECK_FORMAT, queue, [])]);
  const [queues] = await Promise.all([connection.queues(), read(DEFAULT_QUEUE)]);
  for (const queue of queues.slice(1)) await read(queue);
  if (onCorrupt) for (const error of corrupt.values()) onCorrupt(error);
  else if (corrupt.size > 0) {
    const [first] = corrupt.values();
    warn('KEELQ_CORRUPT_COMMAND', `Skipped ${corrupt.size} pending value(s). ${first?.message}`);
  }
  return commands;
}
