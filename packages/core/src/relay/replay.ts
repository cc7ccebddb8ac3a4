import { warn } from '../bus/events.js';
import { sizeOf, type UnconfirmedWrite, WriteBatcher } from '../dispatch/write-batcher.js';
import { hasCode, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { CommandRepository, StoredCommand } from '../storage/five-methods.js';
import { isQueueRepository } from '../storage/repository.js';
import type { CommandWriter, Write } from '../storage/writer.js';
import { stamp, type Unparked, unpark } from './parking.js';

/** Two optional methods of a fallback repository. With them, a replay holds one page in memory and not everything. */
interface ParkingMethods {
  /** The pending commands, in the text order of their `parking`. */
  listParked(): AsyncIterable<[id: string, command: StoredCommand]>;
  /** As `markAsDone`, unless the id has since been taken by a command with another `parking`. */
  removeParked(id: string, parking: string | undefined): Promise<void>;
}

interface Parked extends Unparked {
  /** Takes it out of its repository. Never rejects. */
  readonly remove: () => Promise<void>;
}

/** A fallback repository as a replay sees it. Its failures stop here, so they keep nothing from a queue that works. */
export class ReplaySource {
  readonly #repository: CommandRepository;
  readonly #methods: ParkingMethods;
  #warned = false;

  constructor(repository: CommandRepository) {
    this.#repository = repository;
    this.#methods = parkingMethodsOf(repository);
  }

  async isEmpty(): Promise<boolean> {
    for await (const _ of this.oldestFirst()) return false;
    return true;
  }

  async *oldestFirst(): AsyncGenerator<Parked, undefined> {
    try {
      for await (const [id, stored] of this.#methods.listParked()) {
        const { parking } = stored;
        const remove = (): Promise<void> => this.#remove(id, parking);
        try {
          yield { ...unpark(id, stored), remove };
        } catch (error) {
          const message = `Parked command ${JSON.stringify(id)} cannot be moved to the queue: ${messageOf(error)}`;
          await this.#repository.markAsFailed(id, new Error(message));
          warn('KEELQ_CORRUPT_COMMAND', `${message}. It is marked as failed`);
        }
      }
    } catch (error) {
      this.#warnOnce(error);
    }
  }

  async #remove(id: string, parking: string | undefined): Promise<void> {
    try {
      await this.#methods.removeParked(id, parking);
    } catch (error) {
      this.#warnOnce(error);
    }
  }

  #warnOnce(error: unknown): void {
    if (this.#warned || hasCode(error, 'KEELQ_CLOSED')) return;
    this.#warned = true;
    warn('KEELQ_FALLBACK_FAILED', `A fallback repository cannot be replayed for now: ${messageOf(error)}`);
  }
}

/** The repository's own two methods, or the same built on its five. */
export function parkingMethodsOf(repository: CommandRepository & Partial<ParkingMethods>): ParkingMethods {
  if (repository.listParked && repository.removeParked) return repository as ParkingMethods;
  return {
    async *listParked() {
      const pending = [...(await repository.getPendingCommands())];
      // What a queue holds without a ticket is its own work.
      const parked = isQueueRepository(repository) ? pending.filter(([, { parking }]) => parking) : pending;
      yield* parked.sort(([, { parking: a = '' }], [, { parking: b = '' }]) => Number(a > b) - Number(a < b));
    },
    async removeParked(id, parking) {
      const current = await repository.findPendingCommand(id);
      if (current && current.parking === parking) await repository.markAsDone(id);
    },
  };
}

/** Asks once for each write in doubt whether the queue took it. One that it did not take can no longer arrive. */
export function confirmer(
  writer: CommandWriter,
): (queue: string, doubt: UnconfirmedWrite) => Promise<Write | undefined> {
  const answers = new Map<string, Promise<Write | undefined>>();
  return (queue, { receipt }) => {
    const key = `${queue}\n${receipt}`;
    const answer = answers.get(key) ?? writer.confirm(queue, receipt);
    answers.set(key, answer);
    return answer;
  };
}

/**
 * Moves what was dispatched before `until` to the queue, oldest first, and yields the size of each page moved. Each
 * command arrives once, whoever else is replaying and wherever an earlier replay was cut short. Throws only when
 * the queue fails.
 */
export async function* replay(sources: ReplaySource[], writer: CommandWriter, until: number): AsyncGenerator<number> {
  const batcher = new WriteBatcher(writer, LIMITS.batchCount);
  for await (const page of pagesOf(sources, until)) {
    const confirm = confirmer(writer);
    const writes = await Promise.all(page.map(({ command, doubt }) => doubt && confirm(command.queue, doubt)));
    const missing = page.filter((_, index) => !writes[index]);
    await Promise.all(missing.map(({ command }) => batcher.add(command))).catch(({ cause }) => Promise.reject(cause));
    await Promise.all(page.map(({ remove }) => remove()));
    yield page.length;
  }
}

async function* pagesOf(sources: ReplaySource[], until: number): AsyncGenerator<Parked[]> {
  let page: Parked[] = [];
  let bytes = 0;
  for await (const parked of merge(sources)) {
    // A stamp in the future is from a clock that was wrong, and waiting for it would strand the command.
    if (parked.at > until && parked.at < stamp()) break;
    bytes += sizeOf(parked.command);
    if (page.push(parked) < LIMITS.batchCount && bytes < LIMITS.batchBytes) continue;
    yield page;
    page = [];
    bytes = 0;
  }
  if (page.length > 0) yield page;
}

/** Commands with one ordering key may lie in several repositories. */
async function* merge(sources: ReplaySource[]): AsyncGenerator<Parked> {
  const heads: { parked: Parked; rest: AsyncGenerator<Parked, undefined> }[] = [];
  const advance = async (rest: AsyncGenerator<Parked, undefined>): Promise<void> => {
    const { value: parked } = await rest.next();
    if (parked) heads.push({ parked, rest });
    heads.sort((a, b) => b.parked.at - a.parked.at);
  };
  const lists = sources.map((source) => source.oldestFirst());
  try {
    await Promise.all(lists.map(advance));
    for (let oldest = heads.pop(); oldest; oldest = heads.pop()) {
      yield oldest.parked;
      await advance(oldest.rest);
    }
  } finally {
    await Promise.all(lists.map((list) => list.return(undefined)));
  }
}
