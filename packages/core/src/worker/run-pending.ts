import { type CommandBus, internalsOf } from '../bus/bus.js';
import type { BusEvent, OutcomeEvent } from '../bus/events.js';
import { checkId, checkInteger } from '../limits.js';
import { toSettings, type WorkerOptions } from './options.js';
import { RunningWorker } from './worker.js';

/** A worker rides out an outage, but a call has to return. */
const GIVE_UP_AFTER_MS = 10_000;

export interface RunPendingOptions extends WorkerOptions {
  /** The most commands to claim. Default: no limit. */
  readonly max?: number;
  /** Runs the command with this id and no other, even if it is delayed or its queue is paused. */
  readonly only?: string;
  /** Aborts the running handlers and hands their commands back. */
  readonly signal?: AbortSignal;
}

/** Works off what is ready, including what those commands dispatch, and resolves with each run's outcome. */
export async function runPending(bus: CommandBus, options: RunPendingOptions = {}): Promise<OutcomeEvent[]> {
  const { only, max = only === undefined ? undefined : 1, signal, ...workerOptions } = options;
  const { parts, dispatcher } = internalsOf(bus);
  const outcomes: OutcomeEvent[] = [];
  const emit = (event: BusEvent): void => {
    if ('attempt' in event) outcomes.push(event);
    parts.emit?.(event);
  };
  const errand = {
    max: max === undefined ? Number.POSITIVE_INFINITY : checkInteger('max', max, 1),
    only: only === undefined ? undefined : checkId('only', only),
  };
  const worker = new RunningWorker({ parts: { ...parts, emit }, dispatcher }, toSettings(parts, workerOptions), errand);
  const wake = (): void => worker.engine.wake();
  await worker.open();
  signal?.addEventListener('abort', wake);
  try {
    for (const scheduler of worker.schedulers) await scheduler.step(worker.engine.session);
    await workOff(worker, errand.max, signal);
  } finally {
    signal?.removeEventListener('abort', wake);
    await worker.stop({ graceMs: 0 });
  }
  return outcomes;
}

/** Ends after a pass over all queues that claimed nothing, since a handler may have dispatched to any of them. */
async function workOff(worker: RunningWorker, max: number, signal: AbortSignal | undefined): Promise<void> {
  const { engine } = worker;
  const { slots, channels } = engine;
  const idle = (): boolean => slots.running + slots.queued + slots.loners.length === 0;
  const exhausted = (): boolean => channels.every(({ quiet, more }) => quiet && (!more || engine.claimed >= max));
  const giveUpAt = (): number =>
    engine.outage && slots.running === 0 ? engine.outage.since + GIVE_UP_AFTER_MS : Number.POSITIVE_INFINITY;
  worker.start();
  for (let before = -1; before < engine.claimed && !signal?.aborted && !engine.closed.aborted; ) {
    before = engine.claimed;
    for (const channel of channels) channel.more = true;
    await worker.until(() => signal?.aborted || (idle() && exhausted()), giveUpAt);
    if (performance.now() >= giveUpAt()) throw engine.outage?.error;
  }
}
