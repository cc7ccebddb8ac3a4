import { DEFAULT_QUEUE } from '../limits.js';
import type { CommandRepository, StoredCommand } from '../storage/five-methods.js';
import type { Backlog, RelayRow, RelaySource, RowPage, RowRequest } from '../storage/relay-source.js';
import { isQueueRepository } from '../storage/repository.js';
import { serializeCommand } from '../storage/stored-command.js';
import { parkedForMs } from './ticket.js';

/** What a fallback repository may offer beyond its five methods. */
interface FallbackRepository extends CommandRepository {
  readonly parked?: RelaySource;
  /** The pending commands, in the text order of their `parking`. With it, a relay need not hold them all in memory. */
  listParked?(): AsyncIterable<[id: string, command: StoredCommand]>;
  /** As `markAsDone`, unless the id has since been taken by a command with another `parking`. */
  removeParked?(id: string, parking: string | undefined): Promise<void>;
}

/** The commands that are parked in a fallback repository, as a relay and an operator see them. */
export function parkedSourceOf(repository: FallbackRepository): RelaySource {
  return repository.parked ?? new FiveMethodSource(repository);
}

/** Any repository can be relayed, at the price of going through its commands for each question. */
class FiveMethodSource implements RelaySource {
  readonly #repository: FallbackRepository;

  constructor(repository: FallbackRepository) {
    this.#repository = repository;
  }

  async name(): Promise<undefined> {
    return undefined;
  }

  async queues(): Promise<string[]> {
    const queues = new Set<string>();
    for await (const [, { queue = DEFAULT_QUEUE }] of this.#oldestFirst()) queues.add(queue);
    return [...queues];
  }

  async read(queue: string, { count, bytes, skip }: RowRequest): Promise<RowPage> {
    const skipped = new Set(skip);
    const rows: RelayRow[] = [];
    let size = 0;
    for await (const [id, command] of this.#oldestFirst()) {
      const token = JSON.stringify({ id, parking: command.parking });
      if ((command.queue ?? DEFAULT_QUEUE) !== queue || skipped.has(token)) continue;
      if (rows.length === count || size >= bytes) return { rows, more: true };
      const text = textOf(command);
      size += text.length;
      rows.push({ id, token, text });
    }
    return { rows, more: false };
  }

  async remove(rows: readonly RelayRow[]): Promise<void> {
    await Promise.all(rows.map(({ id, token }) => this.#removeOne(id, JSON.parse(token).parking)));
  }

  setAside({ id }: RelayRow, error: Error): Promise<void> {
    return this.#repository.markAsFailed(id, error);
  }

  async backlog(): Promise<Backlog> {
    let count = 0;
    let oldestMs: number | undefined;
    for await (const [, { parking }] of this.#oldestFirst()) {
      count += 1;
      oldestMs ??= parkedForMs(parking);
    }
    return { count, oldestMs, setAside: 0 };
  }

  async *#oldestFirst(): AsyncGenerator<[string, StoredCommand]> {
    const repository = this.#repository;
    if (repository.listParked) return yield* repository.listParked();
    const pending = [...(await repository.getPendingCommands())];
    // What a queue holds without a ticket is its own work.
    const parked = isQueueRepository(repository) ? pending.filter(([, { parking }]) => parking) : pending;
    yield* parked.sort(([, { parking: a = '' }], [, { parking: b = '' }]) => Number(a > b) - Number(a < b));
  }

  async #removeOne(id: string, parking: string | undefined): Promise<void> {
    const repository = this.#repository;
    if (repository.removeParked) return repository.removeParked(id, parking);
    const current = await repository.findPendingCommand(id);
    if (current && current.parking === parking) await repository.markAsDone(id);
  }
}

/** A command that cannot be encoded gets an empty text, which has the relay set it aside and go on with the rest. */
function textOf(command: StoredCommand): string {
  try {
    return serializeCommand(command);
  } catch {
    return '';
  }
}
