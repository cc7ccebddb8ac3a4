import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand, handle, runPending } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { createResilientClient } from '@keelq/resilient-client';
import { createSqliteRepository } from '@keelq/sql-repo';
import { startNode, startProxy, startRedis, tempDir, until } from '@keelq/testkit';

export const Note = defineCommand('note');
export const Mail = defineCommand('mail', { queue: 'mail' });

export const TRANSPORTS = [
  { over: 'plain', tls: false },
  { over: 'TLS', tls: true },
];

/** A replay is many turns of the event loop, and on a loaded machine each is slow. */
export const PATIENTLY = { timeoutMs: 50_000 };

export const range = (length) => Array.from({ length }, (_, index) => index);

/** Returns a list that gets each batch that is sent to the queue from now on, by a dispatch or by a relay. */
export function watchWrites({ writer, relay }) {
  const batches = [];
  const write = writer.write.bind(writer);
  writer.write = (queue, commands) => batches.push(commands) && write(queue, commands);
  const send = relay.send.bind(relay);
  relay.send = (...args) => batches.push(args[3]) && send(...args);
  return batches;
}

/** The ids of the commands, which are not always those of their rows. */
export async function idsParkedIn(database) {
  return [...(await database.getPendingCommands())].map(([id, { parking }]) => JSON.parse(parking).id ?? id);
}

/** A server, a fault proxy for producers, a SQLite file, and a worker that talks to the server directly. */
export async function startRig({ onTestFinished }, serverOptions = {}) {
  const server = await startRedis(serverOptions);
  const proxy = await startProxy(server);
  const closers = [() => server.close(), () => proxy.close()];
  onTestFinished(async () => {
    for (const close of closers.reverse()) await close();
  });
  const closing = (resource) => {
    closers.push(() => resource.close());
    return resource;
  };

  function connect({ url, clientOptions }, retries?) {
    if (!clientOptions.socket && !retries) return closing(createRedisRepository({ url }));
    const client = closing(createResilientClient({ ...clientOptions, ...retries }));
    return closing(createRedisRepository({ client }));
  }

  const path = join(tempDir(), 'parked.db');
  const openDatabase = (file = path) => closing(createSqliteRepository({ path: file }));
  const database = openDatabase();
  const runs = [];
  const record = (payload, { id, inline, metadata }) => void runs.push({ id, payload, inline, metadata });
  const handlers = [handle(Note, record), handle(Mail, record)];
  const queue = connect(server);
  const workerBus = createCommandBus({ repository: queue, handlers });

  return {
    server,
    proxy,
    path,
    database,
    openDatabase,
    queue,
    workerBus,
    handlers,
    runs,
    payloads: () => runs.map(({ payload }) => payload),
    /** Runs what is ready, one at a time. */
    work: (options = {}) => runPending(workerBus, { concurrency: 1, ...options }),
    parked: () => idsParkedIn(database),
    /** Each look takes the file's lock, so they are spaced out. */
    replayed: () => until(async () => (await database.parked.queues()).length === 0 || sleep(100, false), PATIENTLY),

    async marks() {
      const marks = [];
      for await (const page of queue.relay.marks('default', await database.parked.name())) marks.push(...page);
      return marks;
    },

    /** A bus behind the proxy, with the database as its fallback unless told otherwise. */
    producer(options = {}, retries?) {
      const events = [];
      const repository = connect(proxy, retries);
      const onEvent = (event) => void events.push(event);
      const bus = createCommandBus({ repository, fallback: database, onEvent, ...options });
      const seen = (type) => events.filter((event) => event.type === type);
      return { bus, repository, seen, recovered: () => until(() => seen('storage-up').length > 0, PATIENTLY) };
    },

    /** Runs producer.js behind the proxy. */
    spawn(plan, env = {}) {
      const args = [JSON.stringify({ ...proxy.clientOptions, path, ...plan })];
      const child = startNode(new URL('producer.js', import.meta.url), { args, env });
      closers.push(() => child.kill('SIGKILL'));
      return child;
    },

    /** The next request that holds `text` is run, its reply is lost, and the server is then out of reach. */
    loseReply: (text, meanwhile = () => {}) =>
      proxy.cutReply(text, { beforeCut: () => Promise.resolve(meanwhile()).then(() => proxy.refuse()) }),
  };
}
