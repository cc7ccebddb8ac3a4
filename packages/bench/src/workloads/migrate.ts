import { migrate } from '@keelq/migrator';
import { createClient } from 'redis';
import { timed } from '../process/clock.js';
import { expectCount, rateOf, type Session } from './workload.js';

export interface MigrateParams {
  readonly url: string;
  readonly way: 'keelq' | 'script-per-key';
  /** How many old keys there are. */
  readonly size: number;
}

const OLD = 'command:pending:';
const HASH = 'command:pending';

const MOVE_ONE = `
local value = redis.call('GET', KEYS[1])
if value and redis.call('HSETNX', KEYS[2], ARGV[1], value) == 1 then redis.call('DEL', KEYS[1]) end`;

/** Moves the old keys that the scenario has written, and checks that they have all become fields. */
export async function open({ url, way, size }: MigrateParams): Promise<Session> {
  const client = await createClient({ url }).connect();

  async function withMigrator(): Promise<void> {
    const { unreadable, skipped } = await migrate({ url });
    expectCount('unreadable or skipped values', unreadable + skipped, 0);
  }

  async function keyByKey(): Promise<void> {
    const sha = await client.scriptLoad(MOVE_ONE);
    for await (const keys of client.scanIterator({ MATCH: `${OLD}*`, COUNT: 500 })) {
      for (const key of keys) await client.evalSha(sha, { keys: [key, HASH], arguments: [key.slice(OLD.length)] });
    }
  }

  return {
    async sample() {
      const spanMs = await timed(way === 'keelq' ? withMigrator : keyByKey);
      expectCount('moved commands', await client.hLen(HASH), size);
      expectCount('old keys left', (await client.keys(`${OLD}*`)).length, 0);
      return rateOf(size, spanMs);
    },
    close: () => client.close(),
  };
}
