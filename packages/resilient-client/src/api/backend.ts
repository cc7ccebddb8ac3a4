import type { EventEmitter } from 'node:events';
import type { Call } from '../retry/call.js';

/** A client, Sentinel client or Cluster client made by this package, whatever its generics. */
export interface AnyResilientClient extends EventEmitter {
  readonly isOpen: boolean;
  readonly isReady: boolean;
  connect(): Promise<unknown>;
  close(): Promise<unknown>;
  destroy(): unknown;
}

/** Plain data (cloneable when the options are), to open more connections, also from a worker thread. */
export interface ClientRecipe {
  kind: 'client' | 'sentinel' | 'cluster';
  options: object;
}

/** What the three kinds of client have in common. */
export interface Backend {
  recipe(): ClientRecipe;
  /** Sends to the primary; on a cluster, to the one that serves `key` or is named by `node`. */
  submit(call: Call, key?: string, node?: string): Promise<unknown>;
  primaries?(): Promise<string[]>;
  /** The options of a plain connection to each primary that is known now. */
  primaryOptions(): object[];
}

/** A registered symbol, so that a second copy of this package recognises the client too. */
export const BACKEND = Symbol.for('@keelq/resilient-client/backend');

export function findBackend(value: unknown): Backend | undefined {
  return (value as { [BACKEND]?: Backend } | null | undefined)?.[BACKEND];
}

export function isResilientClient(value: unknown): value is AnyResilientClient {
  return findBackend(value) !== undefined;
}
