import type { JournalStore } from '../storage/journal.js';
import type { ResultSource, Watch } from '../storage/results.js';
import { closedError } from './audience.js';
import type { Queues } from './queues.js';

export function createResults(queues: Queues): ResultSource {
  return {
    watch(name, id, onChange) {
      if (queues.closed) return closedWatch();
      const { backlog } = queues.hold(name);
      const { audience } = backlog;
      const watcher = audience.addWatcher(onChange);
      return {
        token: watcher.token,
        ending: watcher.wait.promise,
        start() {
          if (!audience.isUnregistered(watcher)) return;
          backlog.forgetExpired();
          if (backlog.pending(id)) audience.register(watcher.token, id);
          else audience.answer(watcher, backlog.entries.get(id)?.ending);
        },
        stop: () => audience.dismiss(watcher),
      };
    },
    follow: async (name) => queues.hold(name).backlog.audience.follow(),
  };
}

function closedWatch(): Watch {
  const ending = Promise.reject(closedError());
  // The caller may learn of the closure from its write, and then never looks at the ending.
  ending.catch(() => {});
  return { token: '', ending, start() {}, stop() {} };
}

export function createJournalStore(queues: Queues): JournalStore {
  return {
    async read(queue, id, prefix, after) {
      const journal = queues.get(queue).backlog.entries.get(id)?.journal;
      return journal?.read(prefix, after) ?? { entries: [], more: false, signals: 0 };
    },
    async notify(queue, { id, name }, topic, value) {
      const { backlog } = queues.get(queue);
      const entry = backlog.pending(id);
      if (entry?.command.name !== name) return 'unknown';
      return backlog.journalOf(entry).notify(topic, value, queues.get(queue).now()) ? 'stored' : 'full';
    },
  };
}
