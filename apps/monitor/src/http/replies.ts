import { messageOf } from '@keelq/core/storage';
import type { Context } from 'hono';
import { stream } from 'hono/streaming';
import { withoutPasswords } from '../operations/shown-text.js';

/** The fields that hold prose from errors and logs. Others, such as an id, must come back to the server unchanged. */
const PROSE = new Set(['message', 'stack', 'error']);

function toJson(reply: unknown): string {
  return JSON.stringify(reply, (key, value) =>
    typeof value === 'string' && PROSE.has(key) ? withoutPasswords(value) : value,
  );
}

export function sendJson(c: Context, reply: unknown, status: 200 | 500 | 503 = 200): Response {
  return c.body(toJson(reply), status, { 'Content-Type': 'application/json' });
}

/**
 * Answers with a line of JSON for each step of some long work, and asks for no further step once the reader has gone.
 * The last line repeats the one before it, or `first`, and adds `done` or `error`.
 */
export function sendSteps<Step, Line extends object>(
  c: Context,
  first: Line,
  start: (gone: AbortSignal) => AsyncIterable<Step>,
  toLine: (step: Step) => Line,
): Response {
  c.header('Content-Type', 'application/x-ndjson');
  c.header('X-Accel-Buffering', 'no');
  return stream(c, async (lines) => {
    const reader = new AbortController();
    lines.onAbort(() => reader.abort());
    c.req.raw.signal.addEventListener('abort', () => reader.abort());
    let line = first;
    try {
      for await (const step of start(reader.signal)) {
        line = toLine(step);
        await lines.writeln(toJson(line));
        if (reader.signal.aborted) return;
      }
      await lines.writeln(toJson({ ...line, done: true }));
    } catch (error) {
      await lines.writeln(toJson({ ...line, error: messageOf(error) }));
    }
  });
}
