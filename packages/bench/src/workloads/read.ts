import { deserializeCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { createClient } from 'redis';
import { now } from '../process/clock.js';
import { expectCount, type Session } from './workload.js';

export interface ReadParams {
  readonly url: string;
  readonly way: 'keelq' | 'keys' | 'hgetall';
  /** The hash, or the start of the keys. keelq reads its own. */
  readonly source: string;
  /** For a million commands: a page's GETs are sent together, and values stay text. */
  readonly bulk?: boolean;
}

interface Reader {
  read(): Promise<Map<string, unknown>>;
  close(): Promise<void>;
}

async function openReader({ url, way, source, bulk }: ReadParams): Promise<Reader> {
  if (way === 'keelq') {
    const { getPendingCommands, close } = createRedisRepository({ url });
    return { read: getPendingCommands, close };
  }
  const client = await createClient({ url }).connect();
  const decode = (id: string, text: string): unknown => (bulk ? text : deserializeCommand(id, text));

  async function readKeys(): Promise<Map<string, unknown>> {
    const commands = new Map<string, unknown>();
    async function get(key: string): Promise<void> {
      const id = key.slice(source.length);
      commands.set(id, decode(id, (await client.get(key)) as string));
    }
    for await (const keys of client.scanIterator({ MATCH: `${source}*`, COUNT: 100 })) {
      if (bulk) await Promise.all(keys.map(get));
      else for (const key of keys) await get(key);
    }
    return commands;
  }

  async function readHash(): Promise<Map<string, unknown>> {
    return new Map(Object.entries(await client.hGetAll(source)).map(([id, text]) => [id, decode(id, text)]));
  }

  return { read: way === 'keys' ? readKeys : readHash, close: () => client.close() };
}

/** Reads every pending command into a Map. The size is how many there are. */
export async function open(params: ReadParams): Promise<Session> {
  const { read, close } = await openReader(params);
  return {
    async sample(size) {
      const start = now();
      const commands = await read();
      const spanMs = now() - start;
      expectCount('commands', commands.size, size);
      return { spanMs, readings: { duration: spanMs } };
    },
    close,
  };
}
