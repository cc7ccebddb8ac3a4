import { DEFAULT_QUEUE } from '@keelq/core/storage';
import { scanPages } from '@keelq/redis-repo/layout';
import type { Server } from '../../run/server.js';
import { STATES, type State } from '../../target/convert.js';
import { PAGE_SIZE } from '../pass.js';

const RECORD_START = Buffer.from('k1\t');

export interface Hash {
  readonly key: string;
  readonly state: State;
  /** Whether it is the default queue's. Where there are shards, the hashes with the plain names are not. */
  readonly own: boolean;
}

export interface Field {
  readonly field: Buffer;
  readonly value: Buffer;
}

/** The hashes that another program may have written to. */
export async function findHashes(server: Server): Promise<Hash[]> {
  const keys = server.redis.keys(DEFAULT_QUEUE);
  const hashes: Hash[] = STATES.map((state) => ({ key: keys[state], state, own: true }));
  for (const state of server.redis.sharded ? STATES : []) {
    const key = `${server.redis.prefix}:${state}`;
    if (`${await server.read(['TYPE', key], { key })}` === 'hash') hashes.push({ key, state, own: false });
  }
  return hashes;
}

export async function* scanFields(server: Server, { key }: Hash): AsyncGenerator<Field[]> {
  for await (const flat of scanPages<Buffer>((cursor) =>
    server.read(['HSCAN', key, cursor, 'COUNT', `${PAGE_SIZE}`], { key }),
  )) {
    yield Array.from(
      { length: flat.length / 2 },
      (_, at) => ({ field: flat[2 * at], value: flat[2 * at + 1] }) as Field,
    );
  }
}

export function isForeign({ value }: Field): boolean {
  return !RECORD_START.equals(value.subarray(0, RECORD_START.length));
}
