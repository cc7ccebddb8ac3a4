// Starts and stops the worker at the right moments of a Nest application's life.
//
// Handlers use other providers, so the worker must start after all of those have bootstrapped, and finish its running
// commands before any is destroyed. Nest has no hook for either moment. But it calls each hook module by module, in
// the order of their distance from the root: the farthest first at start-up, and the nearest first at shutdown. So the
// worker's hooks are in a module of their own, whose distance is set to less than the root's.
import { type CommandBus, startWorker, type Worker } from '@keelq/core';
import { misuse } from '@keelq/core/storage';
import * as nest from '@nestjs/common';
import type { ModulesContainer } from '@nestjs/core';
import type { Discovery } from './discovery.js';
import type { KeelqOptions, Runtime } from './options.js';

/** Gives access to this process's worker, as a health check needs. */
export class KeelqWorker {
  /** Undefined until the application has bootstrapped, and in a process that only produces. */
  current: Worker | undefined;
}

/** Holds `WorkerLifecycle` and nothing else. */
export class KeelqWorkerModule {}

interface WorkerParts {
  readonly bus: CommandBus;
  readonly options: KeelqOptions;
  readonly runtime: Runtime;
  readonly discovery: Discovery;
  readonly holder: KeelqWorker;
}

export class WorkerLifecycle implements nest.OnApplicationBootstrap, nest.OnModuleDestroy {
  readonly #parts: WorkerParts;

  constructor(modules: ModulesContainer, parts: WorkerParts) {
    // The peer range admits any Nest, so that keelq's other packages install beside it. This export came with 11.
    if (!('IntrinsicException' in nest)) {
      throw misuse('@keelq/nestjs needs NestJS 11 or later. Earlier ones destroy providers while handlers still run');
    }
    const own = [...modules.values()].filter(({ metatype }) => metatype === KeelqWorkerModule);
    if (own.length > 1) {
      throw misuse('KeelqModule.forRoot is imported twice. It is global, so import it once. In a test, see useTestBus');
    }
    for (const module of own) module.distance = -1;
    this.#parts = parts;
  }

  async onApplicationBootstrap(): Promise<void> {
    const { bus, options, runtime, discovery, holder } = this.#parts;
    const { handlers, schedules } = discovery;
    discovery.refuseMissedHandlers();
    if (!runtime.startsWorker || options.worker === false || handlers.length + schedules.length === 0) return;
    holder.current = await startWorker(bus, { ...options.worker, schedules });
  }

  async onModuleDestroy(): Promise<void> {
    const { options, holder } = this.#parts;
    await holder.current?.stop({ graceMs: options.graceMs });
  }
}

/**
 * Closes the bus's storage in the last phase of a shutdown, so that handlers and other providers can dispatch until then.
 * An application that makes these in a `useFactory` has no other way to reach them.
 */
export class RepositoryLifecycle implements nest.OnApplicationShutdown {
  readonly #options: KeelqOptions;

  constructor(options: KeelqOptions) {
    this.#options = options;
  }

  async onApplicationShutdown(): Promise<void> {
    const { repository, outbox, fallback } = this.#options;
    try {
      // This ends the relays, which use the databases until then.
      await close(repository);
    } finally {
      await Promise.all([...new Set([outbox, fallback].flat())].map(close));
    }
  }
}

/** A fallback may also be `'inline'`, and a repository need not have a `close`. */
async function close(storage: unknown): Promise<void> {
  await (storage as { close?(): unknown } | undefined)?.close?.();
}
