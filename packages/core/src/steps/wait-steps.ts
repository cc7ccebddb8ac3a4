import { types } from 'node:util';
import { KeelqError } from '../errors.js';
import { invalidOption, LIMITS } from '../limits.js';
import { decodeValue, failStep, noRoomError, type OpenStep, type StepOutcome, type StepScope } from './step-outcome.js';

/** Negative is allowed, because `deadline - Date.now()` becomes so on the very start that follows the wait. */
export function checkDuration(option: string, ms: unknown): void {
  if (typeof ms === 'number' && Number.isFinite(ms) && ms <= LIMITS.delayMs) return;
  throw invalidOption(option, `at most ${LIMITS.delayMs} milliseconds`, ms);
}

export function checkSleep(duration: number | Date): void {
  if (!types.isDate(duration)) checkDuration('A sleep', duration);
  else if (!(duration.getTime() <= Date.now() + LIMITS.delayMs)) {
    throw invalidOption('The end of a sleep', 'a valid date within 100 years', duration);
  }
}

export async function sleepStep(
  { host, journal }: StepScope,
  { name, record, isNew }: OpenStep,
  duration: number | Date,
): Promise<StepOutcome> {
  const until = record.until ?? Math.ceil(types.isDate(duration) ? duration.getTime() : record.startedAt + duration);
  const wasDue = until <= host.now();
  if (isNew && !wasDue) await journal.save(name, { ...record, until });
  const end = (): Promise<void> => journal.save(name, { ...record, state: 'succeeded', until, endedAt: host.now() });
  return { type: 'sleep', until, wasDue, end };
}

export async function waitStep(
  scope: StepScope,
  step: OpenStep,
  topic: string,
  timeoutMs: number | undefined,
): Promise<StepOutcome> {
  const { host, journal } = scope;
  const { name } = step;
  // A wait that timed out starts again, with all its time, when an operator retries the command.
  const begins = step.isNew || step.record.state === 'failed';
  const startedAt = begins ? host.now() : step.record.startedAt;
  const deadline = timeoutMs === undefined ? undefined : Math.ceil(startedAt + timeoutMs);
  const until = begins ? deadline : step.record.until;
  const record = { kind: 'waitFor', order: step.record.order, state: 'waiting', startedAt, until, topic } as const;

  // A run may start long after the deadline, and a notification that came in between is too late for this wait.
  const note = await journal.takeNote(topic, begins ? undefined : until);
  if (note) {
    const [key, text] = note;
    const value = decodeValue(scope, text);
    if (!journal.makeRoomFor(text)) return failStep(scope, name, record, noRoomError(scope, name));
    await journal.save(name, { ...record, state: 'succeeded', endedAt: host.now(), value: text }, { erase: [key] });
    return { type: 'value', value };
  }
  if (until !== undefined && until <= host.now()) {
    const message = `No notification "${topic}" came within ${Math.max(0, until - startedAt)} ms`;
    return failStep(scope, name, record, new KeelqError('KEELQ_WAIT_TIMEOUT', message));
  }
  if (begins) await journal.save(name, record);
  return { type: 'wait', wakeAt: until };
}
