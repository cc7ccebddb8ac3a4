import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';

/** Ctrl-C reaches npm and npx too, which pass it on. That copy is not a second press. */
const ECHO_MS = 250;

export interface StopRequests {
  /** Aborted by the first request. */
  readonly stop: AbortSignal;
  /** Aborted by the second. */
  readonly hurry: AbortSignal;
}

/** Takes over SIGINT and SIGTERM for the rest of the process's life. */
export function trapSignals(): StopRequests {
  const stop = new AbortController();
  const hurry = new AbortController();
  let firstAt = 0;
  const onSignal = (): void => {
    if (!stop.signal.aborted) {
      firstAt = performance.now();
      stop.abort();
    } else if (!isatty(0) || performance.now() - firstAt > ECHO_MS) hurry.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return { stop: stop.signal, hurry: hurry.signal };
}

export function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    else signal.addEventListener('abort', () => resolve(undefined), { once: true });
  });
}

/** Resolves after this long, or as soon as the signal aborts. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
