import type { CommandBus } from '../bus/bus.js';
import type { BusConfig } from '../bus/config.js';
import { internalsOf } from '../bus/internals.js';
import type { HandlerContext, RunFacts } from '../command/handler.js';
import { noHandlerError, Run, validateAndCall } from '../command/run.js';
import { hasCode, PermanentError } from '../errors.js';
import { checkKnown, checkTypes } from '../limits.js';
import { type ForwardStep, forwardedSteps, tell } from '../steps/forward.js';
import type { RunningSteps } from '../steps/start-steps.js';
import type { Steps } from '../steps/steps.js';

export interface InvokeOptions {
  /** Lets a handler in another process use steps. The worker's process answers with `answerStep`. */
  readonly forwardStep?: ForwardStep;
}

/** The worker's own context or, in another process, a copy of it without `step`. */
export type InvokeContext = Omit<HandlerContext, 'step'> & Partial<Pick<Run, 'step' | 'untilInterrupted'>>;

/** What a worker does with a command unless it is given `invoke`: validation, execute middleware, the handler. */
export async function invokeHandler(
  bus: CommandBus,
  payload: unknown,
  context: InvokeContext,
  options: InvokeOptions = {},
): Promise<unknown> {
  checkKnown('invokeHandler', options, ['forwardStep']);
  checkTypes('function', { forwardStep: options.forwardStep });
  const config = internalsOf(bus).config;
  const handler = config.handlers.get(context.name);
  if (!handler) throw noHandlerError(context.name);
  const run = new InvokedRun(config, context, options.forwardStep);
  run.payload = payload;
  const { signal } = context;
  const abort = (): void => run.abort(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  // The caller must get an outcome when a step ends the run, even with no hook to unwind.
  const hooks = config.executeHooks.length > 0 ? config.executeHooks : [passThrough];
  try {
    return await validateAndCall(handler, hooks, run);
  } catch (error) {
    run.announceFailure(error);
    throw error;
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

function passThrough(_: unknown, next: () => Promise<unknown>): Promise<unknown> {
  return next();
}

class InvokedRun extends Run {
  readonly #bus: BusConfig;
  readonly #context: InvokeContext;
  readonly #forward: ForwardStep | undefined;
  #steps: RunningSteps | undefined;

  constructor(bus: BusConfig, context: InvokeContext, forward: ForwardStep | undefined) {
    super(context.id, context.name, context.queue);
    const { attempt, maxAttempts, inline, metadata, createdAt, tenant, tickAt } = context;
    Object.assign(this, { attempt, maxAttempts, inline, metadata, createdAt, tenant, tickAt } satisfies RunFacts);
    this.#bus = bus;
    this.#context = context;
    this.#forward = forward;
  }

  override get step(): Steps {
    if (this.#forward) this.#steps ??= forwardedSteps(this, this.#bus, this.#forward);
    const step = this.#steps?.step ?? this.#context.step;
    if (step) return step;
    throw new PermanentError(`"${this.name}" uses steps, so invokeHandler needs the option forwardStep`);
  }

  /** With the worker's own context, it is the worker that interrupts. */
  override untilInterrupted(call: () => unknown): Promise<unknown> {
    return (this.#forward ? undefined : this.#context.untilInterrupted?.(call)) ?? super.untilInterrupted(call);
  }

  protected override reportProgress(value: unknown): void {
    this.#context.progress(value);
  }

  protected override reportLog(values: unknown[]): void {
    this.#context.log(...values);
  }

  /** The worker gets only a copy of the error, so it cannot tell by itself which step that came from. */
  announceFailure(error: unknown): void {
    if (!this.#steps || !this.#forward || hasCode(error, 'KEELQ_SUSPENDED')) return;
    tell(this.#forward, { type: 'failing', final: this.#steps.isFinal(error), erase: this.#steps.keysToErase(error) });
  }
}
