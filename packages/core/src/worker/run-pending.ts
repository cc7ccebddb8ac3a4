import type { CommandBus } from '../bus/bus.js';
import type { BusEvent, OutcomeEvent } from '../bus/events.js';
import { internalsOf } from '../bus/internals.js';
import { checkId, checkInteger } from '../limits.js';
import type { QueueConsumer } from './claim/queue-consumer.js';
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
  const { config, dispatcher } = internalsOf(bus);
  const outcomes: OutcomeEvent[] = [];
  const emit = (event: BusEvent): void => {
    if ('attempt' in event) outcomes.push(event);
    config.emit?.(event);
  };
  const drain = {
    max: max === undefined ? Number.POSITIVE_INFINITY : checkInteger('max', max, 1),
    only: only === undefined ? undefined : checkId('only', only),
  };
  const worker = new RunningWorker(
    { config: { ...config, emit }, dispatcher },
    toSettings(config, workerOptions),
    drain,
  );
  const wake = (): void => worker.engine.wake();
  await worker.open();
  signal?.addEventListener('abort', wake);
  try {
    await workOff(worker, drain.max, signal);
  } finally {
    signal?.removeEventListener('abort', wake);
    await worker.stop({ graceMs: 0 });
  }
  return outcomes;
}

/** Ends after a pass over all queues that claimed nothing, since a handler may have dispatched to any of them. */
async function workOff(worker: RunningWorker, max: number, signal: AbortSignal | undefined): Promise<void> {
  const { engine } = worker;
  const { slots, consumers } = engine;
  const exhausted = ({ quiet, more, slots: { waiting, capacity } }: QueueConsumer): boolean =>
    quiet && waiting.length === 0 && (!more || capacity === 0 || engine.claimed >= max);
  const finished = (): boolean => slots.running + engine.firing === 0 && consumers.every(exhausted);
  const giveUpAt = (): number =>
    engine.outage && slots.running === 0 ? engine.outage.since + GIVE_UP_AFTER_MS : Number.POSITIVE_INFINITY;
  if (!signal?.aborted) worker.start();
  for (let before = -1; before < engine.claimed && !signal?.aborted && !engine.closed.aborted; ) {
    before = engine.claimed;
    for (const consumer of consumers) consumer.onWake();
    await worker.until(() => signal?.aborted || finished(), giveUpAt);
    if (performance.now() >= giveUpAt()) throw engine.outage?.error;
  }
}
