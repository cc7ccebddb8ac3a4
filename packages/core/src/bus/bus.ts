import type { Command, CommandDefinition } from '../command/definition.js';
import { noHandlerError } from '../command/run.js';
import { isPromise, validate } from '../command/validation.js';
import { Dispatcher, throughHooks } from '../dispatch/dispatcher.js';
import { dispatchMany, type ListEntry } from '../dispatch/many.js';
import type { DispatchOptions, Receipt } from '../dispatch/options.js';
import { prepare, resolvePolicy } from '../dispatch/outgoing.js';
import { generateId } from '../id.js';
import { type EventOptions, type EventStream, MergedEvents } from '../results/events.js';
import { type RequestOptions, type ResultOptions, request, result } from '../results/result.js';
import { type CommandStatus, cancel, status } from '../results/status.js';
import type { LookupOptions } from '../results/target.js';
import { type WatchOptions, watch } from '../results/watch.js';
import { BusSchedules, type Schedules } from '../schedules/schedules.js';
import { notify } from '../steps/notify.js';
import { type BusConfig, type BusOptions, toBusConfig } from './config.js';
import { runInline } from './inline.js';
import { type BusInternals, INTERNALS } from './internals.js';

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
  /** Where a command stands. Undefined if there never was one with that id, or it has ended and is not kept. */
  status<Input, Output, Result>(
    definition: CommandDefinition<Input, Output, Result>,
    id: string,
    options?: LookupOptions,
  ): Promise<CommandStatus<Result> | undefined>;
  /** As `request`, for a command dispatched earlier, before or after it has ended. It needs `keepCompleted`. */
  result<Input, Output, Result>(
    definition: CommandDefinition<Input, Output, Result>,
    id: string,
    options?: ResultOptions,
  ): Promise<Result>;
  /** Gives the status now and after each change. The last one has succeeded, failed or been cancelled. */
  watch<Input, Output, Result>(
    definition: CommandDefinition<Input, Output, Result>,
    id: string,
    options?: WatchOptions,
  ): AsyncGenerator<CommandStatus<Result>, void>;
  /** Ends a pending command, and aborts its handler if it is running. False if there was none to cancel. */
  cancel<Input, Output, Result>(
    definition: CommandDefinition<Input, Output, Result>,
    id: string,
    options?: LookupOptions,
  ): Promise<boolean>;
  /** Leaves a value for `step.waitFor`, now or later. False, with nothing stored, if no such command is pending. */
  notify<Input, Output, Result>(
    definition: CommandDefinition<Input, Output, Result>,
    id: string,
    topic: string,
    value?: unknown,
    options?: LookupOptions,
  ): Promise<boolean>;
  /** Follows the outcomes of every worker, in order within each queue. */
  events(options?: EventOptions): EventStream;
  readonly schedules: Schedules;
}

export function createCommandBus(options: BusOptions): CommandBus {
  return assembleBus(toBusConfig(options));
}

export function assembleBus(config: BusConfig): CommandBus {
  const dispatcher = new Dispatcher(config);
  const internals: BusInternals = { config, dispatcher };

  function dispatch(command: Command, dispatchOptions?: DispatchOptions): Promise<Receipt> {
    try {
      const outgoing = prepare(config, command, dispatchOptions);
      return isPromise(outgoing) ? outgoing.then((ready) => dispatcher.send(ready)) : dispatcher.send(outgoing);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  const bus: CommandBus = {
    dispatch,
    tryDispatch: (command, dispatchOptions) =>
      dispatch(command, dispatchOptions).then(
        (receipt) => ({ ok: true, receipt }),
        (error) => ({ ok: false, error }),
      ),
    dispatchMany: (commands, shared) => dispatchMany(config, dispatcher, commands, shared),
    execute: (command) => execute(config, command) as Promise<never>,
    request: (command, requestOptions) => request(internals, command, requestOptions) as Promise<never>,
    status: (definition, id, lookup) => status(internals, definition, id, lookup) as Promise<never>,
    result: (definition, id, wait) => result(internals, definition, id, wait) as Promise<never>,
    watch: (definition, id, wait) => watch(internals, definition, id, wait) as AsyncGenerator<never, void>,
    cancel: (definition, id, lookup) => cancel(internals, definition, id, lookup),
    notify: (definition, id, topic, value, lookup) => notify(internals, definition, id, { topic, value }, lookup),
    events: (eventOptions) => new MergedEvents(internals, eventOptions),
    schedules: new BusSchedules(internals),
  };
  return Object.assign(bus, { [INTERNALS]: internals });
}

async function execute(bus: BusConfig, command: Command): Promise<unknown> {
  const { name, queue } = resolvePolicy(bus, command);
  const handler = bus.handlers.get(name);
  if (!handler) throw noHandlerError(name);
  let payload = await validate(handler.policy, command.payload);
  const id = generateId();
  const metadata = {};
  let returned: unknown;
  const context = { id, name, queue, payload: command.payload, inline: true, metadata };
  await throughHooks(bus, context, async () => {
    if (!Object.is(context.payload, command.payload)) payload = await validate(handler.policy, context.payload);
    returned = await runInline(bus, handler, { id, payload, metadata });
    return { id, duplicate: false, route: 'inline' };
  });
  return returned;
}
