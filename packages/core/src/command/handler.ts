import { checkKnown, checkTypes, invalidOption, misuse } from '../limits.js';
import type { Steps } from '../steps/steps.js';
import type { Metadata } from '../storage/five-methods.js';
import type { CommandDefinition, CommandPolicy } from './definition.js';

export interface HandlerContext {
  /** The same on every run of this command: use it as an idempotency key. */
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  /** Counted from 1. */
  readonly attempt: number;
  readonly maxAttempts: number;
  /** True when the command runs in its producer, through `execute` or the inline fallback. */
  readonly inline: boolean;
  /** What dispatch middleware attached. */
  readonly metadata: Metadata;
  /** Aborted on a timeout, a cancel, a lost lease or a stop. The reason's `code` says which. */
  readonly signal: AbortSignal;
  /** Reports how far the work has come, for the inspector to show. Any value up to 64 KiB. */
  readonly progress: (value: unknown) => void;
  /** Keeps a line with the command, formatted as by `console.log`. The last 100 are kept, of 1,000 characters each. */
  readonly log: (...values: unknown[]) => void;
  /** When storage took the command, in milliseconds since the epoch. */
  readonly createdAt: number;
  readonly tenant: string | undefined;
  /** For a command that a schedule dispatched, the time of its tick in milliseconds since the epoch. */
  readonly tickAt: number | undefined;
  /** Durable steps, whose values outlast a retry, a crash or a deploy. */
  readonly step: Steps;
}

/** What a context that stands for another has to copy from it. A new field of a context is part of it by itself. */
export type RunFacts = Omit<HandlerContext, 'id' | 'name' | 'queue' | 'signal' | 'progress' | 'log' | 'step'>;

export interface HandlerOptions<Payload = unknown> {
  /**
   * Runs at least once after the command has failed for good, also by a timeout or by crashing its workers. It has
   * 30 seconds. What it throws is stored with the command.
   */
  readonly onFailed?: (payload: Payload, error: unknown, context: HandlerContext) => unknown;
}

export interface Handler extends HandlerOptions {
  readonly policy: CommandPolicy;
  readonly run: (payload: unknown, context: HandlerContext) => unknown;
  /** For a batch handler, the most commands in one call. */
  readonly batchSize?: number;
}

/** Binds a function to a command. Returning finishes the command; throwing fails the attempt. */
export function handle<Input, Output, Result>(
  definition: CommandDefinition<Input, Output, Result>,
  run: (payload: Output, context: HandlerContext) => NoInfer<Result> | PromiseLike<NoInfer<Result>>,
  options: HandlerOptions<Output> = {},
): Handler {
  checkBinding(definition, run);
  return { policy: definition.policy, run: run as Handler['run'], ...checkHandlerOptions(options) };
}

export function checkHandlerOptions(options: HandlerOptions<never>): HandlerOptions {
  const misplaced = Object.keys(options ?? {}).find((key) => key !== 'onFailed');
  if (misplaced)
    throw misuse(
      `A handler has no option "${misplaced}", only onFailed. The others go to defineCommand or startWorker`,
    );
  checkKnown('A handler', options, ['onFailed']);
  checkTypes('function', { onFailed: options.onFailed });
  return options as HandlerOptions;
}

export function checkBinding(definition: { policy?: CommandPolicy } | undefined, run: unknown): void {
  if (!definition?.policy) throw invalidOption("A handler's command", 'what defineCommand returns', definition);
  if (typeof run !== 'function') throw invalidOption(`The handler of "${definition.policy.name}"`, 'a function', run);
}
