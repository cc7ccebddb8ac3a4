import type { Contender, Setup } from './contender.js';

const CONTENDERS = {
  keelq: ({ outbox }: Setup) => (outbox ? import('./keelq-outbox.js') : import('./keelq.js')),
  BullMQ: () => import('./bullmq.js'),
  'bee-queue': () => import('./bee-queue.js'),
  GroupMQ: () => import('./groupmq.js'),
  'graphile-worker': () => import('./graphile-worker.js'),
  'no queue': () => import('./no-queue.js'),
};

export type Library = keyof typeof CONTENDERS;

/** A process loads only the library that it measures. */
export async function loadContender(setup: Setup & { readonly library: Library }): Promise<Contender> {
  return (await CONTENDERS[setup.library](setup)).contender;
}
