import { Script } from '../lua/script.js';
import type { ScriptClient } from '../transport/script-client.js';

const END_LEASE = new Script('endLease');

export interface LeaseEnding {
  readonly lease: string;
  /** Its own worker ends it, so no crash is counted. */
  readonly clean?: boolean;
  /** What a worker has seen of it. The lease is left alone if it has been renewed since. */
  readonly evidence?: { readonly expiresAt: number | undefined; readonly silentMs: number };
}

/** Ends a lease, and puts its commands back in bounded steps. */
export async function endLease(redis: ScriptClient, queue: string, ending: LeaseEnding): Promise<void> {
  for (let cursor = '0'; cursor !== ''; ) {
    cursor = (await redis.run(END_LEASE, queue, [JSON.stringify({ ...ending, cursor })])) as string;
  }
}
