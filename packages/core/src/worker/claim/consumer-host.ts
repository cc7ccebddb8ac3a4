import type { BusConfig } from '../../bus/config.js';
import type { KeelqError } from '../../errors.js';
import type { WorkSession } from '../../storage/work.js';
import type { Job } from '../job.js';
import type { HeldSuspects } from './suspects.js';

/** For a worker that takes what is there and does not wait for more. */
export interface DrainOptions {
  /** The most commands to claim. */
  readonly max: number;
  readonly only: string | undefined;
}

export interface ConsumerHost {
  readonly bus: BusConfig;
  readonly workerId: string;
  readonly session: WorkSession;
  readonly suspects: HeldSuspects;
  readonly prefetch: boolean;
  readonly drain: DrainOptions | undefined;
  /** Aborted when the worker has stopped. */
  readonly closed: AbortSignal;
  /** Jobs have been added to the queue's slots, or one that waited for storage may start now. */
  onJobs(added: number, bytes: number): void;
  onSchedulesDue(queue: string): void;
  onLeaseLost(queue: string, heldCommands: boolean): void;
  onLeaseRenewed(): void;
  /** After a call to storage has failed, and with undefined once it has worked. */
  onHealth(caller: object, error: unknown): void;
  abort(job: Job, reason: KeelqError): void;
  wake(): void;
}

/** What the worker as a whole allows one queue at a step. */
export interface Grant {
  readonly claiming: boolean;
  readonly freeSlots: number;
  readonly allowance: number;
  readonly mayPrefetch: boolean;
  /** Whether free slots can be promised to storage: they are this queue's alone, and the worker is responsive. */
  readonly takesHandoffs: boolean;
}
