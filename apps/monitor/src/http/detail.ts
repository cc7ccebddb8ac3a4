import type { CommandDetail } from '@keelq/core';
import type { StepReport } from '../operations/steps.js';
import { note, preview } from './preview.js';
import type { CommandReply, Preview } from './wire.js';

export interface RedactContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly part: 'payload' | 'metadata' | 'progress' | 'result' | 'log' | 'step';
  /** The step's name, when `part` is `'step'`. */
  readonly step?: string;
}

/** Returns what may be shown in place of a value. With this hook set, raw stored bytes are never shown. */
export type Redact = (value: unknown, context: RedactContext) => unknown;

/** The message of what the hook threw is not shown, since it may quote the value. */
const HIDDEN = 'Hidden, because the redact function threw';

export async function describeCommand(
  command: CommandDetail,
  steps: readonly StepReport[],
  redact: Redact | undefined,
): Promise<CommandReply> {
  const { payload, metadata, progress, result, bytes, logs, ...summary } = command;
  const { id, name, queue } = summary;
  const allowed = async (value: unknown, part: RedactContext['part'], step?: string): Promise<unknown> =>
    redact ? redact(value, { id, name, queue, part, ...(step !== undefined && { step }) }) : value;
  const show = async (value: unknown, part: RedactContext['part'], step?: string): Promise<Preview | undefined> =>
    value === undefined
      ? undefined
      : allowed(value, part, step)
          .then(preview)
          .catch(() => note(HIDDEN));
  const showLine = (message: string): Promise<string> =>
    allowed(message, 'log').then(
      // A hook that is written for objects, such as `{ ...value, password: 'hidden' }`, would spell the line out.
      (shown) => (typeof shown === 'string' ? shown : 'Hidden, because the redact function did not return text'),
      () => HIDDEN,
    );
  const parts = {
    payload: await show(payload, 'payload'),
    metadata: await show(metadata, 'metadata'),
    progress: await show(progress, 'progress'),
    result: await show(result, 'result'),
    // The same kind of hook would let the secrets in bytes through.
    bytes: bytes && (redact ? note(`${bytes.length} bytes, hidden because payloads are redacted`) : preview(bytes)),
  };
  return {
    ...summary,
    parts,
    logs: await Promise.all(logs.map(async (line) => ({ ...line, message: await showLine(line.message) }))),
    steps: await Promise.all(
      steps.map(async (step) => ({ ...step, value: await show(step.value, 'step', step.name) })),
    ),
  };
}
