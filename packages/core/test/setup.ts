import { createCommandBus, createMemoryRepository, startWorker } from '@keelq/core';
import { onTestFinished, vi } from 'vitest';

export const until = (condition) => vi.waitUntil(condition, { interval: 2, timeout: 20_000 });

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** A promise that the test settles. */
export function gate() {
  let open = (_?: unknown) => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const aborted = (signal) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

/** Collects process warnings in place of printing them. */
export function captureWarnings() {
  const codes = [];
  const spy = vi.spyOn(process, 'emitWarning').mockImplementation((_, { code }) => void codes.push(code));
  onTestFinished(() => spy.mockRestore());
  return codes;
}

/** A bus over a memory repository, whose workers stop when the test ends. */
export function setUp(handlers = [], options = {}) {
  const events = [];
  const repository = options.repository ?? createMemoryRepository();
  const bus = createCommandBus({ repository, handlers, onEvent: (event) => events.push(event), ...options });
  const ofType = (type) => events.filter((event) => event.type === type);
  return {
    repository,
    bus,
    events,
    ofType,
    seen: (type, count = 1) => until(() => ofType(type).length >= count),
    find: (id) => repository.inspector.find('default', id),
    counts: async () => (await repository.inspector.status('default')).counts,
    async start(workerOptions = {}) {
      const worker = await startWorker(bus, workerOptions);
      onTestFinished(() => worker.stop({ graceMs: 0 }));
      return worker;
    },
  };
}

/** A memory repository whose writes go through `around(commands, write)`. */
export function aroundWrites(around) {
  const memory = createMemoryRepository();
  const write = (queue, commands) => around(commands, () => memory.writer.write(queue, commands));
  return { ...memory, writer: { ...memory.writer, write } };
}

/** A memory repository whose exchanges go through `around(request, exchange)`. */
export function aroundExchanges(around) {
  const memory = createMemoryRepository();
  async function open(options) {
    const session = await memory.work.open(options);
    const exchange = session.exchange.bind(session);
    return Object.assign(session, { exchange: (request) => around(request, () => exchange(request)) });
  }
  return { ...memory, work: { open } };
}

/** One part of a repository, with some of its methods replaced. */
export const overriding = (part, methods) =>
  new Proxy(part, { get: (_, key) => methods[key] ?? part[key]?.bind?.(part) ?? part[key] });
