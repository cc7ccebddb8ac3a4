import { invalidOption, misuse } from '../limits.js';
import type { Metadata } from '../storage/repository.js';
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
}

export interface Handler {
  readonly policy: CommandPolicy;
  readonly run: (payload: unknown, context: HandlerContext) => unknown;
  /** For a batch handler, the most commands in one call. */
  readonly batchSize?: number;
}

/** Binds a function to a command. Returning finishes the command; throwing fails the attempt. */
export function handle<Input, Output, Result>(
  definition: CommandDefinition<Input, Output, Result>,
  run: (payload: Output, context: HandlerContext) => NoInfer<Result> | PromiseLike<NoInfer<Result>>,
  ...misplaced: never[]
): Handler {
  checkBinding(definition, run);
  if (misplaced.length > 0) throw misuse('handle takes no options. They go to defineCommand or startWorker');
  return { policy: definition.policy, run: run as Handler['run'] };
}

export function checkBinding(definition: { policy?: CommandPolicy } | undefined, run: unknown): void {
  if (!definition?.policy) throw invalidOption("A handler's command", 'what defineCommand returns', definition);
  if (typeof run !== 'function') throw invalidOption(`The handler of "${definition.policy.name}"`, 'a function', run);
}
