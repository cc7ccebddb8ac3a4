import type { BusConfig } from '../bus/config.js';
import type { BusInternals } from '../bus/internals.js';
import type { CommandPolicy } from '../command/definition.js';
import { KeelqError } from '../errors.js';
import { checkId, checkKnown, checkQueue, invalidOption } from '../limits.js';
import { type QueueRepository, requireQueueRepository } from '../storage/repository.js';

export interface LookupOptions {
  /** For a command that was dispatched to another queue than its definition's. */
  readonly queue?: string;
}

/** The command that a call asks about. One that has the id but another name is not it. */
export interface Target {
  readonly repository: QueueRepository;
  readonly queue: string;
  readonly name: string;
  readonly id: string;
}

/** Checks the arguments that `status`, `result`, `watch` and `cancel` share. */
export function toTarget(
  bus: BusConfig,
  call: { readonly name: string; readonly options: readonly string[] },
  definition: { readonly policy: CommandPolicy },
  id: string,
  options: LookupOptions,
): Target {
  const repository = requireQueueRepository(bus.repository, call.name);
  if (!definition?.policy) {
    throw invalidOption(`The first argument of ${call.name}`, 'what defineCommand returns', definition);
  }
  checkKnown(call.name, options, call.options);
  const { name, queue } = definition.policy;
  return { repository, name, queue: checkQueue(options.queue ?? queue), id: checkId('id', id) };
}

/**
 * Resolves once the command has reached its queue or is known not to be on its way, or `isWanted` gives false.
 * Undefined when the bus has no database in which it could be waiting.
 */
export function arrivalOf(
  { dispatcher }: BusInternals,
  { repository, queue, id }: Target,
  isWanted: () => boolean,
): Promise<void> | undefined {
  const afterRound = async (caughtUp: boolean): Promise<void> => {
    if (caughtUp || !isWanted()) return;
    const found = await repository.inspector.find(queue, id, { content: false }).catch(() => undefined);
    if (!found) await dispatcher.catchUp(queue)?.then(afterRound);
  };
  return dispatcher.catchUp(queue)?.then(afterRound);
}

export function goneError({ name, id }: Target, why: string): KeelqError {
  return new KeelqError('KEELQ_COMMAND_GONE', `"${name}" (id ${id}) ${why}`);
}

export function unknownError(target: Target): KeelqError {
  return goneError(target, `is not in the queue "${target.queue}". It never was, or it has ended and is not kept`);
}
