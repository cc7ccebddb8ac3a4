// Moves the commands that have a string key each. A batch is read, decoded in Node, and stored only if its keys still
// hold what was read; the rest are read again. Several batches are under way at once, so that Node and the server work
// at the same time. Where there are shards, no script can reach both a key and the queue, so it is copied and deleted.
import { LIMITS } from '@keelq/core/storage';
import { batchesOf, digest, toBytes } from '../../bytes.js';
import { DELETE_KEYS, MOVE_KEYS, READ_KEYS } from '../../lua/scripts.js';
import { convertAll, type OldTransfer, type OldValue, PAGE_SIZE, type Pass, settle } from '../pass.js';
import { type OldKey, scanOldKeys } from './scan.js';
import { withoutTwins } from './twins.js';

/** While one batch is decoded, the server has others to read and to move. */
const BATCHES_UNDER_WAY = 4;
/** The lengths that stand for a key with no string in it. */
const NO_VALUE = { missing: -1, otherType: -2 } as const;

type KeyValue = OldKey & OldValue;

export async function moveOldKeys(pass: Pass): Promise<void> {
  const underWay: Promise<void>[] = [];
  let releaseLatest = (): void => {};
  try {
    for await (const batch of findBatches(pass)) {
      pass.oldKeysFound += batch.length;
      // A batch is stored just after the next is read, so that the server stores the one while Node decodes the other.
      setImmediate(releaseLatest);
      const released = new Promise<void>((resolve) => {
        releaseLatest = resolve;
      });
      const moving = moveBatch(pass, batch, 1, released).then(pass.progress);
      moving.catch(() => {});
      if (underWay.push(moving) >= BATCHES_UNDER_WAY) await underWay.shift();
    }
  } finally {
    releaseLatest();
    await Promise.allSettled(underWay);
  }
  await Promise.all(underWay);
}

/** Among many other keys a page holds few of ours, so pages are gathered until they fill a script. */
async function* findBatches(pass: Pass): AsyncGenerator<OldKey[]> {
  // A key that the scan gives twice must not be in one script twice.
  const gathered = new Map<string, OldKey>();
  for (const node of await pass.server.nodes()) {
    for await (const page of scanOldKeys(pass.server, node)) {
      for (const old of page) {
        gathered.set(typeof old.key === 'string' ? old.key : `\0${old.key.toString('hex')}`, old);
        if (gathered.size < LIMITS.batchCount) continue;
        yield [...gathered.values()];
        gathered.clear();
      }
      pass.tally.scanned += PAGE_SIZE;
      pass.progress();
    }
  }
  if (gathered.size > 0) yield [...gathered.values()];
}

async function moveBatch(pass: Pass, keys: readonly OldKey[], reads: number, released?: Promise<void>): Promise<void> {
  const changed: OldKey[] = [];
  const steps = pass.server.redis.sharded
    ? moveAcrossSlots(pass, keys, reads)
    : moveAtomically(pass, keys, reads, released);
  for await (const values of steps) changed.push(...values.map(({ key, id, state }) => ({ key, id, state })));
  if (changed.length > 0) await moveBatch(pass, changed, reads + 1);
}

/** Yields the values that changed. It reads and decodes at once, and stores once `released` has resolved. */
async function* moveAtomically(
  pass: Pass,
  keys: readonly OldKey[],
  reads: number,
  released?: Promise<void>,
): AsyncGenerator<KeyValue[]> {
  for (let from = 0; from < keys.length; ) {
    const { count, values } = await read(pass, keys.slice(from));
    from += count;
    const transfers = await convertKeys(pass, values);
    await released;
    await pass.target.move(MOVE_KEYS, transfers, {
      keys: (batch) => batch.map(({ source }) => source.key),
      proof: ({ source }) => toBytes(source.bytes),
    });
    yield settle(pass, transfers, reads);
  }
}

/** Yields the values that changed. Each key has a slot of its own, so it is read and deleted by a call of its own. */
async function* moveAcrossSlots(pass: Pass, keys: readonly OldKey[], reads: number): AsyncGenerator<KeyValue[]> {
  const { server, target } = pass;
  // The read that follows reports a key of another type, or a failure.
  const sizeOf = ({ key }: OldKey): Promise<number> => server.read<number>(['STRLEN', key], { key }).catch(() => 0);
  const sized = await Promise.all(keys.map(async (old) => ({ old, size: await sizeOf(old) })));
  for (const run of batchesOf(sized, ({ size }) => size)) {
    const readAt = await target.now();
    const replies = await Promise.all(run.map(({ old }) => read(pass, [old])));
    const transfers = await convertKeys(
      pass,
      replies.flatMap(({ values }) => values),
    );
    await target.copyThenRemove(transfers, {
      readAt,
      fingerprint: ({ source }) => digest(source.key, source.bytes),
      async remove(batch) {
        await Promise.all(batch.map(({ source }) => server.runOnSource(DELETE_KEYS, [source.bytes], [source.key])));
        return batch;
      },
    });
    yield settle(pass, transfers, reads);
  }
}

async function convertKeys(pass: Pass, values: readonly KeyValue[]): Promise<OldTransfer<KeyValue>[]> {
  return convertAll(pass, pass.target.dryRun ? await withoutTwins(pass, values) : values);
}

/** Reads the first `count` of the keys, as many as fit in a batch. */
async function read({ server, tally }: Pass, keys: readonly OldKey[]): Promise<{ count: number; values: KeyValue[] }> {
  const names = keys.map(({ key }) => key);
  const args = [LIMITS.batchBytes, NO_VALUE.missing, NO_VALUE.otherType].map(String);
  const [lengths, joined] = await server.runOnSource<[number[], Buffer]>(READ_KEYS, args, names);
  const values: KeyValue[] = [];
  let at = 0;
  for (const [index, length] of lengths.entries()) {
    if (length < 0) tally.skip(length === NO_VALUE.missing ? 'vanished' : 'otherType');
    else {
      const { key, id, state } = keys[index] as OldKey;
      values.push({ key, id, state, bytes: joined.subarray(at, at + length) });
      at += length;
    }
  }
  return { count: lengths.length, values };
}
