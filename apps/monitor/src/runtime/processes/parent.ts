import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '@keelq/core/storage';
import { printCrashesSafely } from '../../cli/terminal/node-reports.js';
import type { Greeting } from './child.js';

/** Resolves once the message is written, or the parent is gone. */
export function tellParent<Reply extends { type: string }>(reply: Reply): Promise<void> {
  return new Promise((resolve) => process.send?.({ keelq: reply }, undefined, undefined, () => resolve()));
}

export interface Service<Request, Details> {
  readonly details: Details;
  onRequest(request: Request): void;
}

/** The life of a `Child`, seen from within: it starts with its setup, then takes requests until it is ended. */
export async function serveParent<Setup, Request, Details extends object>(
  start: (setup: Setup) => Promise<Service<Request, Details>>,
): Promise<void> {
  printCrashesSafely();
  new Worker(new URL('./orphan-watch.js', import.meta.url), {
    workerData: Number(process.argv[2]),
    execArgv: [],
  }).unref();
  // A service manager signals every process of a service, and the parent decides what that means.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  // The thread would not have its turn if this process just ran out of work, and what handlers started would stay.
  process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'));
  let service: Service<Request, Details> | undefined;
  for await (const [message] of on(process, 'message')) {
    if (service) service.onRequest(message);
    else {
      try {
        service = await start(message);
        void tellParent({ type: 'ready', ...service.details });
      } catch (error) {
        await tellParent<Greeting>({ type: 'failed', message: messageOf(error) });
        process.exit(1);
      }
    }
  }
}
