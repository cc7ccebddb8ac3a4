import type { CommandBus } from '../bus/bus.js';
import { internalsOf } from '../bus/internals.js';
import type { HandlerContext } from '../command/handler.js';
import { noHandlerError, validateAndCall } from '../command/run.js';

/** What a worker does with a command unless it is given `invoke`: validation, execute middleware, the handler. */
export async function invokeHandler(bus: CommandBus, payload: unknown, context: HandlerContext): Promise<unknown> {
  const { handlers, executeHooks } = internalsOf(bus).config;
  const { id, name, queue, attempt, maxAttempts, inline, metadata, signal, progress } = context;
  const handler = handlers.get(name);
  if (!handler) throw noHandlerError(name);
  const run = { id, name, queue, attempt, maxAttempts, inline, metadata, signal, progress, payload };
  return validateAndCall(handler, executeHooks, run);
}
