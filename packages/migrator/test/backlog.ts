import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { until } from '@keelq/testkit';
import { onTestFinished } from 'vitest';

export const json = (payload, name = 'work') => JSON.stringify({ name, payload });
export const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index);
export const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

/** Old keys whose id and payload are the same number. */
export async function seed(server, numbers, state = 'pending') {
  await server.call('MSET', ...numbers.flatMap((n) => [`command:${state}:${n}`, json(n)]));
}

export function open(url, options = {}) {
  const repository = createRedisRepository({ url, ...options });
  onTestFinished(() => repository.close());
  return repository;
}

/** Runs commands with a real worker until none is ready or running, and returns what the handlers got. */
export async function drain(url, { names = ['work'], queue = 'default', concurrency = 200, error = undefined } = {}) {
  const runs = [];
  const handlers = names.map((name) =>
    handle(defineCommand(name, { queue }), (payload, { id, attempt, maxAttempts }) => {
      runs.push({ id, name, payload, attempt, maxAttempts });
      if (error) throw error;
    }),
  );
  const repository = createRedisRepository({ url });
  const worker = await startWorker(createCommandBus({ repository, handlers }), { concurrency });
  try {
    await until(async () => {
      const { counts } = await repository.inspector.status(queue);
      return counts.ready + counts.running === 0;
    });
  } finally {
    await worker.stop();
    await repository.close();
  }
  return runs;
}

export const drainPayloads = async (url, options) => sorted((await drain(url, options)).map(({ payload }) => payload));

const inHex = (reply) => (Array.isArray(reply) ? reply.map(inHex) : reply.toString('hex'));

/** The order of a hash or a set can change from one read to the next, and with it the bytes of a DUMP. */
const READERS = {
  string: (read) => read('GET'),
  list: (read) => read('LRANGE', '0', '-1'),
  zset: (read) => read('ZRANGE', '0', '-1', 'WITHSCORES'),
  stream: (read) => read('XRANGE', '-', '+'),
  set: async (read) => (await read('SMEMBERS')).sort(),
  async hash(read) {
    const flat = await read('HGETALL');
    return range(flat.length / 2)
      .map((at) => `${flat[2 * at]}=${flat[2 * at + 1]}`)
      .sort();
  },
};

/** Every key and value, to show that nothing changed. */
export async function snapshot(server) {
  const keys = (await server.call('KEYS', '*')).sort();
  return Promise.all(
    keys.map(async (key) => {
      const type = await server.call('TYPE', key);
      const read = async (command, ...args) => inHex(await server.callBuffer(command, key, ...args));
      return [key, type, await READERS[type](read)];
    }),
  );
}

/** Matches a request that holds all these words. */
export const holding =
  (...words) =>
  (request) =>
    words.every((word) => request.includes(word));
