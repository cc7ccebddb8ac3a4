/*
 * A move from the older layout to the newer one that was cut short leaves a command in both: as a key, and as a field
 * with the same id and the same bytes. Such a key is the field's twin. Once the field has been taken over, a worker can
 * finish it at any moment, and nothing would then show that the key had run. So a twin is deleted before its field is
 * taken over. That loses nothing, even if the run is killed in between, because the field still holds the command.
 */
import { batchesOf, toBytes } from '../../bytes.js';
import { DELETE_KEYS } from '../../lua/scripts.js';
import type { Server } from '../../run/server.js';
import { findHashes } from '../fields/scan.js';
import type { OldValue, Pass } from '../pass.js';

/** Deletes the twins of these fields, and counts them as duplicates. */
export async function deleteTwins(pass: Pass, fields: readonly OldValue[]): Promise<void> {
  const { server, tally } = pass;
  // Where there are shards, one script cannot name keys of several slots.
  const batches = server.redis.sharded
    ? fields.map((field) => [field])
    : [...batchesOf(fields, ({ bytes }) => bytes.length)];
  const counts = await Promise.all(batches.map((batch) => deleteBatch(server, batch)));
  const deleted = counts.reduce((sum, count) => sum + count, 0);
  tally.skip('duplicate', deleted);
  pass.oldKeysFound += deleted;
}

function deleteBatch(server: Server, fields: readonly OldValue[]): Promise<number> {
  const keys = fields.map(({ id, state }) =>
    toBytes(Buffer.concat([Buffer.from(`${server.redis.prefix}:${state}:`), Buffer.from(id)])),
  );
  const values = fields.map(({ bytes }) => toBytes(bytes));
  return server.runOnSource<number>(DELETE_KEYS, values, keys);
}

/** A dry run has deleted no twin, so it meets them among the keys. Counts those, and returns the other keys. */
export async function withoutTwins<T extends OldValue>({ server, tally }: Pass, keys: readonly T[]): Promise<T[]> {
  const twins = new Set<T>();
  for (const { key, state } of await findHashes(server)) {
    const candidates = keys.filter((old) => old.state === state);
    if (candidates.length === 0) continue;
    const fields = await server.read<(Buffer | null)[]>(['HMGET', key, ...candidates.map(({ id }) => id)], { key });
    for (const [index, old] of candidates.entries()) if (fields[index]?.equals(old.bytes)) twins.add(old);
  }
  tally.skip('duplicate', twins.size);
  return keys.filter((old) => !twins.has(old));
}
