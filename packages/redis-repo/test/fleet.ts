import { createCommandBus, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startProxy, startRedis, until } from '@keelq/testkit';
import { afterAll, test as base } from 'vitest';
import { connectThreadless } from './threadless.js';

const server = await startRedis();
const client = await connectThreadless(server);
afterAll(async () => {
  client.destroy();
  await server.close();
});

export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
const READ_WHOLE = {
  hash: ['HGETALL'],
  list: ['LRANGE', '0', '-1'],
  set: ['SMEMBERS'],
  zset: ['ZRANGE', '0', '-1'],
  stream: ['XRANGE', '-', '+'],
};
let prefixes = 0;

/** Producers and workers, each with its own connections through one fault proxy. The inspector bypasses it. */
async function createFleet() {
  const proxy = await startProxy(server);
  const prefix = `fleet${prefixes++}`;
  const [clients, repositories, workers, events] = [[], [], [], []];
  const open = (over) => repositories[repositories.push(createRedisRepository({ client: over, prefix })) - 1];
  const connect = async () => open(clients[clients.push(await connectThreadless(proxy)) - 1]);
  const { inspector, schedules } = open(client);
  const status = () => inspector.status('default');
  const ofType = (type) => events.filter((event) => event.type === type);
  return {
    proxy,
    prefix,
    inspector,
    status,
    ofType,
    bus: createCommandBus({ repository: await connect() }),
    /** A bus that bypasses the proxy. */
    direct: createCommandBus({ repository: open(client) }),
    seen: (type, count = 1) => until(() => ofType(type).length >= count, { what: `${count} "${type}"` }),
    drained: () =>
      until(async () =>
        Object.entries((await status()).counts).every(
          ([state, count]) => state === 'failed' || state === 'completed' || count === 0,
        ),
      ),
    /** Brings the next tick of every schedule forward to the present. */
    async makeSchedulesDue() {
      const pages = [await schedules.list('default', { limit: 500 })];
      while (pages.at(-1).cursor)
        pages.push(await schedules.list('default', { limit: 500, cursor: pages.at(-1).cursor }));
      const bringForward = (stored) => ({
        name: stored.name,
        expected: stored,
        to: { ...stored, nextAt: pages[0].now },
      });
      for (const page of pages) await schedules.put('default', page.schedules.map(bringForward));
    },
    /** The fleet's keys that have the text in their names or values. By default, only those that do not expire. */
    async keysHolding(text, { expiring = false } = {}) {
      const holding = [];
      for (const key of await server.call('KEYS', `${prefix}:*`)) {
        const [command, ...rest] = READ_WHOLE[await server.call('TYPE', key)] ?? ['GET'];
        const whole = JSON.stringify([key, await server.call(command, key, ...rest)]);
        if (whole.includes(text) && (expiring || (await server.call('PTTL', key)) === -1)) holding.push(key);
      }
      return holding;
    },
    /** Ends the lease that holds a command, as if its worker had died. */
    crashHolderOf: async (id) => inspector.releaseWorker((await inspector.find('default', id)).worker),
    async start(handlers, options = {}, route = 'proxied') {
      const repository = route === 'direct' ? open(client) : await connect();
      const bus = createCommandBus({ repository, handlers, onEvent: (event) => events.push(event) });
      return workers[workers.push(await startWorker(bus, options)) - 1];
    },
    async close() {
      await proxy.heal();
      await Promise.all(workers.map((worker) => worker.stop({ graceMs: 0 })));
      await Promise.all(repositories.map((repository) => repository.close()));
      for (const own of clients) own.destroy();
      await proxy.close();
    },
  };
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads the pattern to find a fixture's dependencies
  fleet: async ({}, use) => {
    const fleet = await createFleet();
    await use(fleet);
    await fleet.close();
  },
});

/** Loses the reply to the first request that holds each of the texts. */
export const loseReplies = ({ proxy }, ...texts) => Promise.all(texts.map((text) => proxy.cutReply(text)));
