import { types } from 'node:util';
import type { BusConfig } from '../bus/config.js';
import { type Command, type CommandPolicy, policyNamed, policyOf, toPolicy } from '../command/definition.js';
import { payloadToStore } from '../command/stored-payload.js';
import { isPromise } from '../command/validation.js';
import { generateId } from '../id.js';
import { checkId, checkKnown, invalidOption, misuse } from '../limits.js';
import { type Fallback, type FallbackTarget, toFallbackChain } from '../storage/repository.js';
import { setRouting } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';

export interface DispatchOptions {
  /** While a command with this id is pending or failed in the queue, another is a duplicate. Default: generated. */
  readonly id?: string;
  /** Keeps refusing `id` for this long from now, even after the command has finished. */
  readonly dedupeMs?: number;
  readonly delayMs?: number;
  /** A date or milliseconds since the epoch, compared with the server's clock. */
  readonly runAt?: Date | number;
  /** Higher runs first. Default 0. */
  readonly priority?: number;
  /** Commands with the same key run one at a time, in dispatch order. */
  readonly orderingKey?: string;
  /** Overrides the definition's and the bus's. */
  readonly fallback?: Fallback;
}

/** Where a dispatch went: to the queue, to a fallback repository, or straight to its handler. */
export type Route = 'queue' | 'database' | 'inline';

export interface Receipt {
  readonly id: string;
  /** True when the id was already taken, and nothing was stored. */
  readonly duplicate: boolean;
  readonly route: Route;
  /** Set when the command ran inline although the queue may hold a copy. A worker may get that copy first. */
  readonly uncertain?: true;
}

/** A validated command, ready to store. */
export interface Outgoing {
  readonly command: NewCommand;
  readonly policy: CommandPolicy;
  /** The payload as the caller gave it. */
  readonly input: unknown;
  readonly fallback: readonly FallbackTarget[];
}

const OPTIONS = ['id', 'dedupeMs', 'delayMs', 'runAt', 'priority', 'orderingKey', 'fallback'];

/** A command that was copied or written by hand is held to its handler's definition, or else to any of its name. */
export function resolvePolicy(bus: BusConfig, command: Command): CommandPolicy {
  const own = policyOf(command);
  if (own) return own;
  if (typeof command !== 'object' || command === null) {
    throw invalidOption('A command', 'what calling a definition returns, such as SendEmail({ to })', command);
  }
  if (Array.isArray(command)) throw misuse('This call takes one command. Use dispatchMany for a list');
  const handled = bus.handlers.get(command.name)?.policy;
  const known = handled ?? policyNamed(command.name);
  const policy = toPolicy(command.name, { queue: command.queue ?? handled?.queue });
  return known ? { ...known, queue: policy.queue } : policy;
}

/** Checks the options, validates and encodes. Returns a promise only when the schema is asynchronous. */
export function prepare(bus: BusConfig, given: Command, options?: DispatchOptions): Outgoing | Promise<Outgoing> {
  const policy = resolvePolicy(bus, given);
  const input = given.payload;
  const payload = payloadToStore(policy, input, bus.codec);
  if (isPromise(payload)) return payload.then((text) => assemble(bus, policy, input, text, options));
  return assemble(bus, policy, input, payload, options);
}

function assemble(
  bus: BusConfig,
  policy: CommandPolicy,
  input: unknown,
  payload: string,
  options: DispatchOptions | undefined,
): Outgoing {
  const idGiven = options?.id !== undefined;
  const command: NewCommand = {
    id: idGiven ? checkId('id', options.id) : generateId(),
    idGiven,
    name: policy.name,
    queue: policy.queue,
    payload,
  };
  if (options !== undefined) applyOptions(command, options);
  return { command, policy, input, fallback: toFallbackChain(options?.fallback) ?? policy.fallback ?? bus.fallback };
}

function applyOptions(command: NewCommand, options: DispatchOptions): void {
  checkKnown('dispatch', options, OPTIONS);
  const { runAt, delayMs, dedupeMs } = options;
  if (runAt !== undefined && delayMs !== undefined) {
    throw misuse('Give delayMs or runAt, not both');
  }
  if (dedupeMs !== undefined && !command.idGiven) {
    throw misuse('dedupeMs needs an id, which is what it refuses');
  }
  if (types.isDate(runAt) ? Number.isNaN(runAt.getTime()) : typeof (runAt ?? 0) !== 'number') {
    throw invalidOption('runAt', 'a valid date or milliseconds since the epoch', runAt);
  }
  setRouting(command, types.isDate(runAt) ? { ...options, runAt: runAt.getTime() } : (options as { runAt?: number }));
}
