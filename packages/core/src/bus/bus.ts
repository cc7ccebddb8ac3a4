import type { PayloadCodec } from '../codec/payload.js';
import type { Command } from '../command/definition.js';
import { noHandlerError } from '../command/run.js';
import { isPromise, validate } from '../command/validation.js';
import { Dispatcher, throughHooks } from '../dispatch/dispatcher.js';
import { dispatchMany, type ListEntry } from '../dispatch/many.js';
import { type DispatchOptions, prepare, type Receipt, resolvePolicy } from '../dispatch/outgoing.js';
import { generateId } from '../id.js';
import { checkInteger, invalidOption, LIMITS } from '../limits.js';
import { Requests } from '../results/requests.js';
import { requireQueueRepository } from '../storage/repository.js';
import { type BusConfig, type BusOptions, toBusConfig } from './config.js';
import { runInline } from './inline.js';

export interface RequestOptions extends Omit<DispatchOptions, 'fallback'> {
  /** How long to wait for the result. Default 30,000. */
  readonly timeoutMs?: number;
}

export type DispatchResult =
  | { readonly ok: true; readonly receipt: Receipt; readonly error?: undefined }
  | { readonly ok: false; readonly error: Error; readonly receipt?: undefined };

export interface CommandBus {
  /** Validates and stores a command for a worker. Resolves once storage has it. */
  dispatch(command: Command, options?: DispatchOptions): Promise<Receipt>;
  /** As `dispatch`, but never rejects. For work that must not fail the operation around it. */
  tryDispatch(command: Command, options?: DispatchOptions): Promise<DispatchResult>;
  /** Validates every command, then stores them in order. A failure midway is a `DispatchManyError`. */
  dispatchMany(commands: Iterable<ListEntry>, options?: Omit<DispatchOptions, 'id'>): Promise<Receipt[]>;
  /** Runs the handler here and now, once, with the same validation, middleware and timeout. */
  execute<Result>(command: Command<unknown, Result>): Promise<Result>;
  /** Dispatches, then resolves with the handler's result or rejects with its final error. */
  request<Result>(command: Command<unknown, Result>, options?: RequestOptions): Promise<Result>;
}

export interface BusInternals {
  readonly parts: BusConfig;
  readonly dispatcher: Dispatcher;
}

/** A registered symbol, so that a worker from another copy of this package finds it. */
const INTERNALS = Symbol.for('keelq.bus');

export function createCommandBus(options: BusOptions): CommandBus {
  const parts = toBusConfig(options);
  const dispatcher = new Dispatcher(parts);
  const requests = new Map<string, Requests>();

  function dispatch(command: Command, dispatchOptions?: DispatchOptions): Promise<Receipt> {
    try {
      const outgoing = prepare(parts, command, dispatchOptions);
      return isPromise(outgoing) ? outgoing.then((ready) => dispatcher.send(ready)) : dispatcher.send(outgoing);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async function request(command: Command, { timeoutMs = 30_000, ...rest }: RequestOptions = {}): Promise<unknown> {
    const { results } = requireQueueRepository(parts.repository, 'request');
    checkInteger('timeoutMs', timeoutMs, 1, LIMITS.timerMs);
    const outgoing = await prepare(parts, command, { ...rest, fallback: false });
    const { queue } = outgoing.command;
    const waiting = requests.get(queue) ?? new Requests(results, queue, parts.codec);
    requests.set(queue, waiting);
    return waiting.request(outgoing.command, timeoutMs, () => dispatcher.send(outgoing));
  }

  const bus: CommandBus = {
    dispatch,
    tryDispatch: (command, dispatchOptions) =>
      dispatch(command, dispatchOptions).then(
        (receipt) => ({ ok: true, receipt }),
        (error) => ({ ok: false, error }),
      ),
    dispatchMany: (commands, shared) => dispatchMany(parts, dispatcher, commands, shared),
    execute: (command) => execute(parts, command) as Promise<never>,
    request: request as CommandBus['request'],
  };
  return Object.assign(bus, { [INTERNALS]: { parts, dispatcher } });
}

export function internalsOf(bus: CommandBus): BusInternals {
  const internals = (bus as { [INTERNALS]?: BusInternals } | undefined)?.[INTERNALS];
  if (!internals) throw invalidOption('bus', 'what createCommandBus returns', bus);
  return internals;
}

/** For code that moves a bus's values between processes. */
export function codecOf(bus: CommandBus): PayloadCodec {
  return internalsOf(bus).parts.codec;
}

async function execute(bus: BusConfig, command: Command): Promise<unknown> {
  const { name, queue } = resolvePolicy(bus, command);
  const handler = bus.handlers.get(name);
  if (!handler) throw noHandlerError(name);
  let payload = await validate(handler.policy, command.payload);
  const id = generateId();
  const metadata = {};
  let result: unknown;
  const context = { id, name, queue, payload: command.payload, inline: true, metadata };
  await throughHooks(bus, context, async () => {
    if (!Object.is(context.payload, command.payload)) payload = await validate(handler.policy, context.payload);
    result = await runInline(bus, handler, { id, payload, metadata });
    return { id, duplicate: false, route: 'inline' };
  });
  return result;
}
