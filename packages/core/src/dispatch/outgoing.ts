import type { BusConfig } from '../bus/config.js';
import { encodePayload } from '../codec/payload.js';
import { type Command, type CommandPolicy, policyOf, toPolicy } from '../command/definition.js';
import { isPromise, validate } from '../command/validation.js';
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
  /** The payload as the caller gave it, which is also what is stored. */
  readonly input: unknown;
  readonly fallback: readonly FallbackTarget[];
}

const OPTIONS = ['id', 'dedupeMs', 'delayMs', 'runAt', 'priority', 'orderingKey', 'fallback'];

/** A command written by hand is held to the definition of its handler, if the bus has one. */
export function resolvePolicy(bus: BusConfig, command: Command): CommandPolicy {
  const own = policyOf(command);
  if (own) return own;
  if (typeof command !== 'object' || command === null) {
    throw invalidOption('A command', 'what calling a definition returns, such as SendEmail({ to })', command);
  }
  if (Array.isArray(command)) throw misuse('This call takes one command. Use dispatchMany for a list');
  const known = bus.handlers.get(command.name)?.policy;
  const policy = toPolicy(command.name, { queue: command.queue ?? known?.queue });
  return known ? { ...known, queue: policy.queue } : policy;
}

/** Checks the options, validates and encodes. Returns a promise only when the schema is asynchronous. */
export function prepare(bus: BusConfig, given: Command, options?: DispatchOptions): Outgoing | Promise<Outgoing> {
  const policy = resolvePolicy(bus, given);
  const checked = validate(policy, given.payload);
  if (isPromise(checked)) return checked.then(() => encode(bus, policy, given.payload, options));
  return encode(bus, policy, given.payload, options);
}

function encode(bus: BusConfig, policy: CommandPolicy, input: unknown, options: DispatchOptions | undefined): Outgoing {
  const idGiven = options?.id !== undefined;
  const command: NewCommand = {
    id: idGiven ? checkId('id', options.id) : generateId(),
    idGiven,
    name: policy.name,
    queue: policy.queue,
    payload: encodePayload(input, policy.name, bus.maxPayloadBytes),
  };
  if (options !== undefined) applyOptions(command, options);
  return { command, input, fallback: toFallbackChain(options?.fallback) ?? policy.fallback ?? bus.fallback };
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
  if (runAt instanceof Date ? Number.isNaN(runAt.getTime()) : typeof (runAt ?? 0) !== 'number') {
    throw invalidOption('runAt', 'a valid date or milliseconds since the epoch', runAt);
  }
  setRouting(command, runAt instanceof Date ? { ...options, runAt: runAt.getTime() } : (options as { runAt?: number }));
}
