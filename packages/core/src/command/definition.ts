import type { StandardSchemaV1 } from '@standard-schema/spec';
import {
  checkInteger,
  checkKnown,
  checkName,
  checkQueue,
  DEFAULT_QUEUE,
  invalidOption,
  LIMITS,
  misuse,
} from '../limits.js';
import { type Fallback, type FallbackTarget, toFallbackChain } from '../storage/five-methods.js';
import { checkKeepOptions, type KeepOptions } from '../storage/retention.js';
import { type Backoff, type BackoffFunction, toBackoffFunction } from './backoff.js';

declare const OUTPUT: unique symbol;
declare const RESULT: unique symbol;

/** A request to do something, as a definition returns it. */
export interface Command<Payload = unknown, Result = unknown> {
  readonly name: string;
  readonly payload: Payload;
  /** Absent for the default queue. */
  readonly queue?: string;
  readonly [RESULT]?: Result;
}

export interface CommandOptions extends KeepOptions {
  /** Default `'default'`. */
  readonly queue?: string;
  /** Includes the first run. Default 3. */
  readonly maxAttempts?: number;
  /** Default: exponential from 1 s, with jitter. */
  readonly backoff?: Backoff;
  /** How long one attempt may take. Default 15 minutes. */
  readonly timeoutMs?: number;
  /** Overrides the bus's fallback for this command. */
  readonly fallback?: Fallback;
}

/** A definition's settings, with the defaults filled in. */
export interface CommandPolicy extends KeepOptions {
  readonly name: string;
  readonly queue: string;
  readonly schema: StandardSchemaV1 | undefined;
  readonly maxAttempts: number;
  readonly backoff: BackoffFunction;
  readonly timeoutMs: number;
  readonly fallback: readonly FallbackTarget[] | undefined;
}

/** Call it to make a command. Producers pass an `Input`; handlers get the schema's `Output` and return a `Result`. */
export interface CommandDefinition<Input = unknown, Output = Input, Result = unknown> {
  (...payload: undefined extends Input ? [payload?: Input] : [payload: Input]): Command<Input, Result>;
  readonly name: string;
  readonly policy: CommandPolicy;
  readonly [OUTPUT]?: Output;
  /** The same definition, with the type that its handler must return and `bus.request` resolves with. */
  returning<Returned>(): CommandDefinition<Input, Output, Returned>;
}

const POLICY = Symbol.for('keelq.policy');
const OPTIONS = ['schema', 'queue', 'maxAttempts', 'backoff', 'timeoutMs', 'fallback', 'keepCompleted', 'keepFailed'];

/** Defines a command whose payload is checked by a Standard Schema, at dispatch and again before it runs. */
export function defineCommand<Schema extends StandardSchemaV1>(
  name: string,
  options: CommandOptions & { readonly schema: Schema },
): CommandDefinition<StandardSchemaV1.InferInput<Schema>, StandardSchemaV1.InferOutput<Schema>>;
/** Defines a command whose payload is checked by the compiler alone. */
export function defineCommand<Payload = unknown>(name: string, options?: CommandOptions): CommandDefinition<Payload>;
export function defineCommand(name: string, options: CommandOptions & { schema?: StandardSchemaV1 } = {}): unknown {
  const policy = toPolicy(name, options);
  const { queue } = policy;
  definedPolicies().set(policy.name, policy);
  const hidden = { value: policy };
  const definition = (payload: unknown, misplaced?: unknown): Command => {
    // Only an object is refused, so that `list.map(SendEmail)` works.
    if (typeof misplaced === 'object')
      throw misuse(`"${name}" takes only a payload. Options go to dispatch(command, options)`);
    return Object.defineProperty(
      queue === DEFAULT_QUEUE ? { name, payload } : { name, payload, queue },
      POLICY,
      hidden,
    );
  };
  Object.defineProperty(definition, 'name', { value: name });
  return Object.assign(definition, { policy, returning: () => definition });
}

const DEFINED = Symbol.for('keelq.definitions');

/** The latest definition of each name. It is global, so that every installed copy of this package shares it. */
function definedPolicies(): Map<string, CommandPolicy> {
  const shared = globalThis as { [DEFINED]?: Map<string, CommandPolicy> };
  shared[DEFINED] ??= new Map();
  return shared[DEFINED];
}

/** A copy of a command, made by a spread or a clone, has only its name left to lead to its schema. */
export function policyNamed(name: string): CommandPolicy | undefined {
  return definedPolicies().get(name);
}

/** The queues of all the definitions in this process. */
export function definedQueues(): string[] {
  return [...definedPolicies().values()].map(({ queue }) => queue);
}

/** Undefined for a command that was written by hand or copied. */
export function policyOf(command: Command): CommandPolicy | undefined {
  return (command as { [POLICY]?: CommandPolicy } | undefined)?.[POLICY];
}

export function toPolicy(name: string, options: CommandOptions & { schema?: StandardSchemaV1 }): CommandPolicy {
  if ('~standard' in Object(options)) throw misuse(`Pass the schema of "${name}" as { schema }`);
  checkKnown('defineCommand', options, OPTIONS);
  const { schema, queue = DEFAULT_QUEUE, maxAttempts = 3, timeoutMs = 15 * 60_000 } = options;
  if (schema !== undefined && typeof schema?.['~standard']?.validate !== 'function') {
    throw invalidOption('schema', 'a Standard Schema, such as a Zod, Valibot or ArkType schema', schema);
  }
  return {
    name: checkName("A command's name", name),
    queue: checkQueue(queue),
    schema,
    maxAttempts: checkInteger('maxAttempts', maxAttempts, 1),
    backoff: toBackoffFunction(options.backoff),
    timeoutMs: checkInteger('timeoutMs', timeoutMs, 1, LIMITS.timerMs),
    fallback: toFallbackChain(options.fallback),
    ...checkKeepOptions(options),
  };
}
