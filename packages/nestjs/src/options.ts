import type { BusOptions, CommandBus, Schedule, WorkerOptions } from '@keelq/core';
import { checkInteger, invalidOption, LIMITS } from '@keelq/core/storage';
import type { FactoryProvider, ModuleMetadata } from '@nestjs/common';

/** The options of `createCommandBus`, and those of this process's worker. `handlers` adds to the decorated methods. */
export interface KeelqOptions extends BusOptions {
  /** `false` for a process that only produces. Default: a worker runs if there is a handler or a schedule. */
  readonly worker?: WorkerOptions | false;
  /** How long running handlers have to finish when the application closes. Default 25,000. */
  readonly graceMs?: number;
}

export interface KeelqAsyncOptions {
  readonly imports?: ModuleMetadata['imports'];
  readonly inject?: FactoryProvider['inject'];
  readonly useFactory: FactoryProvider<KeelqOptions>['useFactory'];
}

export interface KeelqFeatureOptions {
  /** Fired by this application's worker, beside those in `worker.schedules`. */
  readonly schedules: readonly Schedule[];
}

/** What a test replaces: how the bus is made, and whether commands run by themselves. */
export interface Runtime {
  createBus(options: BusOptions, schedules: readonly Schedule[]): CommandBus;
  readonly startsWorker: boolean;
}

/** Checks what core will not, so that a bad grace period is found at start-up and not at shutdown. */
export function checkOptions(options: KeelqOptions): KeelqOptions {
  if (typeof options !== 'object' || options === null) {
    throw invalidOption('The options of KeelqModule', 'an object', options);
  }
  const { worker = false, graceMs = 0 } = options;
  if (worker !== false && (typeof worker !== 'object' || worker === null)) {
    throw invalidOption('worker', "a worker's options, or false", worker);
  }
  checkInteger('graceMs', graceMs, 0, LIMITS.timerMs);
  return options;
}
