// What the main thread and the heartbeat's share. This file imports nothing at run time, so the thread starts light.
import type { ServerRecipe } from '../transport/options.js';

export interface ThreadData {
  readonly recipe: ServerRecipe;
  readonly prefix: string;
  readonly leaseMs: number;
  readonly intervalMs: number;
  /** Shared. The main thread changes it whenever its code makes progress. */
  readonly pulse: Int32Array;
  /** Shared. How long the main thread may leave the pulse unchanged. */
  readonly toleratedMs: Int32Array;
}

export interface KeptLease {
  readonly queue: string;
  readonly lease: string;
  /** Shared. 0 while the lease holds nothing. Otherwise the main thread changes it with each exchange. */
  readonly contact: Int32Array;
}
