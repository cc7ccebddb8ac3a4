import { startOf } from '../process/clock.js';
import type { Consumer } from './contender.js';

interface Connected {
  start(): unknown;
  stop(): Promise<unknown>;
}

/** For a library whose idle worker cannot be held back: pausing closes the worker, and resuming starts another. */
export function restarting(connect: () => Promise<Connected>): Consumer {
  let worker: Connected | undefined;
  async function pause(): Promise<void> {
    await worker?.stop();
    worker = undefined;
  }
  async function resume(): Promise<number> {
    worker = await connect();
    return startOf(worker.start);
  }
  return { resume, pause, close: pause };
}
