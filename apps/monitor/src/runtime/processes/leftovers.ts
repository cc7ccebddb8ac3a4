// A handler may end while work that it started goes on, in a process that then runs the next command. Such work is
// known by its async context. If it throws, rejects or calls `process.exit`, that is reported under its own command's
// id and the process lives on, so that the command running at that moment is not failed for it.
import { AsyncLocalStorage } from 'node:async_hooks';
import { crash } from '../../cli/terminal/node-reports.js';

export interface Owner {
  readonly id: string;
  readonly name: string;
}

const runs = new AsyncLocalStorage<{ readonly owner: Owner; ended: boolean }>();

/** Call it before users' code loads, which may keep a reference to `process.exit`. */
export function containLeftovers(report: (owner: Owner, error: unknown) => void): void {
  /** Whether the listeners for a leftover's error are being called. */
  let reporting = false;
  process.on('uncaughtException', (error) => {
    const run = runs.getStore();
    if (run?.ended) {
      report(run.owner, error);
      reporting = true;
      process.nextTick(() => {
        reporting = false;
      });
    } else if (process.listenerCount('uncaughtException') === 1) crash(error);
  });
  const exit = process.exit.bind(process);
  process.exit = (status) => {
    if (!runs.getStore()?.ended) return exit(status);
    // Many apps have a listener of their own that logs and exits. A throw from a listener would end the process too.
    if (reporting) return undefined as never;
    throw new Error(`It called process.exit(${status ?? ''})`);
  };
}

/** `leftWork` says whether more timers, sockets, requests and child processes are active than before. */
export async function runAs<Result>(
  owner: Owner,
  work: () => Promise<Result>,
): Promise<{ result: Result; leftWork: boolean }> {
  const run = { owner, ended: false };
  const before = process.getActiveResourcesInfo().length;
  const result = await runs.run(run, work);
  run.ended = true;
  // The timer or request that resumed the handler counts as active until its callback has returned.
  await new Promise(setImmediate);
  return { result, leftWork: process.getActiveResourcesInfo().length > before };
}
