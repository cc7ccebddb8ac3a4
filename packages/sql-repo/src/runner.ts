// Decides where SQLite runs. libsql aborts the whole process if a worker thread is terminated during one of its calls,
// and nothing in JavaScript can catch that. A worker thread therefore never loads it, and asks a helper process.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { unusableError } from './errors.js';
import { HelperRunner } from './helper/helper-runner.js';
import type { Runner } from './operations.js';

export function createRunner(path: string): Runner {
  const program = isMainThread ? undefined : findHelperProgram();
  return program ? new HelperRunner(program, path) : createLocalRunner(path);
}

/** Undefined in a bundle, which has no such file and may have no address of its own. */
function findHelperProgram(): string | undefined {
  if (!import.meta.url?.startsWith('file:')) return undefined;
  // A bundler would answer `new URL(name, import.meta.url)` with a copy of the file that lacks its imports.
  const program = join(dirname(fileURLToPath(import.meta.url)), 'sqlite-helper.js');
  return existsSync(program) ? program : undefined;
}

/**
 * libsql is imported here and not at the top, because even loading it can abort a thread's process. The import does not
 * wait for the first call: that may come when no file descriptor is left, and Node never tries a failed import again.
 */
function createLocalRunner(path: string): Runner {
  const loading = import('./transactions.js').then(({ Transactions }) => new Transactions(path));
  const loadedOrNot = loading.catch(() => undefined);
  return {
    run: (name, ...input) =>
      loading.then(
        (runner) => runner.run(name, ...input),
        (cause) => Promise.reject(unusableError(path, cause, 'not-stored')),
      ),
    close: async () => (await loadedOrNot)?.close(),
  };
}
