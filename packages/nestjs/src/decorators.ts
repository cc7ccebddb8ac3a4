// A decorator only leaves a mark on its class. The marks become handlers when an application is built, since a class
// may be a provider of several applications, or of none.
import {
  type BatchItem,
  type BatchOptions,
  type CommandDefinition,
  type Handler,
  type HandlerContext,
  type HandlerOptions,
  handle,
  handleBatch,
} from '@keelq/core';
import { invalidOption, misuse } from '@keelq/core/storage';

/** Calls `use` with the provider's instance. `request` is what a request-scoped provider gets as `REQUEST`. */
export type WithProvider = (request: unknown, use: (provider: object) => unknown) => unknown;

/** Says that one method handles one command. */
export interface Mark {
  readonly command: string;
  readonly method: string | symbol;
  toHandler(withProvider: WithProvider): Handler;
}

/** Accepts only a method of the given type, so that the compiler checks its payload and its result. */
type Decorates<Expected> = <Method extends Expected>(
  prototype: object,
  method: string | symbol,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

export interface HandlesOptions<Payload> {
  /** As for `handle`, and called with the provider as `this`. Declare its type: `onFailed(this: Mailer, payload)`. */
  readonly onFailed?: (this: never, payload: Payload, error: unknown, context: HandlerContext) => unknown;
}

const MARKS = Symbol.for('keelq.nestjs.marks');

/** Makes a provider's method the handler of a command, as `handle` does for a function. */
export function Handles<Input, Output, Result>(
  definition: CommandDefinition<Input, Output, Result>,
  options: HandlesOptions<Output> = {},
): Decorates<(payload: Output, context: HandlerContext) => Result | PromiseLike<Result>> {
  return marker('@Handles', definition, (method, withProvider) =>
    handle(
      definition,
      (payload, context) => withProvider(context, (provider) => call(provider, method, payload, context)) as Result,
      bind(options, withProvider),
    ),
  );
}

/** Makes a provider's method take several commands at once, as `handleBatch` does for a function. */
export function HandlesBatch<Input, Output, Result>(
  definition: CommandDefinition<Input, Output, Result>,
  batch: BatchOptions,
  options: HandlesOptions<Output> = {},
): Decorates<(items: BatchItem<Output, Result>[]) => unknown> {
  return marker('@HandlesBatch', definition, (method, withProvider) =>
    handleBatch(
      definition,
      batch,
      (items) => withProvider(items, (provider) => call(provider, method, items)),
      bind(options, withProvider),
    ),
  );
}

/** Whatever is wrong with the options is passed on, for core to refuse. */
function bind<Payload>(options: HandlesOptions<Payload>, withProvider: WithProvider): HandlerOptions<Payload> {
  const onFailed = options?.onFailed;
  if (typeof onFailed !== 'function') return options as HandlerOptions<Payload>;
  return {
    ...options,
    onFailed: (payload, error, context) =>
      withProvider(context, (provider) => onFailed.call(provider as never, payload, error, context)),
  };
}

/** The marks that an instance or a prototype has from its class and the classes above it. */
export function marksOf(holder: unknown): readonly Mark[] {
  // `in` comes first because some providers are proxies that answer to any property.
  const marks = Object(holder) === holder && MARKS in (holder as object) && Reflect.get(holder as object, MARKS);
  return Array.isArray(marks) ? marks : [];
}

function marker(
  decorator: string,
  definition: { readonly name: string; readonly policy: unknown },
  toHandler: (method: string | symbol, withProvider: WithProvider) => Handler,
): Decorates<unknown> {
  if (!definition?.policy) throw invalidOption(`The command of ${decorator}`, 'what defineCommand returns', definition);
  const command = definition.name;
  return (prototype, method, descriptor) => {
    if (typeof prototype !== 'object' || typeof descriptor?.value !== 'function') {
      throw misuse(`${decorator} for "${command}" must be on an instance method, with experimentalDecorators on`);
    }
    // A subclass may take a command over from its parent. Two methods of one class stay, and are refused at start-up.
    const inherited = marksOf(Object.getPrototypeOf(prototype));
    const others = marksOf(prototype).filter((mark) => mark.command !== command || !inherited.includes(mark));
    const mark: Mark = { command, method, toHandler: (withProvider) => toHandler(method, withProvider) };
    Object.defineProperty(prototype, MARKS, { value: [...others, mark], configurable: true });
  };
}

/** The method is looked up at each call, so that other decorators and a test's spies are honoured. */
function call(provider: object, method: string | symbol, ...parameters: unknown[]): unknown {
  return Reflect.apply(Reflect.get(provider, method), provider, parameters);
}
