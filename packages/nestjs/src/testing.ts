// In a test the injected bus is core's test bus: it stores in memory, and nothing runs until `drain` or `advance`.
import { createTestBus, type TestBusOptions } from '@keelq/core/testing';
import type { DynamicModule } from '@nestjs/common';
import { rootModule } from './module.js';
import type { KeelqOptions, Runtime } from './options.js';
import { RUNTIME } from './tokens.js';

/** The part of Nest's `TestingModuleBuilder` that is used here. */
interface Overridable<Builder> {
  overrideProvider(token: symbol): { useValue(value: unknown): Builder };
}

// biome-ignore lint/complexity/noStaticOnlyClass: Nest's modules are classes, configured through static methods.
export class KeelqTestingModule {
  /** Takes the place of `KeelqModule.forRoot` in a test of some providers or of a feature module. */
  static forRoot(options: TestBusOptions = {}): DynamicModule {
    // There is no repository to give, since the test bus makes its own.
    return rootModule({ useFactory: () => ({}) as KeelqOptions }, testRuntime(options));
  }
}

/** Gives an application that imports `KeelqModule` the test bus, with its own handlers, middleware and schedules. */
export function useTestBus<Builder>(builder: Overridable<Builder>, options: TestBusOptions = {}): Builder {
  return builder.overrideProvider(RUNTIME).useValue(testRuntime(options));
}

function testRuntime(own: TestBusOptions): Runtime {
  return {
    startsWorker: false,
    createBus: ({ handlers = [], middleware, codecs, onEvent, maxPayloadBytes }, schedules) =>
      createTestBus({
        middleware,
        codecs,
        onEvent,
        maxPayloadBytes,
        ...own,
        handlers: [...handlers, ...(own.handlers ?? [])],
        schedules: [...schedules, ...(own.schedules ?? [])],
      }),
  };
}
