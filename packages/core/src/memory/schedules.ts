import { checkInteger, LIMITS } from '../limits.js';
import type { ScheduleStore } from '../storage/schedules.js';
import { formatCursor, parseCursor } from './cursor.js';
import type { Queues } from './queues.js';

export function createScheduleStore(queues: Queues): ScheduleStore {
  return {
    get: async (queue, name) => ({ now: queues.now(), schedule: queues.get(queue).schedules.get(name) }),
    async put(name, changes) {
      const queue = queues.use(name);
      queue.changed();
      return changes.map((change) => queue.schedules.change(change));
    },
    async list(name, { limit, cursor }) {
      const book = queues.get(name).schedules;
      const { schedules, last } = book.list(checkInteger('limit', limit, 1, LIMITS.batchCount), parseCursor(cursor));
      return { now: queues.now(), total: book.size, schedules, cursor: last && formatCursor(last) };
    },
    async due(name) {
      const queue = queues.get(name);
      const schedules = queue.schedules.takeDue();
      queue.changed();
      return { now: queues.now(), schedules };
    },
    async declared(queue) {
      const declared = [...queues.get(queue).leases.values()].flatMap(({ options }) => options.worker.schedules);
      return [...new Set(declared.filter((schedule) => schedule.queue === queue).map(({ name }) => name))].sort();
    },
  };
}
