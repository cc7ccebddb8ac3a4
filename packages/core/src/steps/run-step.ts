import { createHash } from 'node:crypto';
import { messageOf, PermanentError } from '../errors.js';
import { insideStep } from './inside-step.js';
import type { StepHost } from './step-host.js';
import {
  attemptAt,
  failAttempt,
  failStep,
  noRoomError,
  type OpenStep,
  type StepOutcome,
  type StepScope,
} from './step-outcome.js';
import { STEP_LIMITS, type StepContext } from './steps.js';

export async function runStep(
  scope: StepScope,
  { name, record }: OpenStep,
  work: (context: StepContext) => unknown,
): Promise<StepOutcome> {
  const { host, bus, journal, sleepers } = scope;
  const { kind, order, startedAt } = record;
  const attempt = attemptAt(record);
  const context = new StepAttempt(host, name, attempt);
  let value: unknown;
  sleepers.running += 1;
  try {
    value = await insideStep(scope, name, () => work(context));
  } catch (error) {
    return failAttempt(scope, name, { ...record, attempts: attempt }, error);
  } finally {
    sleepers.running -= 1;
  }
  // Work that could see the abort may have returned early, with half a value.
  if (host.abortReason && host.signalWasRead) throw host.abortReason;

  const attempts = attempt > 1 ? attempt : undefined;
  let text: string | undefined;
  try {
    if (value !== undefined) text = bus.codec.encode(value, name, 'step value', STEP_LIMITS.valueBytes);
  } catch (cause) {
    // The work is done, so another attempt would only do it twice.
    return failStep(scope, name, { ...record, attempts }, new PermanentError(messageOf(cause), { cause }));
  }
  if (text && !journal.makeRoomFor(text))
    return failStep(scope, name, { ...record, attempts }, noRoomError(scope, name));
  await journal.save(name, { kind, order, state: 'succeeded', startedAt, endedAt: host.now(), attempts, value: text });
  return { type: 'value', value };
}

/** A class, because an object literal with a getter costs more to make than the rest of a step. */
class StepAttempt implements StepContext {
  readonly attempt: number;
  readonly #host: StepHost;
  readonly #name: string;

  constructor(host: StepHost, name: string, attempt: number) {
    this.attempt = attempt;
    this.#host = host;
    this.#name = name;
  }

  /** An id may be used again once its command has ended, so the time of dispatch is part of the key. */
  get idempotencyKey(): string {
    const { queue, id, createdAt } = this.#host;
    const identity = JSON.stringify([queue, id, createdAt, this.#name]);
    return createHash('sha256').update(identity).digest('hex').slice(0, 32);
  }
}
