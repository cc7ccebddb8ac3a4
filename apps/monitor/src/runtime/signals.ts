import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';

/** Ctrl-C reaches npm and npx too, which pass it on. That copy is not a second press. */
const ECHO_MS = 250;

const PARENT_CHECK_MS = 100;
const FIRST_PARENT = process.ppid;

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
  let firstAt: number | undefined;
  const onSignal = (): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      stop.abort();
    } else if (!isatty(0) || performance.now() - firstAt > ECHO_MS) hurry.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  if (isForegroundScript(process.env.npm_lifecycle_script)) {
    setInterval(() => process.ppid !== FIRST_PARENT && stop.abort(), PARENT_CHECK_MS).unref();
  }
  return { stop: stop.signal, hurry: hurry.signal };
}

/**
 * npm and npx run a script through a shell, and pass a signal on to that shell only. Debian's dies of it and tells
 * nobody, so the loss of the parent stands for the signal. A script with a lone `&` means its shell to end first.
 */
export function isForegroundScript(script: string | undefined): boolean {
  return script !== undefined && !/(?<![&>|])&(?![&>])/.test(script.replace(/'[^']*'|"[^"]*"/g, ''));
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
