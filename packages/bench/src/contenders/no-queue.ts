// The ceiling for any queue: the same handlers and slots, fed from a list in the same process.
import { startOf } from '../process/clock.js';
import { type Contender, concurrencyOf, type Item } from './contender.js';

let waiting: Item[] = [];
let taken = 0;
let running = 0;

export const contender: Contender = {
  producer: async () => ({
    async add(item) {
      waiting.push(item);
      return {};
    },
    addMany: async (items) => waiting.push(...items),
    counts: async () => ({ unfinished: waiting.length - taken + running, failed: 0 }),
    async close() {
      [waiting, taken] = [[], 0];
    },
  }),
  async consumer(_place, setup, hooks) {
    async function slot(): Promise<void> {
      while (taken < waiting.length) {
        running++;
        await hooks.run((waiting[taken++] as Item).payload);
        running--;
        hooks.settled();
      }
    }
    function start(): void {
      for (let slots = 0; slots < concurrencyOf(setup); slots++) slot().catch(hooks.broke);
    }
    return { resume: () => startOf(start), pause: async () => {}, close: async () => {} };
  },
};
