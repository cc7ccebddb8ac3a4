import { invalidOption, type ScheduleStore, type StoredSchedule } from '@keelq/core/storage';
import type { WriteTokens } from '../dispatch/write-tokens.js';
import { readWorkers } from '../inspect/status.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { pairsOf } from '../transport/scan.js';

const READ_SCHEDULES = new Script('readSchedules');
const PUT_SCHEDULES = new Script('putSchedules');

const ENTRY = /^([^\t]*)\t(\d*)\t(\d+)\t(\d*)\t/;

export function createScheduleStore(connection: Connection, tokens: WriteTokens): ScheduleStore {
  async function read(
    queue: string,
    request: object,
  ): Promise<{ now: number; figure: number; schedules: StoredSchedule[] }> {
    const reply = await (await connection.open()).run(READ_SCHEDULES, queue, [JSON.stringify(request)]);
    const [now, figure, ...fields] = reply as [number, number, ...string[]];
    return { now, figure, schedules: pairsOf(fields).map(decodeSchedule) };
  }

  return {
    async get(queue, name) {
      const { now, figure, schedules } = await read(queue, { name });
      return { now, schedule: schedules[0], ...(figure > 0 && !schedules[0] && { firedAt: figure }) };
    },
    async put(queue, changes) {
      const redis = connection.preparedClient(queue) ?? connection.prepare(queue);
      const bare = changes.map(({ name, expected, to }) => ({
        name,
        expected: expected && { revision: expected.revision, nextAt: expected.nextAt },
        to: to && { revision: to.revision, nextAt: to.nextAt, definition: to.definition },
      }));
      const made = (await tokens.run(redis, PUT_SCHEDULES, queue, ['', '', JSON.stringify(bare)])) as string;
      return changes.map((_, index) => made[index] === '1');
    },
    async list(queue, { limit, cursor = '0' }) {
      if (!/^\d{1,12}$/.test(cursor)) throw invalidOption('cursor', 'one that a page returned', cursor);
      const { now, figure: total, schedules } = await read(queue, { offset: Number(cursor), limit });
      const end = Number(cursor) + schedules.length;
      return { now, total, schedules, cursor: end < total && schedules.length > 0 ? `${end}` : undefined };
    },
    async due(queue) {
      const { now, schedules } = await read(queue, { due: true });
      return { now, schedules };
    },
    async declared(queue) {
      // A lease that is not renewed ends within seconds, so every lease that is left counts.
      const workers = [...(await readWorkers(await connection.open(), queue)).values()];
      const own = workers.flatMap(({ schedules }) => schedules.filter((schedule) => schedule.queue === queue));
      return [...new Set(own.map(({ name }) => name))];
    },
  };
}

function decodeSchedule([name, entry]: [string, string]): StoredSchedule {
  const [head = '', revision = '', nextAt, setAt, lastTickAt] = ENTRY.exec(entry) ?? [];
  return {
    name,
    revision,
    definition: entry.slice(head.length),
    nextAt: nextAt ? Number(nextAt) : undefined,
    setAt: Number(setAt),
    lastTickAt: lastTickAt ? Number(lastTickAt) : undefined,
  };
}
