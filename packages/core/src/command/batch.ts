import { RetryLaterError } from '../errors.js';
import { checkInteger, checkKnown, LIMITS } from '../limits.js';
import { runInCleanContext } from './clean-context.js';
import type { CommandDefinition } from './definition.js';
import {
  checkBinding,
  checkHandlerOptions,
  type Handler,
  type HandlerContext,
  type HandlerOptions,
} from './handler.js';
import type { Run } from './run.js';

export interface BatchOptions {
  /** The most commands in one call. Each takes one of the worker's slots. */
  readonly maxSize: number;
  /** How long the first command waits for others. Default 50. */
  readonly maxWaitMs?: number;
}

export interface BatchItem<Payload, Result = unknown> {
  readonly payload: Payload;
  readonly context: HandlerContext;
  /** Fails this command's attempt, as throwing from a single handler would. The others are not affected. */
  fail(error: unknown): void;
  /** Gives this command a result, for `bus.request`. It stands even if the call throws later. */
  succeed(result: Result): void;
}

interface Waiting {
  readonly payload: unknown;
  /** Under `invokeHandler` it is a plain object, with only its signal to go by. */
  readonly context: HandlerContext | Run;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

type BatchFunction = (items: BatchItem<never, unknown>[]) => unknown;

/**
 * Binds a function that takes several commands at once. Returning finishes every command that was not failed;
 * throwing fails every command that was not decided. Middleware, attempts and timeouts apply to each command.
 * If a signal that the call has looked at is aborted, the commands that were not decided run again.
 * The call belongs to no one command, so it sees no `AsyncLocalStorage` store: read each item's `context.metadata`.
 */
export function handleBatch<Input, Output, Result>(
  definition: CommandDefinition<Input, Output, Result>,
  options: BatchOptions,
  run: (items: BatchItem<Output, Result>[]) => unknown,
  handlerOptions: HandlerOptions<Output> = {},
): Handler {
  checkBinding(definition, run);
  checkKnown('handleBatch', options, ['maxSize', 'maxWaitMs']);
  const batchSize = checkInteger('maxSize', options.maxSize, 1, 10_000);
  const maxWaitMs = checkInteger('maxWaitMs', options.maxWaitMs ?? 50, 0, LIMITS.timerMs);
  const gathered = new Set<Waiting>();
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    const batch = [...gathered];
    gathered.clear();
    clearTimeout(timer);
    void runInCleanContext(() => runBatch(batch, run));
  }

  function gather(waiting: Waiting): void {
    gathered.add(waiting);
    if (gathered.size === 1) timer = setTimeout(flush, maxWaitMs).unref();
    // A command that is cancelled or handed back while it waits must not run here.
    whenAborted(waiting, () => {
      if (gathered.delete(waiting)) waiting.reject(abortReasonOf(waiting));
      if (gathered.size === 0) clearTimeout(timer);
    });
    if (gathered.size === batchSize) flush();
  }

  return {
    ...checkHandlerOptions(handlerOptions),
    policy: definition.policy,
    batchSize,
    run: (payload, context) =>
      new Promise((resolve, reject) => {
        const waiting = { payload, context, resolve, reject };
        if (context.inline) void runBatch([waiting], run);
        else gather(waiting);
      }),
  };
}

function abortReasonOf({ context }: Waiting): unknown {
  return 'onAbort' in context ? context.abortReason : context.signal.reason;
}

function whenAborted(waiting: Waiting, listener: () => void): void {
  const { context } = waiting;
  if (abortReasonOf(waiting)) listener();
  else if ('onAbort' in context) context.onAbort = listener;
  else context.signal.addEventListener('abort', listener);
}

function mayHaveEndedCall(waiting: Waiting): boolean {
  const { context } = waiting;
  return abortReasonOf(waiting) !== undefined && (!('onAbort' in context) || context.signalWasRead);
}

function succeed({ context, resolve }: Waiting, result: unknown): void {
  if ('onAbort' in context) context.complete = true;
  resolve(result);
}

/** Verdicts wait for the call's end, so that a command keeps its slot and its ordering key while the call runs. */
async function runBatch(batch: readonly Waiting[], run: BatchFunction): Promise<void> {
  const verdicts = new Map<Waiting, () => void>();
  const items = batch.map(
    (waiting): BatchItem<never> => ({
      payload: waiting.payload as never,
      context: waiting.context,
      fail: (error) => void verdicts.set(waiting, () => waiting.reject(error)),
      succeed: (result) => void verdicts.set(waiting, () => succeed(waiting, result)),
    }),
  );
  let otherwise = (waiting: Waiting): void => waiting.resolve(undefined);
  try {
    await run(items);
  } catch (error) {
    otherwise = (waiting) => waiting.reject(error);
  }
  // One command's signal can end the whole call, and then nothing is known of those that it did not decide.
  if (batch.some(mayHaveEndedCall))
    otherwise = (waiting) => waiting.reject(abortReasonOf(waiting) ?? new RetryLaterError(0));
  for (const waiting of batch) (verdicts.get(waiting) ?? otherwise)(waiting);
}
