import { DispatchError, StorageError } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { CommandWriter, NewCommand } from '../storage/writer.js';
import type { Receipt } from './options.js';

const MAX_WRITES_IN_FLIGHT = 8;
/** With fewer commands, a second write costs more than it gains. */
const WORTH_HALVING = 64;
export const MAX_WAITING_BYTES = 512 * 1024 * 1024;

/** Where to find out whether a command with an unknown outcome was stored. */
export interface UnconfirmedWrite {
  /** The write's token. Parked commands store it under this name. */
  readonly receipt: string;
  /** The command's position in that write. */
  readonly position: number;
}

const doubts = new WeakMap<object, UnconfirmedWrite>();

export function doubtOf(error: DispatchError): UnconfirmedWrite | undefined {
  return doubts.get(error);
}

interface Entry {
  readonly command: NewCommand;
  readonly resolve: (receipt: Receipt) => void;
  readonly reject: (error: DispatchError) => void;
}

interface Batch {
  readonly entries: Entry[];
  bytes: number;
  weight: number;
  ordered: boolean;
}

interface Line {
  readonly queue: string;
  readonly batches: Batch[];
  inFlight: number;
  orderedInFlight: boolean;
}

export function sizeOf({ id, payload, metadata }: NewCommand): number {
  return id.length + payload.length + (metadata?.length ?? 0);
}

/** Features cost storage more, so fewer such commands go in one batch. */
export function weightOf({ idGiven, orderingKey, tenant, delayMs, runAt, debounce, tick }: NewCommand): number {
  const keyed = (orderingKey ?? tenant) === undefined ? 0 : 1;
  const delayed = (delayMs ?? runAt) === undefined ? 0 : 1;
  return 1 + (idGiven ? 0.5 : 0) + keyed + delayed + ((debounce ?? tick) === undefined ? 0 : 2);
}

/** Gathers the dispatches of one tick into bounded batches, and writes each queue's in order. */
export class WriteBatcher {
  readonly #writer: Pick<CommandWriter, 'write'>;
  readonly #maxWaiting: number;
  readonly #lines = new Map<string, Line>();
  #waiting = 0;
  #waitingBytes = 0;
  #flushDue = false;
  #holdsList = false;

  constructor(writer: Pick<CommandWriter, 'write'>, maxWaiting: number) {
    this.#writer = writer;
    this.#maxWaiting = maxWaiting;
  }

  add(command: NewCommand): Promise<Receipt> {
    return new Promise((resolve, reject) => {
      if (this.#waiting >= this.#maxWaiting || this.#waitingBytes >= MAX_WAITING_BYTES) throw this.#overload(command);
      this.#append({ command, resolve, reject });
      if (this.#flushDue) return;
      this.#flushDue = true;
      // Unlike a microtask, this runs after every caller that the last reply woke has dispatched again.
      process.nextTick(this.#flush);
    });
  }

  /** The commands of this tick include a list, which is better stored or refused whole, so they are not halved. */
  noteList(): void {
    this.#holdsList = true;
  }

  #overload(command: NewCommand): DispatchError {
    const load = `${this.#waiting} dispatches (${this.#waitingBytes} bytes) already wait for storage`;
    const cause = new StorageError('KEELQ_OVERLOADED', `${load}. Await them, use dispatchMany, or raise maxWaiting`);
    return new DispatchError(command, 'not-stored', cause);
  }

  #append(entry: Entry): void {
    const { queue } = entry.command;
    let line = this.#lines.get(queue);
    if (!line) {
      line = { queue, batches: [], inFlight: 0, orderedInFlight: false };
      this.#lines.set(queue, line);
    }
    const bytes = sizeOf(entry.command);
    let batch = line.batches[line.batches.length - 1];
    if (!batch || batch.weight >= LIMITS.batchCount || batch.bytes + bytes > LIMITS.batchBytes) {
      batch = emptyBatch();
      line.batches.push(batch);
    }
    include(batch, entry, bytes);
    this.#waiting += 1;
    this.#waitingBytes += bytes;
  }

  readonly #flush = (): void => {
    this.#flushDue = false;
    for (const line of this.#lines.values()) {
      const { batches, inFlight } = line;
      if (inFlight === 0 && batches.length === 1 && !this.#holdsList) halve(batches);
      this.#advance(line);
    }
    this.#holdsList = false;
  };

  /**
   * Starts one write per turn of the event loop, so that storage works on one while the next is encoded. Ordered
   * commands go one write at a time: if two were under way, the second could succeed and the first fail.
   */
  #advance(line: Line): void {
    const batch = line.batches[0];
    if (!batch || line.inFlight === MAX_WRITES_IN_FLIGHT || (batch.ordered && line.orderedInFlight)) return;
    line.batches.shift();
    void this.#write(line, batch);
    if (line.batches.length > 0) setImmediate(() => this.#advance(line));
  }

  async #write(line: Line, batch: Batch): Promise<void> {
    const { entries } = batch;
    line.inFlight += 1;
    line.orderedInFlight ||= batch.ordered;
    try {
      const write = await this.#writer.write(line.queue, entries.map(commandOf));
      // A promise keeps its first value, so the receipts that have something to say go first.
      const answer = (position: number, facts: Partial<Receipt>): void => {
        const { command, resolve } = entries[position] as Entry;
        resolve({ id: command.id, duplicate: false, route: 'queue', ...facts });
      };
      for (const position of write.duplicates) answer(position, { duplicate: true });
      for (const position of write.replaced) answer(position, { replacedFailed: true });
      for (const [position, id] of write.debounced) answer(position, { id, debounced: true });
      for (const { command, resolve } of entries) resolve({ id: command.id, duplicate: false, route: 'queue' });
      this.#forget(batch);
    } catch (error) {
      this.#fail(batch, error, true);
      // Waiting their turn to meet the same fault would multiply the time that callers hang.
      for (const unsent of line.batches.splice(0)) this.#fail(unsent, error, false);
    }
    line.inFlight -= 1;
    if (batch.ordered) line.orderedInFlight = false;
    this.#advance(line);
  }

  #fail(batch: Batch, cause: unknown, sent: boolean): void {
    const { outcome = 'unknown', writeToken: receipt } = Object(cause) as Partial<StorageError>;
    batch.entries.forEach(({ command, reject }, position) => {
      const error = new DispatchError(command, sent ? outcome : 'not-stored', cause);
      if (sent && receipt !== undefined) doubts.set(error, { receipt, position });
      reject(error);
    });
    this.#forget(batch);
  }

  #forget(batch: Batch): void {
    this.#waiting -= batch.entries.length;
    this.#waitingBytes -= batch.bytes;
  }
}

function emptyBatch(): Batch {
  return { entries: [], bytes: 0, weight: 0, ordered: false };
}

function include(batch: Batch, entry: Entry, bytes: number): void {
  batch.entries.push(entry);
  batch.bytes += bytes;
  batch.weight += weightOf(entry.command);
  batch.ordered ||= (entry.command.orderingKey ?? entry.command.debounce) !== undefined;
}

/**
 * Many callers that each await their dispatch would all wait for one reply, and the process and storage would then take
 * turns at being idle. As two groups, one is encoded while the other is stored.
 */
function halve(batches: Batch[]): void {
  const { entries, ordered } = batches[0] as Batch;
  // The callers of a request wait for a worker, which gains more from getting them together.
  if (ordered || entries.length < WORTH_HALVING || entries[0]?.command.watch !== undefined) return;
  const [first, second] = [emptyBatch(), emptyBatch()];
  entries.forEach((entry, index) => {
    include(index < entries.length / 2 ? first : second, entry, sizeOf(entry.command));
  });
  batches.splice(0, 1, first, second);
}

function commandOf(entry: Entry): NewCommand {
  return entry.command;
}
