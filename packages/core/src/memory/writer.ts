import { LIMITS } from '../limits.js';
import type { CommandWriter, NewCommand, RelayTarget, Write } from '../storage/writer.js';
import type { Queue, RelaySource } from './queue.js';
import type { Queues } from './queues.js';
import { duplicate, type Stored, store } from './store.js';

export function createWriter(queues: Queues): CommandWriter {
  return {
    get closed() {
      return queues.closed;
    },
    write: async (name, commands) => write(queues.use(name), commands, store),
    // No write to memory has an unknown outcome, so no token names one that arrived.
    confirm: async () => void queues.checkOpen(),
    async withdraw(name, id, storedAt) {
      const { backlog } = queues.get(name);
      const entry = backlog.pending(id);
      if (entry?.createdAt === storedAt && !entry.claim) backlog.leave(entry, { reason: 'deleted' });
    },
    ping: async () => queues.checkOpen(),
  };
}

export function createRelayTarget(queues: Queues): RelayTarget {
  function sourceOf(queue: string, name: string): RelaySource {
    const { relaySources } = queues.hold(queue);
    const source = relaySources.get(name) ?? { epoch: 0, marks: new Set<string>() };
    relaySources.set(name, source);
    return source;
  }

  return {
    epoch: async (queue, source) => String(sourceOf(queue, source).epoch),
    async send(name, source, epoch, commands) {
      const { epoch: present, marks } = sourceOf(name, source);
      if (epoch !== String(present)) return undefined;
      return write(queues.use(name), commands, (queue, command) => {
        if (command.mark === undefined) return store(queue, command);
        if (marks.has(command.mark)) return duplicate(queue, command);
        marks.add(command.mark);
        return store(queue, command);
      });
    },
    async forget(queue, name, marks) {
      const source = sourceOf(queue, name);
      for (const mark of marks) source.marks.delete(mark);
      return String(++source.epoch);
    },
    async *marks(queue, source) {
      const marks = [...sourceOf(queue, source).marks];
      while (marks.length > 0) yield marks.splice(0, LIMITS.batchCount);
    },
  };
}

function write(
  queue: Queue,
  commands: readonly NewCommand[],
  storeOne: (queue: Queue, command: NewCommand) => Stored,
): Write {
  return queue.atOneMoment(() => {
    const duplicates: number[] = [];
    const replaced: number[] = [];
    const debounced: [number, string][] = [];
    for (const [position, command] of commands.entries()) {
      const stored = storeOne(queue, command);
      if (stored.as === 'duplicate') duplicates.push(position);
      if (stored.as === 'replacement') replaced.push(position);
      if (stored.as === 'debounced') debounced.push([position, stored.entry.id]);
    }
    return { at: queue.now(), duplicates, replaced, debounced };
  });
}
