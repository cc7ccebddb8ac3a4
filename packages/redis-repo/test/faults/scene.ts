import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startNode, startProxy, startRedis, until } from '@keelq/testkit';
import { RedisClient } from 'redis';
import { test as base } from 'vitest';

/** Switches on the long forms. */
export const SOAK = process.env.KEELQ_SOAK === '1';
export const LEASE_MS = 10_000;

/** What a command that kills its process may cost: five crashes that count, after one that storage could not pin on it. */
export const MOST_CRASHES = 6;

/** The commands below are also known to processes/worker.js. */
export const Note = defineCommand('note');
/** Runs until it is aborted or let go. */
export const Hold = defineCommand('hold');

/** Matches the request of a worker's exchange. */
export const EXCHANGE = /"sequence":/;

const plainClient = RedisClient.factory();
let lastStart: Promise<unknown> = Promise.resolve();

/** Processes and threads start one after another, since a crowd of them would starve the tests that watch a clock. */
function inTurn<Result>(start: () => Promise<Result>): Promise<Result> {
  const started = lastStart.then(start);
  lastStart = started.catch(() => {});
  return started;
}

/**
 * Resolves once the worker's heartbeat thread is running. Nothing tells that thread from one that another test starts
 * meanwhile, so all are awaited, and that of a refused worker exits without ever coming online.
 */
async function startWithThread(bus, options) {
  const threads = [];
  const watch = (thread) => threads.push(Promise.race([once(thread, 'online'), once(thread, 'exit')]));
  process.on('worker', watch);
  const worker = await startWorker(bus, options).finally(() => process.off('worker', watch));
  if (threads.length === 0) throw new Error('The worker started no heartbeat thread');
  await Promise.all(threads);
  return worker;
}

/** A server or a proxy, or the options of a repository. */
type Target = { url?: string; port?: number; [option: string]: unknown };

/** What one test has started. All of it is closed, last first, when the test ends. */
class Scene {
  readonly #cleanups = [];

  own<Thing extends { close(): unknown }>(thing: Thing): Thing {
    this.#cleanups.push(() => thing.close());
    return thing;
  }

  async redis(options?) {
    return this.own(await startRedis(options));
  }

  async proxy(target) {
    return this.own(await startProxy(target));
  }

  repository(target: Target) {
    return this.own(createRedisRepository(target.port ? { url: target.url } : target));
  }

  producer(target: Target, options = {}) {
    return createCommandBus({ repository: this.repository(target), ...options });
  }

  /** A worker in this process, with connections of its own. It runs `Note`, `Hold` and the given handlers. */
  async worker(
    target: Target,
    { handlers = [], repository = this.repository(target), threadless = false, ...options } = {},
  ) {
    const runs = [];
    const events = [];
    const { promise: held, resolve: letGo } = deferred();
    const middleware = {
      execute(context, next) {
        const { id, name, attempt, payload } = context;
        runs.push({ id, name, attempt, payload, at: performance.now() });
        return next();
      },
    };
    const hold = handle(Hold, (_, { signal }) => Promise.race([held, aborted(signal)]));
    const bus = createCommandBus({
      repository,
      handlers: [handle(Note, () => {}), hold, ...handlers],
      middleware: [middleware],
      onEvent: (event) => events.push(event),
    });
    const worker = await (threadless ? startWorker(bus, options) : inTurn(() => startWithThread(bus, options)));
    this.#cleanups.push(() => worker.stop({ graceMs: 0 }));
    const eventsOf = (type) => events.filter((event) => event.type === type);
    return { worker, bus, runs, eventsOf, letGo, ran: (id) => until(() => runs.find((run) => run.id === id), PATIENT) };
  }

  /**
   * A worker for tests that are about something else. A function among its client's options spares it the heartbeat
   * thread, whose start costs more CPU than most of these tests.
   */
  bystander({ url }: Target, options = {}) {
    const client = plainClient({ url, socket: { reconnectStrategy: () => 0 } });
    return this.worker({ client }, { leaseMs: LEASE_MS, threadless: true, ...options });
  }

  /** Runs a file of processes/, which prints one JSON object a line. */
  process(file: string, options: object) {
    const child = startNode(new URL(`processes/${file}.js`, import.meta.url), {
      args: [JSON.stringify(options)],
      env: { NODE_OPTIONS: '--expose-gc' },
    });
    this.#cleanups.push(() => child.kill('SIGKILL'));
    const lines = () => child.stdout.split('\n').slice(0, -1);
    const eventsOf = (type) =>
      lines()
        .map((line) => JSON.parse(line))
        .filter((event) => event.type === type);
    const saw = async (type, count = 1) => {
      const arrived = () => {
        if (eventsOf(type).length >= count) return true;
        if (!child.running) throw new Error(`The process ended before ${count} of "${type}": ${child.stderr}`);
      };
      await until(arrived, { ...PATIENT, what: `${count} of "${type}" from the ${file} process` });
      return eventsOf(type)[count - 1];
    };
    const measure = () => {
      const count = eventsOf('measured').length;
      void child.kill('SIGUSR2');
      return saw('measured', count + 1);
    };
    return Object.assign(child, { eventsOf, saw, measure });
  }

  workerProcess(target: Target, options = {}) {
    return inTurn(async () => {
      const child = this.process('worker', { url: target.url, ...options });
      await child.saw('ready');
      return child;
    });
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
  }
}

export const test = base.extend<{ scene: Scene }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  scene: async ({}, use) => {
    const scene = new Scene();
    await use(scene);
    await scene.close();
  },
});

/** For waits whose length is not what the test is about. */
export const PATIENT = { timeoutMs: SOAK ? 300_000 : 60_000 };

function deferred() {
  let resolve: (value?: unknown) => void;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

function aborted(signal) {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id).sort();
}

/** Resolves with the error that a call rejects with, and how long that took. */
export async function failureOf(call: () => Promise<unknown>) {
  const startedAt = performance.now();
  const error = await call().then(
    (value) => Promise.reject(new Error(`Expected a rejection, but got ${JSON.stringify(value)}`)),
    (reason) => reason,
  );
  return { error, tookMs: performance.now() - startedAt };
}

export function drained(server, key = 'command:pending') {
  return until(async () => (await server.call('EXISTS', key)) === 0, { ...PATIENT, what: `${key} to drain` });
}

export async function infoOf(server, field: string): Promise<number> {
  return Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(await server.call('INFO', 'all'))?.[1]);
}

/** How many scripts the server has run. */
export async function scriptsOf(server): Promise<number> {
  const rows = (await server.call('INFO', 'commandstats')).matchAll(/cmdstat_eval\w*:calls=(\d+)/g);
  return [...rows].reduce((sum, [, calls]) => sum + Number(calls), 0);
}

/** Resolves once the server has run no script for a while, so that what workers do as they start is over. */
export async function quietened(server): Promise<void> {
  await until(async () => (await scriptsOf(server)) === (await sleep(1200).then(() => scriptsOf(server))), PATIENT);
}

/** Prints a figure of a long form. */
export function report(what: string, figures: object): void {
  if (SOAK) process.stdout.write(`${what}: ${JSON.stringify(figures)}\n`);
}
