import type { Handler } from '../command/handler.js';
import { ABANDON_AFTER_MS, callHandler, Run, timeoutError } from '../command/run.js';
import type { Metadata } from '../storage/five-methods.js';
import type { BusConfig } from './config.js';

interface InlineCommand {
  readonly id: string;
  /** The schema's output. */
  readonly payload: unknown;
  readonly metadata: Metadata | undefined;
}

/** One attempt in the caller's process, under the definition's timeout. */
export async function runInline(bus: BusConfig, handler: Handler, command: InlineCommand): Promise<unknown> {
  const { name, queue, timeoutMs } = handler.policy;
  const run = new Run(command.id, name, queue);
  run.inline = true;
  run.createdAt = Date.now();
  if (command.metadata) run.metadata = command.metadata;
  const startedAt = performance.now();
  const facts = { id: run.id, name, queue, attempt: 1, inline: true };
  let timer: NodeJS.Timeout | undefined;
  try {
    const result = await new Promise((resolve, reject) => {
      timer = setTimeout(() => {
        run.abort(timeoutError(name, timeoutMs));
        timer = setTimeout(reject, ABANDON_AFTER_MS);
      }, timeoutMs);
      Promise.resolve(callHandler(handler, bus.executeHooks, run, command.payload)).then(resolve, reject);
    });
    if (run.abortReason) throw run.abortReason;
    bus.emit?.({ type: 'succeeded', ...facts, durationMs: performance.now() - startedAt });
    return result;
  } catch (thrown) {
    const error = run.abortReason ?? thrown;
    bus.emit?.({ type: 'failed', ...facts, durationMs: performance.now() - startedAt, error });
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
