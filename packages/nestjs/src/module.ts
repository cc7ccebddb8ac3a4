import { type CommandBus, createCommandBus } from '@keelq/core';
import { checkKnown, checkTypes, invalidOption } from '@keelq/core/storage';
import type { DynamicModule, Provider } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import { Discovery } from './discovery.js';
import { KeelqWorker, KeelqWorkerModule, RepositoryLifecycle, WorkerLifecycle } from './lifecycle.js';
import {
  checkOptions,
  type KeelqAsyncOptions,
  type KeelqFeatureOptions,
  type KeelqOptions,
  type Runtime,
} from './options.js';
import { FEATURE, KEELQ_BUS, OPTIONS, RUNTIME } from './tokens.js';

const REAL_RUNTIME: Runtime = { createBus: (options) => createCommandBus(options), startsWorker: true };

const PROVIDERS: Provider[] = [
  KeelqWorker,
  {
    provide: Discovery,
    inject: [ModulesContainer, OPTIONS],
    useFactory: (modules: ModulesContainer, options: KeelqOptions) => new Discovery(modules, options),
  },
  { provide: KEELQ_BUS, inject: [OPTIONS, RUNTIME, Discovery], useFactory: createBus },
  { provide: RepositoryLifecycle, inject: [OPTIONS], useFactory: (options) => new RepositoryLifecycle(options) },
];

const WORKER_LIFECYCLE: Provider = {
  provide: WorkerLifecycle,
  inject: [ModulesContainer, KEELQ_BUS, OPTIONS, RUNTIME, Discovery, KeelqWorker],
  useFactory: (modules, bus, options, runtime, discovery, holder) =>
    new WorkerLifecycle(modules, { bus, options, runtime, discovery, holder }),
};

class KeelqFeatureModule {}

// biome-ignore lint/complexity/noStaticOnlyClass: Nest's modules are classes, configured through static methods.
export class KeelqModule {
  /** Provides the bus to every module, and runs a worker while the application does. */
  static forRoot(options: KeelqOptions): DynamicModule {
    return rootModule({ useFactory: () => options }, REAL_RUNTIME);
  }

  /** As `forRoot`, with options that other providers supply. */
  static forRootAsync(options: KeelqAsyncOptions): DynamicModule {
    checkKnown('forRootAsync', options, ['imports', 'inject', 'useFactory']);
    checkTypes('function', { useFactory: options.useFactory ?? null });
    return rootModule(options, REAL_RUNTIME);
  }

  /** Declares schedules in the module that they belong to. */
  static forFeature(options: KeelqFeatureOptions): DynamicModule {
    checkKnown('forFeature', options, ['schedules']);
    if (!Array.isArray(options.schedules)) throw invalidOption('schedules', 'a list', options.schedules);
    return { module: KeelqFeatureModule, providers: [{ provide: FEATURE, useValue: options }] };
  }
}

export function rootModule({ imports = [], inject, useFactory }: KeelqAsyncOptions, runtime: Runtime): DynamicModule {
  return {
    module: KeelqModule,
    global: true,
    imports: [...imports, { module: KeelqWorkerModule, providers: [WORKER_LIFECYCLE] }],
    providers: [
      { provide: OPTIONS, inject, useFactory: async (...injected) => checkOptions(await useFactory(...injected)) },
      { provide: RUNTIME, useValue: runtime },
      ...PROVIDERS,
    ],
    exports: [KEELQ_BUS, KeelqWorker, OPTIONS, RUNTIME, Discovery],
  };
}

function createBus(options: KeelqOptions, runtime: Runtime, { handlers, schedules }: Discovery): CommandBus {
  const { worker: _worker, graceMs: _graceMs, ...busOptions } = options;
  return runtime.createBus({ ...busOptions, handlers }, schedules);
}
