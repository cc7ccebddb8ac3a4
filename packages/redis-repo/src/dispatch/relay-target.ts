import type { RelayTarget } from '@keelq/core/storage';
import { NOTE } from '../format/keys.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { pairsOf, scanPages } from '../transport/scan.js';
import type { RedisWriter } from './writer.js';

const RELAY_EPOCH = new Script('relayEpoch');
const FORGET_MARKS = new Script('forgetMarks');

export function createRelayTarget(connection: Connection, writer: RedisWriter): RelayTarget {
  return {
    async epoch(queue, source) {
      return (await (await connection.open()).run(RELAY_EPOCH, queue, [source])) as string;
    },
    send: (queue, source, epoch, commands) => writer.store(queue, commands, { source, epoch }),
    async forget(queue, source, marks) {
      return (await (await connection.open()).run(FORGET_MARKS, queue, [JSON.stringify({ source, marks })])) as string;
    },
    async *marks(queue, source) {
      const redis = await connection.open();
      const read = (cursor: string): Promise<[string, string[]]> =>
        redis.read(['HSCAN', redis.keys(queue).notes, cursor, 'MATCH', `${NOTE.mark}*`, 'COUNT', '400']) as Promise<
          [string, string[]]
        >;
      for await (const fields of scanPages(read)) {
        const marks = pairsOf(fields).flatMap(([name, owner]) =>
          owner === source ? name.slice(NOTE.mark.length) : [],
        );
        if (marks.length > 0) yield marks;
      }
    },
  };
}
