import type { KeelqError } from '../errors.js';
import type { Metadata } from '../storage/five-methods.js';
import type { JournalChange, JournalPage } from '../storage/journal.js';

/** A notification that keelq sends itself. It names its command, so the host of any run can send it. */
export interface Wake {
  readonly queue: string;
  readonly id: string;
  readonly name: string;
  readonly topic: string;
  readonly value: string;
}

/** What a worker gives the steps of one run. Once the run has ended, no promise from here settles but that of `wake`. */
export interface StepHost {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly createdAt: number;
  readonly tenant: string | undefined;
  readonly metadata: Metadata;
  /** Counted from 1. It is 1 again after a change with `resetAttempts`. */
  readonly attempt: number;
  readonly maxAttempts: number;
  /** False if the command had no journal when it was claimed, so that there is nothing to read and no signal. */
  readonly journaled: boolean;
  /** The next two are the run's own. A step that an abort may have cut short is not recorded. */
  readonly abortReason: KeelqError | undefined;
  readonly signalWasRead: boolean;
  /** A step that lost a race may still wait then, and must not suspend a run whose hooks are finishing. */
  readonly handlerEnded: boolean;
  /** The listener is called when the handler returns or throws, even after its run has ended. */
  onHandlerEnd(listener: () => void): void;
  /** Storage's clock, as near as the worker can tell. */
  now(): number;
  /** Reads the command's journal, and rides out outages. */
  read(prefix: string, after?: string): Promise<JournalPage>;
  /**
   * Resolves once storage has the change. Changes are made in the order of the calls. Rejects with the reason of the
   * abort if the command was cancelled or the lease was lost.
   */
  write(change: JournalChange): Promise<void>;
  /** Ends the run. The command waits until `wakeAt`, or until its journal has more than `signals`. */
  suspend(wakeAt: number | undefined, signals: number): void;
  /** Notifies a command that may be waiting. It is meant for after the run. */
  wake(wake: Wake): Promise<void>;
  /** Ends the run as if the handler had thrown this, which it does not get to see. */
  fail(error: unknown): void;
}
