import { couldBeId, type JournalStore } from '@keelq/core/storage';
import type { WriteTokens } from '../dispatch/write-tokens.js';
import { Script } from '../lua/script.js';
import type { Connection } from '../transport/connection.js';
import { pairsOf } from '../transport/scan.js';

const READ_JOURNAL = new Script('readJournal');
const NOTIFY = new Script('notify');

export function createJournalStore(connection: Connection, tokens: WriteTokens): JournalStore {
  return {
    async read(queue, id, prefix, after) {
      if (!couldBeId(id)) return { entries: [], more: false, signals: 0 };
      const reply = await (await connection.open()).run(READ_JOURNAL, queue, [JSON.stringify({ id, prefix, after })]);
      const [signals, more, ...fields] = reply as [number, number, ...string[]];
      return { entries: pairsOf(fields), more: more === 1, signals };
    },
    async notify(queue, { id, name }, topic, value) {
      if (!couldBeId(id)) return 'unknown';
      const args = ['', '', JSON.stringify({ id, name, topic }), value];
      return (await tokens.run(connection.open(), NOTIFY, queue, args)) as 'stored' | 'unknown' | 'full';
    },
  };
}
