import { types } from 'node:util';
import type { Route } from '../dispatch/options.js';
import { messageOf } from '../errors.js';

interface CommandEvent {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
}

interface RunEvent extends CommandEvent {
  readonly attempt: number;
  readonly durationMs: number;
  readonly inline: boolean;
}

/** How a run ended. For a background command it is emitted once storage has recorded it. */
export type OutcomeEvent = RunEvent &
  (
    | { readonly type: 'succeeded' }
    | { readonly type: 'retrying'; readonly error: unknown; readonly delayMs: number }
    | { readonly type: 'failed'; readonly error: unknown }
    /** The handler asked to run later. No attempt was used, as with the next three. */
    | { readonly type: 'deferred'; readonly delayMs: number }
    /** The command has stopped at a step that sleeps or waits. */
    | { readonly type: 'suspended' }
    /** `runPending` was asked for `only` a command that the bus has no handler for. */
    | { readonly type: 'unhandled'; readonly delayMs: number }
    /** The worker stopped before the handler finished. */
    | { readonly type: 'released' }
    /** The outcome does not count: the command was cancelled or deleted, or the worker's lease was lost. */
    | { readonly type: 'discarded' }
  );

/** No event carries a payload. */
export type BusEvent =
  | OutcomeEvent
  | (CommandEvent & { readonly type: 'dispatched'; readonly route: Route; readonly duplicate: boolean })
  /** An aborted handler has not returned in time. It is left running, and its slot is used again. */
  | (CommandEvent & { readonly type: 'abandoned' })
  /** A definition's `backoff` function threw. The command is retried after a second. */
  | (CommandEvent & { readonly type: 'backoff-failed'; readonly error: unknown })
  /** Parked commands have moved from a fallback repository to the queue. */
  | { readonly type: 'replayed'; readonly count: number }
  /** Committed commands have moved from the outbox to the queue. */
  | { readonly type: 'relayed'; readonly queue: string; readonly count: number }
  /** Rows of the outbox cannot be moved for now. Without a queue, the outbox itself cannot be read. */
  | { readonly type: 'relay-failed'; readonly queue: string | undefined; readonly error: unknown }
  | { readonly type: 'lease-lost'; readonly queue: string }
  /** Emitted once per outage, by a worker or by a bus with a fallback. */
  | { readonly type: 'storage-down'; readonly error: unknown }
  | { readonly type: 'storage-up' }
  /** A schedule could not dispatch its command, and will try again. */
  | { readonly type: 'schedule-failed'; readonly schedule: string; readonly error: unknown };

export type EventListener = (event: BusEvent) => void;

/** For what an operator must know even when nobody listens to events. */
export function warn(code: string, message: string): void {
  process.emitWarning(message, { type: 'KeelqWarning', code });
}

/** A listener that throws or rejects must not break the dispatch or the worker that called it. */
export function guardListener(listener: EventListener): EventListener {
  let warned = false;
  const report = (error: unknown): void => {
    if (!warned) warn('KEELQ_LISTENER_FAILED', `onEvent threw, and its errors are ignored: ${messageOf(error)}`);
    warned = true;
  };
  return (event) => {
    try {
      const returned: unknown = listener(event);
      if (types.isPromise(returned)) returned.catch(report);
    } catch (error) {
      report(error);
    }
  };
}
