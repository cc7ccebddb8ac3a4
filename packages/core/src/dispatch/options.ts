import type { Debounce, Fallback } from '../storage/five-methods.js';
import type { Transaction } from '../storage/outbox.js';

export interface DispatchOptions {
  /** While a command with this id is pending in the queue, another is a duplicate. Default: generated. */
  readonly id?: string;
  /** Keeps refusing `id` for this long from now, even after the command has finished. */
  readonly dedupeMs?: number;
  readonly delayMs?: number;
  /** A date or milliseconds since the epoch, compared with the server's clock. */
  readonly runAt?: Date | number;
  /** Higher runs first. Default 0. */
  readonly priority?: number;
  /** Commands with the same key, and the same tenant, run one at a time in dispatch order. */
  readonly orderingKey?: string;
  /** Tenants are served in turn, and each can have limits of its own. */
  readonly tenant?: string;
  readonly debounce?: Debounce;
  /** The next two override the definition's. */
  readonly queue?: string;
  readonly maxAttempts?: number;
  /** Overrides the definition's and the bus's. */
  readonly fallback?: Fallback;
  /** Writes the command to the bus's `outbox` in this transaction, so it is queued if and only if that commits. */
  readonly transaction?: Transaction;
}

/** Where a dispatch went: to the queue, to a database, or straight to its handler. */
export type Route = 'queue' | 'database' | 'inline';

export interface Receipt {
  readonly id: string;
  /** True when the id was already taken, and nothing was stored. In a database that is not known yet. */
  readonly duplicate: boolean;
  readonly route: Route;
  /** Set when the command took the place of a failed one with the same id. */
  readonly replacedFailed?: true;
  /** Set when the command replaced a waiting one with its debounce key. `id` is then that command's. */
  readonly debounced?: true;
  /** Set when the command ran inline although the queue may hold a copy. A worker may get that copy first. */
  readonly uncertain?: true;
}
