import { checkKnown, checkNumber, invalidOption, LIMITS } from '../limits.js';
import type { StoredCommand } from '../storage/five-methods.js';
import type { QueueRepository } from '../storage/repository.js';
import { toNewCommand, toStoredCommand } from '../storage/stored-command.js';
import { toOperatorError } from '../storage/stored-error.js';
import type { Departure } from './backlog.js';
import type { Entry } from './entry.js';
import { createInspector } from './inspector.js';
import type { Queue } from './queue.js';
import { Queues } from './queues.js';
import { createJournalStore, createResults } from './results.js';
import { createScheduleStore } from './schedules.js';
import { MemorySession } from './session.js';
import { createRelayTarget, createWriter } from './writer.js';

export interface MemoryRepository extends QueueRepository {
  /** Moves the repository's clock forward, so that delays, backoffs, windows and schedules come due. */
  advance(ms: number): void;
  /**
   * The next moment on the repository's clock at which something falls due in any queue: a delayed command, the end of
   * a wait, of a limit or of a pause that holds work back, or a schedule's tick. What is due already does not count.
   */
  nextDueAt(): number | undefined;
}

/** A whole queue in this process's memory, for tests and development. `now` is its clock; default `Date.now`. */
export function createMemoryRepository(options: { readonly now?: () => number } = {}): MemoryRepository {
  checkKnown('createMemoryRepository', options, ['now']);
  const { now = () => Date.now() } = options;
  if (typeof now !== 'function') throw invalidOption('now', 'a function that returns milliseconds', now);
  const queues = new Queues(now);
  const writer = createWriter(queues);

  /** An id that is pending in several queues means the first, here as in `getPendingCommands`. */
  async function withPending<T>(id: string, act: (queue: Queue, entry: Entry) => T): Promise<T | undefined> {
    const queue = queues.all().find(({ backlog }) => backlog.pending(id));
    return queue && act(queue, queue.backlog.pending(id) as Entry);
  }

  function end(id: string, departure: Departure): Promise<void> {
    return withPending(id, ({ backlog }, entry) => backlog.leave(entry, { ...departure, keep: entry.command.keep }));
  }

  return {
    async store(id, stored) {
      const command = toNewCommand(id, stored);
      await writer.write(command.queue, [command]);
    },
    getPendingCommands: async () => pendingCommands(queues),
    findPendingCommand: (id) => withPending(id, (_, entry) => storedOf(entry)),
    markAsDone: (id) => end(id, { reason: 'succeeded' }),
    markAsFailed: (id, error) => end(id, { reason: 'failed', error: toOperatorError(error) }),
    writer,
    relay: createRelayTarget(queues),
    work: { open: async (session) => new MemorySession(queues, session) },
    results: createResults(queues),
    schedules: createScheduleStore(queues),
    journals: createJournalStore(queues),
    inspector: createInspector(queues),
    advance: (ms) => queues.advance(checkNumber('ms', ms, 0, LIMITS.delayMs)),
    nextDueAt: () => queues.nextDueAt(),
    close: () => queues.close(),
  };
}

function pendingCommands(queues: Queues): Map<string, StoredCommand> {
  const commands = new Map<string, StoredCommand>();
  for (const { backlog } of queues.all()) {
    for (const [id, entry] of backlog.entries) {
      if (!entry.ending && !commands.has(id)) commands.set(id, storedOf(entry));
    }
  }
  return commands;
}

function storedOf({ command, dueAt }: Entry): StoredCommand {
  return toStoredCommand({ ...command, runAt: dueAt });
}
