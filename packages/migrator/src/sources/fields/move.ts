// Turns the fields that another program wrote into the two hashes into keelq's records. Workers run meanwhile, and a
// field may have been written over a command that already has a turn, where a second turn would run it twice. So the
// `ready` list is searched for the fields' ids. That search is slow, so the scan gathers a round of names to share one.
import { DEFAULT_QUEUE } from '@keelq/core/storage';
import { digest, toBytes, toId } from '../../bytes.js';
import { DELETE_FAILED, DELETE_FIELDS, MOVE_FIELDS } from '../../lua/scripts.js';
import { deleteTwins } from '../keys/twins.js';
import { convertAll, type OldTransfer, type OldValue, type Pass, settle } from '../pass.js';
import { countEntries } from './entries.js';
import { type Field, type Hash, isForeign, scanFields } from './scan.js';
import { unwrapUnreadable } from './unreadable.js';

type FieldValue = Field & OldValue;
type Entries = () => Promise<ReadonlyMap<string, number>>;

/** Fields share one search of the `ready` list, so their names are gathered up to about this much memory. */
const ROUND_BYTES = 8 * 2 ** 20;
const NAME_OVERHEAD_BYTES = 200;

/** Takes over the fields that another program wrote, and those that an earlier run could not read and this one can. */
export async function moveFields(pass: Pass, hash: Hash): Promise<void> {
  let round: Buffer[][] = [];
  let bytes = 0;
  for await (const page of scanFields(pass.server, hash)) {
    // A name is copied, since it may be a view that keeps its whole reply in memory.
    const names = page.filter((field) => toValue(hash, field) !== undefined).map(({ field }) => Buffer.from(field));
    if (names.length > 0) round.push(names);
    for (const name of names) bytes += name.length + NAME_OVERHEAD_BYTES;
    pass.tally.scanned += page.length - names.length;
    pass.progress();
    if (bytes < ROUND_BYTES) continue;
    await moveRound(pass, hash, round);
    [round, bytes] = [[], 0];
  }
  await moveRound(pass, hash, round);
}

async function moveRound(pass: Pass, hash: Hash, pages: readonly Buffer[][]): Promise<void> {
  let found: ReturnType<Entries> | undefined;
  const entries: Entries = () => {
    found ??= countEntries(pass.server, pages.flat().map(toBytes).map(toId));
    return found;
  };
  for (const names of pages) {
    await movePage(pass, hash, names, entries, 1);
    pass.tally.scanned += names.length;
    pass.progress();
  }
}

function toValue(hash: Hash, { field, value }: Field): FieldValue | undefined {
  if (isForeign({ field, value })) return { field, value, id: toBytes(field), state: hash.state, bytes: value };
  const wrapped = unwrapUnreadable(hash, { field, value });
  return wrapped && { field, value, id: toBytes(field), state: wrapped.state, bytes: wrapped.bytes };
}

async function movePage(
  pass: Pass,
  hash: Hash,
  names: readonly Buffer[],
  entries: Entries,
  reads: number,
): Promise<void> {
  // The scan reads ahead, so a copy could not say when its page was read.
  const readAt = await pass.target.now();
  const converted = await convertAll(pass, await readAgain(pass, hash, names));
  const transfers = converted.filter(({ source, arrival }) => arrival.reason === undefined || isForeign(source));
  const sources = transfers.map(({ source }) => source);
  if (!pass.target.dryRun) await deleteTwins(pass, sources);
  const staysInQueue = ({ arrival }: OldTransfer<FieldValue>): boolean => hash.own && arrival.queue === DEFAULT_QUEUE;
  const inQueue = transfers.filter(staysInQueue);
  // The entries decide a command's turn and not its outcome, and the search for them would upgrade a queue of format 1.
  const staying = pass.target.dryRun ? inQueue : await withEntries(inQueue, entries);
  await pass.target.move(MOVE_FIELDS, staying, {
    keys: () => [hash.key],
    field: ({ source }) => toBytes(source.field),
    proof: ({ source }) => toBytes(source.value),
  });
  const leaving = transfers.filter((transfer) => !staysInQueue(transfer));
  await pass.target.copyThenRemove(leaving, {
    readAt,
    fingerprint: ({ source }) => digest(hash.key, source.field, source.value),
    async remove(batch) {
      const args = batch.flatMap(({ source }) => [source.field, source.value]);
      if (hash.own && hash.state === 'failed') await pass.server.run(DELETE_FAILED, args);
      else await pass.server.runOnSource(DELETE_FIELDS, args, [hash.key]);
      return batch;
    },
  });
  const changed = settle(pass, [...staying, ...leaving], reads).map(({ field }) => field);
  if (changed.length > 0) await movePage(pass, hash, changed, entries, reads + 1);
}

async function withEntries(transfers: OldTransfer<FieldValue>[], entries: Entries): Promise<OldTransfer<FieldValue>[]> {
  if (transfers.every(({ arrival }) => arrival.state === 'failed')) return transfers;
  const counts = await entries();
  return transfers.map((transfer) => {
    const { arrival } = transfer;
    const count = counts.get(arrival.id);
    return count ? { ...transfer, arrival: { ...arrival, details: { ...arrival.details, entries: count } } } : transfer;
  });
}

async function readAgain({ server, tally }: Pass, hash: Hash, names: readonly Buffer[]): Promise<FieldValue[]> {
  const stored = await server.read<(Buffer | null)[]>(['HMGET', hash.key, ...names.map(toBytes)], { key: hash.key });
  const values = names.flatMap((field, index) => {
    const value = stored[index];
    return (value && toValue(hash, { field, value })) ?? [];
  });
  tally.skip('vanished', names.length - values.length);
  return values;
}
