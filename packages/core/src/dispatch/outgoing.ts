import { types } from 'node:util';
import type { BusConfig } from '../bus/config.js';
import { type Command, type CommandPolicy, policyNamed, policyOf, toPolicy } from '../command/definition.js';
import { payloadToStore } from '../command/stored-payload.js';
import { isPromise } from '../command/validation.js';
import { generateId } from '../id.js';
import { checkId, checkKnown, checkQueue, invalidOption, misuse } from '../limits.js';
import { type FallbackTarget, toFallbackChain } from '../storage/five-methods.js';
import type { Transaction } from '../storage/outbox.js';
import { resolveKeep } from '../storage/retention.js';
import { setRouting } from '../storage/stored-command.js';
import type { NewCommand } from '../storage/writer.js';
import type { DispatchOptions } from './options.js';

/** A validated command, ready to store. */
export interface Outgoing {
  readonly command: NewCommand;
  readonly policy: CommandPolicy;
  /** The payload as the caller gave it. */
  readonly input: unknown;
  readonly fallback: readonly FallbackTarget[];
  readonly transaction?: Transaction;
}

const OPTIONS = [
  'id',
  'dedupeMs',
  'delayMs',
  'runAt',
  'priority',
  'orderingKey',
  'tenant',
  'debounce',
  'queue',
  'maxAttempts',
  'fallback',
  'transaction',
];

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
  // This comes before the schema, which may still be at work when the connection has moved on to another transaction.
  const transaction = options?.transaction === undefined ? undefined : join(bus, options.transaction);
  const payload = payloadToStore(policy, input, bus.codec);
  if (isPromise(payload)) return payload.then((text) => assemble(bus, policy, input, text, options, transaction));
  return assemble(bus, policy, input, payload, options, transaction);
}

function assemble(
  bus: BusConfig,
  policy: CommandPolicy,
  input: unknown,
  payload: string,
  options: DispatchOptions | undefined,
  transaction: Transaction | undefined,
): Outgoing {
  const idGiven = options?.id !== undefined;
  const command: NewCommand = {
    id: idGiven ? checkId('id', options.id) : generateId(),
    idGiven,
    name: policy.name,
    queue: options?.queue === undefined ? policy.queue : checkQueue(options.queue),
    keep: resolveKeep(policy, bus),
    payload,
  };
  if (options !== undefined) applyOptions(command, options);
  const fallback = toFallbackChain(options?.fallback) ?? policy.fallback ?? bus.fallback;
  return { command, policy, input, fallback, transaction };
}

function join({ outbox, skipsTransactions }: BusConfig, transaction: Transaction): Transaction {
  // The stand-in keeps a request or a child in a transaction refused, as it is with an outbox.
  if (skipsTransactions) return {};
  if (!outbox) throw misuse('transaction needs a bus with an outbox: createCommandBus({ repository, outbox })');
  return outbox.join(transaction);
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
  if (options.debounce !== undefined && (command.idGiven || (runAt ?? delayMs) !== undefined)) {
    throw misuse('debounce decides which command runs and when, so it does not go with id, delayMs or runAt');
  }
  if (types.isDate(runAt) ? Number.isNaN(runAt.getTime()) : typeof (runAt ?? 0) !== 'number') {
    throw invalidOption('runAt', 'a valid date or milliseconds since the epoch', runAt);
  }
  setRouting(command, types.isDate(runAt) ? { ...options, runAt: runAt.getTime() } : (options as { runAt?: number }));
}
