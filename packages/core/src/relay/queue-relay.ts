// Moves the rows of one queue from databases into that queue, for fallbacks and the outbox alike.
//
// A pass has five steps: learn the epoch, read the oldest rows, send them with their marks, delete them, and have the
// queue forget the marks. A relay that dies between any two leaves nothing wrong, because a row that is sent again
// meets its mark. `RelayTarget` explains how the epoch stops a slow relay from sending a row whose mark is gone.
//
// No lock is taken, so any number of processes may relay, and one that hangs holds up nobody. Each pass reads from the
// start, never from a cursor: a transaction that commits late puts its rows before those that were already seen. As
// every relay sends the oldest rows first, no row overtakes one that was committed before it was written.
import { warn } from '../bus/events.js';
import { sizeOf, weightOf } from '../dispatch/write-batcher.js';
import { hasCode, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { RelaySource } from '../storage/relay-source.js';
import type { QueueRepository } from '../storage/repository.js';
import { HeldRows } from './held-rows.js';
import { cutOff, mergeReadings, type Origin, type ReadRow, readSource, type SourceErrorListener } from './reading.js';
import { confirmer } from './withdrawals.js';

/** A pass reads several batches at once, which spreads its fixed round trips over more rows. */
const BATCHES_PER_PASS = 4;

export interface RelayListener {
  /** These rows are in the queue, and gone from their database. */
  readonly onMoved: (queue: string, rows: readonly ReadRow[]) => void;
  readonly onSourceError: SourceErrorListener;
}

export interface PassResult {
  readonly moved: number;
  /** Whether another pass has something to do right now. */
  readonly more: boolean;
  /** Another relay has just moved rows of this queue, so this one's reading was out of date. */
  readonly outrun: boolean;
}

export class QueueRelay {
  readonly #repository: QueueRepository;
  readonly #queue: string;
  readonly #listener: RelayListener;
  readonly #held = new HeldRows();
  /** The marks of deleted rows that the queue still has. */
  readonly #spent: { source: string; marks: string[] }[] = [];
  /** Falls to one after a failure and doubles with each success, which singles out a row that cannot be sent. */
  #batchCount: number = LIMITS.batchCount;
  /** The token of the row that last failed on its own while the queue took other writes. */
  #suspect: string | undefined;
  #warned = false;

  constructor(repository: QueueRepository, queue: string, listener: RelayListener) {
    this.#repository = repository;
    this.#queue = queue;
    this.#listener = listener;
  }

  /** Whether rows that the queue refused are waiting to be tried again. */
  get holdsRows(): boolean {
    return this.#held.size > 0;
  }

  /** One call at a time. Rejects only when the queue fails. With `until`, later dispatches are left where they are. */
  async pass(sources: readonly RelaySource[], until?: number): Promise<PassResult> {
    await this.#forgetSpent();
    this.#held.releaseIfDue();
    const skip = this.#held.tokens;
    const request = { count: BATCHES_PER_PASS * this.#batchCount, bytes: BATCHES_PER_PASS * LIMITS.batchBytes, skip };
    const query = { target: this.#repository.relay, queue: this.#queue, request };
    const readings = await Promise.all(sources.map((one) => readSource(one, query, this.#listener.onSourceError)));
    const reading = cutOff(mergeReadings(readings), until);
    const { moved, outrun } = await this.#move(this.#held.sift(reading.rows));
    await this.#forgetSpent();
    if (!reading.more && !outrun) this.#held.noteDrained();
    // Without progress, as when a database cannot delete, another pass would only meet the same rows.
    const progressed = outrun || moved + reading.setAside > 0 || this.#held.size > skip.length;
    return { moved, outrun, more: reading.more && progressed };
  }

  /** Each batch is deleted while the next is sent. */
  async #move(rows: readonly ReadRow[]): Promise<Omit<PassResult, 'more'>> {
    let removal = Promise.resolve(0);
    for (let start = 0; start < rows.length; ) {
      const batch = batchFrom(rows, start, this.#batchCount);
      const sent = await this.#send(batch).catch(async (error) => {
        await removal;
        await this.#examineFailure(batch, error);
        throw error;
      });
      if (!sent) return { moved: await removal, outrun: true };
      this.#batchCount = Math.min(2 * this.#batchCount, LIMITS.batchCount);
      removal = removal.then(async (count) => count + (await this.#remove(batch)));
      start += batch.length;
    }
    return { moved: await removal, outrun: false };
  }

  /** Resolves with false if the epoch has changed. A command whose first write did arrive is not sent again. */
  async #send(batch: readonly ReadRow[]): Promise<boolean> {
    const { writer, relay } = this.#repository;
    const confirm = confirmer(writer, this.#queue);
    const arrived = batch.some(({ doubt }) => doubt)
      ? await Promise.all(batch.map(({ doubt }) => doubt && confirm(doubt)))
      : [];
    const commands = batch.filter((_, index) => !arrived[index]).map(({ command }) => command);
    const { name, epoch } = originOf(batch);
    return commands.length === 0 || (await relay.send(this.#queue, name, epoch, commands)) !== undefined;
  }

  /** Resolves with how many rows are gone. The marks of the others stay, and keep them from being stored again. */
  async #remove(batch: readonly ReadRow[]): Promise<number> {
    const { source, name } = originOf(batch);
    try {
      await source.remove(batch.map(({ row }) => row));
    } catch (error) {
      this.#listener.onSourceError(source, error);
      return 0;
    }
    const marks = batch.flatMap(({ command }) => command.mark ?? []);
    const open = this.#spent.find(
      (spent) => spent.source === name && spent.marks.length + marks.length <= LIMITS.batchCount,
    );
    if (open) open.marks.push(...marks);
    else this.#spent.push({ source: name, marks });
    this.#listener.onMoved(this.#queue, batch);
    return batch.length;
  }

  async #forgetSpent(): Promise<void> {
    const { relay } = this.#repository;
    await Promise.all(this.#spent.map(({ source, marks }) => relay.forget(this.#queue, source, marks)));
    this.#spent.length = 0;
  }

  /** A row is to blame if it fails twice on its own, and the queue takes another write each time. */
  async #examineFailure(batch: readonly ReadRow[], error: unknown): Promise<void> {
    // A full server refuses every row alike, and needs back the room that the spent marks take.
    await this.#forgetSpent();
    this.#batchCount = 1;
    const [only] = batch;
    if (!only || batch.length > 1 || hasCode(error, 'KEELQ_STORAGE_FULL')) return;
    const earlierSuspect = this.#suspect;
    this.#suspect = undefined;
    await this.#repository.relay.forget(this.#queue, only.origin.name, []);
    this.#suspect = only.row.token;
    if (earlierSuspect !== only.row.token) return;
    this.#held.hold(only);
    if (this.#warned) return;
    this.#warned = true;
    const subject = `Queue "${this.#queue}" refuses command ${JSON.stringify(only.command.id)}`;
    warn('KEELQ_ROW_REFUSED', `${subject}, which stays in its database and will be tried again: ${messageOf(error)}`);
  }
}

/** As many rows of one database as fit in one call to the queue, and at least one. */
function batchFrom(rows: readonly ReadRow[], start: number, maxCount: number): ReadRow[] {
  const batch: ReadRow[] = [];
  let bytes = 0;
  let weight = 0;
  for (const row of rows.slice(start, start + maxCount)) {
    bytes += sizeOf(row.command);
    const full = bytes > LIMITS.batchBytes || weight >= LIMITS.batchCount;
    if (batch.length > 0 && (full || row.origin !== originOf(batch))) break;
    weight += weightOf(row.command);
    batch.push(row);
  }
  return batch;
}

function originOf(batch: readonly ReadRow[]): Origin {
  return (batch[0] as ReadRow).origin;
}
