import type { Codec } from '../codec/codec.js';
import { createPayloadCodec, type PayloadCodec } from '../codec/payload.js';
import type { Handler } from '../command/handler.js';
import type { ExecuteHook } from '../command/run.js';
import type { Receipt } from '../dispatch/options.js';
import { checkInteger, checkKnown, checkTypes, invalidOption, LIMITS, misuse } from '../limits.js';
import {
  type CommandRepository,
  type Fallback,
  type FallbackTarget,
  isRepository,
  toFallbackChain,
} from '../storage/five-methods.js';
import { isOutbox, type Outbox, type OutboxTable } from '../storage/outbox.js';
import { checkKeepOptions, type KeepOptions } from '../storage/retention.js';
import { type EventListener, guardListener } from './events.js';
import type { DispatchContext, Hook, Middleware } from './middleware.js';

/** `keepCompleted` and `keepFailed` are the defaults for definitions that give none. */
export interface BusOptions extends KeepOptions {
  readonly repository: CommandRepository;
  /** One per name. A producer needs none. */
  readonly handlers?: readonly Handler[];
  readonly middleware?: readonly Middleware[];
  /** Carry instances of your own classes through payloads, results and progress. */
  readonly codecs?: readonly Codec[];
  /** Where a dispatch goes when storage fails. Default: nowhere, and it rejects. */
  readonly fallback?: Fallback;
  /** The database that takes dispatches with a `transaction`. The bus relays its rows to the repository. */
  readonly outbox?: Outbox;
  readonly onEvent?: EventListener;
  /** The largest encoded payload or result. Default 16 MiB. */
  readonly maxPayloadBytes?: number;
  /** The most dispatches that may wait for storage at once. Default 200,000. */
  readonly maxWaiting?: number;
}

/** A bus's options, checked and in the form that dispatching and workers use. */
export interface BusConfig extends KeepOptions {
  readonly repository: CommandRepository;
  readonly handlers: ReadonlyMap<string, Handler>;
  readonly codec: PayloadCodec;
  readonly dispatchHooks: readonly Hook<DispatchContext, Receipt>[];
  readonly executeHooks: readonly ExecuteHook[];
  readonly fallback: readonly FallbackTarget[];
  readonly outbox: OutboxTable | undefined;
  /** True on the test bus, which accepts any `transaction` and stores the command at once. */
  readonly skipsTransactions: boolean;
  /** Undefined when nobody listens, so that no event is built. */
  readonly emit: EventListener | undefined;
  readonly maxPayloadBytes: number;
  readonly maxWaiting: number;
}

const OPTIONS = [
  'repository',
  'handlers',
  'middleware',
  'codecs',
  'fallback',
  'outbox',
  'onEvent',
  'maxPayloadBytes',
  'maxWaiting',
  'keepCompleted',
  'keepFailed',
];

export function toBusConfig(options: BusOptions): BusConfig {
  if (isRepository(options)) throw misuse('Pass the repository as createCommandBus({ repository })');
  checkKnown('createCommandBus', options, OPTIONS);
  const { repository, handlers = [], middleware = [], onEvent } = options;
  if (!isRepository(repository)) throw invalidOption('repository', 'a CommandRepository', repository);
  if (!Array.isArray(middleware) || !middleware.every(isMiddleware)) {
    throw invalidOption('middleware', 'a list of objects with a dispatch or an execute hook', middleware);
  }
  if (options.outbox !== undefined && !isOutbox(options.outbox)) {
    throw invalidOption('outbox', 'what createPostgresRepository returns', options.outbox);
  }
  checkTypes('function', { onEvent });
  const maxPayloadBytes = checkInteger('maxPayloadBytes', options.maxPayloadBytes ?? LIMITS.payloadBytes, 1, 2 ** 28);
  return {
    repository,
    handlers: indexHandlers(handlers),
    codec: createPayloadCodec(options.codecs ?? [], maxPayloadBytes),
    dispatchHooks: middleware.flatMap((entry) => entry.dispatch?.bind(entry) ?? []),
    executeHooks: middleware.flatMap((entry) => entry.execute?.bind(entry) ?? []),
    fallback: toFallbackChain(options.fallback) ?? [],
    outbox: options.outbox?.outbox,
    skipsTransactions: false,
    emit: onEvent && guardListener(onEvent),
    maxPayloadBytes,
    maxWaiting: checkInteger('maxWaiting', options.maxWaiting ?? 200_000, 1),
    ...checkKeepOptions(options),
  };
}

function isMiddleware(entry: Middleware | undefined): boolean {
  const hooks = [entry?.dispatch, entry?.execute].filter((hook) => hook !== undefined);
  return hooks.length > 0 && hooks.every((hook) => typeof hook === 'function');
}

function indexHandlers(handlers: readonly Handler[]): Map<string, Handler> {
  if (!Array.isArray(handlers)) throw invalidOption('handlers', 'a list', handlers);
  const byName = new Map<string, Handler>();
  for (const handler of handlers) {
    if (!handler?.policy || !handler.run) throw invalidOption('Each handler', 'what handle() returns', handler);
    const { name } = handler.policy;
    if (byName.has(name)) throw misuse(`"${name}" has two handlers, and may have one`);
    byName.set(name, handler);
  }
  return byName;
}
