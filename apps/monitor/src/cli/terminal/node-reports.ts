import { inspect } from 'node:util';
import { printableLines } from './text.js';

/** Replaces Node's own printing of warnings, which is raw text over several lines. */
export function onWarning(listener: (warning: Error & { code?: string }) => void): void {
  process.removeAllListeners('warning').on('warning', listener);
}

/** Node would print an uncaught error raw, passwords included. An app that handles such errors itself still does. */
export function printCrashesSafely(): void {
  process.on('uncaughtExceptionMonitor', (error) => {
    if (process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback()) return;
    crash(error);
  });
}

export function crash(error: unknown): never {
  process.stderr.write(`keelq: Uncaught ${printableLines(inspect(error))}\n`);
  process.exit(1);
}
