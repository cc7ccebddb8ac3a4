import { createHash } from 'node:crypto';

/**
 * A script that may run twice for one call, and in which a server refusal (OOM, READONLY, NOREPLICAS, LOADING)
 * can only come before the first write. It can refuse a call itself, with an error whose first word is REFUSED.
 */
export interface RepeatableScript {
  readonly source: string;
  readonly sha: string;
}

export function defineRepeatableScript(source: string): RepeatableScript {
  return Object.freeze({ source, sha: sha1(source) });
}

export function sha1(source: string | Buffer): string {
  return createHash('sha1').update(source).digest('hex');
}
