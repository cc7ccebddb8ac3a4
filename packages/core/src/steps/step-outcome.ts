import type { BusConfig } from '../bus/config.js';
import { hasCode, type KeelqError, PermanentError } from '../errors.js';
import { type StoredError, toStoredError } from '../storage/stored-error.js';
import type { Sleepers } from './sleepers.js';
import type { StepHost } from './step-host.js';
import type { StepJournal } from './step-journal.js';
import type { StepRecord } from './step-record.js';
import { STEP_LIMITS } from './steps.js';

/** What one step comes to in this run. A step that throws instead ends the run, and the handler does not see it. */
export type StepOutcome =
  | { readonly type: 'value'; readonly value: unknown }
  | { readonly type: 'failure'; readonly error: StoredError }
  | { readonly type: 'wait'; readonly wakeAt?: number }
  /** The runner chooses when a sleep ends, at `until` or later, and then has `end` record that. */
  | { readonly type: 'sleep'; readonly until: number; end(): Promise<void> };

/** What the steps of one run have in common. */
export interface StepScope {
  readonly host: StepHost;
  readonly bus: BusConfig;
  readonly journal: StepJournal;
  readonly sleepers: Sleepers;
  /** Looks up the ordering keys that the command and its ancestors hold. */
  heldKeys(): Promise<string[]>;
}

/** A step that has yet to end. */
export interface OpenStep {
  readonly name: string;
  /** As stored or, when `isNew`, as it would be stored if the step had to wait. */
  readonly record: StepRecord;
  readonly isNew: boolean;
}

export function decodeValue({ bus }: StepScope, text: string | null | undefined): unknown {
  return text === undefined || text === null ? undefined : bus.codec.decode(text);
}

export async function failStep(
  { host, journal }: StepScope,
  name: string,
  record: StepRecord,
  thrown: unknown,
): Promise<StepOutcome> {
  const error = toStoredError(thrown);
  await journal.saveFailure(name, { ...record, state: 'failed', endedAt: host.now(), error: briefly(error) }, error);
  return { type: 'failure', error };
}

/** Each step keeps its own count, since the command's is shared by the steps that run side by side. */
export function attemptAt({ state, attempts = 0 }: StepRecord): number {
  return state === 'retrying' ? attempts + 1 : 1;
}

/** Records a failed attempt. Unless it was the last, this throws, so that the worker retries the command. */
export async function failAttempt(
  scope: StepScope,
  name: string,
  record: StepRecord & { readonly attempts: number },
  thrown: unknown,
): Promise<StepOutcome> {
  const { host, journal } = scope;
  const { abortReason } = host;
  const retrying = (error: unknown): StepRecord => ({
    ...record,
    state: 'retrying',
    error: briefly(toStoredError(error)),
  });
  if (abortReason) {
    // A timeout uses an attempt. A deploy or a cancel that cut the work short says nothing about the step.
    if (abortReason.code === 'KEELQ_TIMEOUT') await journal.save(name, retrying(abortReason));
    throw abortReason;
  }
  if (hasCode(thrown, 'KEELQ_RETRY_LATER')) throw thrown;
  if (record.attempts >= host.maxAttempts || hasCode(thrown, 'KEELQ_PERMANENT')) {
    return failStep(scope, name, record, thrown);
  }
  // The worker must not fail the command for attempts that other steps have used.
  await journal.save(name, retrying(thrown), { resetAttempts: host.attempt > record.attempts });
  throw thrown;
}

export function noRoomError({ host }: StepScope, name: string): KeelqError {
  return new PermanentError(
    `With step "${name}", the values of the steps of "${host.name}" would take more than ${STEP_LIMITS.totalBytes} ` +
      'bytes. Store large data elsewhere, and return where it is',
  );
}

function briefly({ name, message, code }: StoredError): StepRecord['error'] {
  return { name, message, code };
}
