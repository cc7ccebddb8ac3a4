import { once } from 'node:events';
import type { QueueEvent } from '@keelq/core';
import { chooseQueues, knownQueues, withConnection } from '../../config/connection.js';
import { followEvents } from '../../operations/events.js';
import { redactEvents } from '../../operations/redaction.js';
import { trapSignals } from '../../runtime/signals.js';
import type { CommonFlags } from '../flags.js';
import { printProblem, printResult, printWarning } from '../terminal/output.js';
import { colors, formatError, formatMs, plural, printable, printableKey } from '../terminal/text.js';

const PAINT = { succeeded: colors.green, retrying: colors.yellow, failed: colors.red, cancelled: colors.dim };

interface TailFlags extends CommonFlags {
  readonly name?: string;
  readonly type?: QueueEvent['type'];
}

export function tail(flags: TailFlags): Promise<void> {
  return withConnection(flags, async (connection) => {
    const { inspector, repository, redact } = connection;
    const ended = new AbortController();
    trapSignals().stop.addEventListener('abort', () => ended.abort());
    // The reader has left, as `head` does.
    process.stdout.once('error', () => ended.abort());
    const queues = await (flags.queue ? chooseQueues(inspector, flags) : knownQueues(connection));
    let begun = false;
    for await (const { events, missed } of redactEvents(followEvents(repository, queues, ended.signal), redact)) {
      if (!begun) printProblem(`following ${queues.join(', ')}`);
      begun = true;
      if (missed > 0) printWarning(`${plural(missed, 'event')} came too fast, and went unread`);
      for (const event of events) {
        if (event.name === (flags.name ?? event.name) && event.type === (flags.type ?? event.type))
          printResult(flags, event, render);
      }
      // A slow reader is told what it missed, and does not fill this process's memory.
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain', ended).catch(() => {});
    }
  });
}

function render({ at, type, queue, name, id, attempt = 1, durationMs, error }: QueueEvent): string {
  const columns = [
    colors.dim(new Date(at).toTimeString().slice(0, 8)),
    PAINT[type](type.padEnd('succeeded'.length)),
    printable(`${queue} ${name}`),
    colors.dim(printableKey(id)),
    durationMs !== undefined && formatMs(durationMs),
    error && formatError(error),
    attempt > 1 && colors.dim(`(attempt ${attempt})`),
  ];
  return columns.filter(Boolean).join(' ');
}
