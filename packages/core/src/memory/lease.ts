import { generateId } from '../id.js';
import type { ClaimedCommand, ExchangeReply, SessionOptions } from '../storage/work.js';
import type { Claim, Holder } from './entry.js';

/** What a worker with free slots has asked for, until its next exchange. */
export interface Offer {
  /** How many commands may be handed over in all. */
  readonly size: number;
  readonly handed: ClaimedCommand[];
}

/** A worker's hold on the commands it has claimed from one queue. It never expires by time. */
export class Lease implements Holder {
  readonly id = generateId();
  readonly options: SessionOptions;
  readonly workerId: string;
  readonly handles: ReadonlySet<string>;
  readonly startedAt: number;
  readonly claims = new Map<string, Claim>();
  readonly aborted = new Set<string>();
  prefetched = new Set<string>();
  /** The held commands that are not known to have started, and so are not to blame if the lease is lost. */
  unstarted = new Set<string>();
  /** As the worker last reported it. */
  load: { readonly running: number; readonly busySlots: number; readonly concurrency: number };
  /** The last exchange, to answer it again and to tell what the worker does not know yet. */
  sequence = 0;
  reply: ExchangeReply | undefined;
  offer: Offer | undefined;
  /** Set from a wake to the next exchange, since a second wake would add nothing. */
  woken = false;

  constructor(options: SessionOptions, concurrency: number, now: number) {
    this.options = options;
    this.workerId = options.worker.id;
    this.handles = new Set(options.worker.handles);
    this.startedAt = now;
    this.load = { running: 0, busySlots: 0, concurrency };
  }

  wake(): void {
    if (this.woken) return;
    this.woken = true;
    this.options.onWake(this.id);
  }
}
