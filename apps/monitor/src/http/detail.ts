import { Hidden, type ShownCommand } from '../operations/redaction.js';
import { note, preview } from './preview.js';
import type { CommandReply, Preview } from './wire.js';

function show(value: unknown): Preview | undefined {
  if (value instanceof Hidden) return note(value.reason);
  return value === undefined ? undefined : preview(value);
}

/** A command with each of its values cut down to what a page can show. */
export function describeCommand(command: ShownCommand): CommandReply {
  const { payload, metadata, progress, result, bytes, steps, ...summary } = command;
  return {
    ...summary,
    parts: {
      payload: show(payload),
      metadata: show(metadata),
      progress: show(progress),
      result: show(result),
      bytes: show(bytes),
    },
    steps: steps.map((step) => ({ ...step, value: show(step.value) })),
  };
}
