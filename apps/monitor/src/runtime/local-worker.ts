import { type BusEvent, createCommandBus, type QueueRepository, startWorker, type WorkerHealth } from '@keelq/core';
import { checkInteger, codecOf } from '@keelq/core/storage';
import type { CommonFlags } from '../cli/flags.js';
import { BUS_KEYS, type KeelqConfig, pick, WORKER_KEYS } from '../config/config.js';
import { EventLog, WINDOW_MS } from './event-log.js';
import type { Log } from './log.js';
import { startPool } from './processes/pool.js';

const ISOLATED_AT_ONCE = 5;
const MOST_ISOLATED = 256;

export interface WorkerFlags extends CommonFlags {
  readonly concurrency?: number;
  readonly isolate?: boolean;
}

/** What the monitor runs: a worker in its own process, or several in others. */
export interface Workers {
  readonly queues: readonly string[];
  health(): Pick<WorkerHealth, 'status'>;
  /** Calling it again can shorten the grace period. */
  stop(graceMs: number): Promise<void>;
}

interface LocalWorkerOptions {
  /** `json` must be what the log is really doing. */
  readonly flags: WorkerFlags;
  readonly config: KeelqConfig;
  readonly repository: QueueRepository;
  readonly log: Log;
  /** Counts events for `/metrics`. */
  readonly counters: { observe(event: BusEvent): void } | undefined;
  readonly id?: string;
}

/** A concurrency that was chosen for one process is not a number of processes, so the config can only lower it. */
export function concurrencyOf({ concurrency, isolate }: WorkerFlags, config: KeelqConfig): number | undefined {
  if (!isolate) return concurrency ?? config.concurrency;
  const size = concurrency ?? Math.min(ISOLATED_AT_ONCE, config.concurrency ?? ISOLATED_AT_ONCE);
  return checkInteger('With --isolate, the concurrency', size, 1, MOST_ISOLATED);
}

/** A queue that `--queue` names keeps the concurrency that the config gives it. */
function chooseQueues({ queue: named }: WorkerFlags, { queues }: KeelqConfig): KeelqConfig['queues'] {
  if (!named || !queues || Array.isArray(queues)) return named ?? queues;
  const settings = new Map(Object.entries(queues));
  return Object.fromEntries(named.map((queue) => [queue, settings.get(queue) ?? {}]));
}

export async function startLocalWorker(options: LocalWorkerOptions): Promise<Workers> {
  const { flags, config, repository, log, counters, id } = options;
  const events = new EventLog(log, { foldFailures: !flags.json });
  const onEvent = (event: BusEvent): unknown => {
    events.observe(event);
    counters?.observe(event);
    return config.onEvent?.(event);
  };
  const bus = createCommandBus({ ...pick(config, BUS_KEYS), outbox: config.outbox, repository, onEvent });
  const concurrency = concurrencyOf(flags, config);
  const pool = flags.isolate
    ? await startPool({ flags, size: concurrency as number, log, codec: codecOf(bus) })
    : undefined;
  const queues = chooseQueues(flags, config);
  const worker = await startWorker(bus, {
    ...pick(config, WORKER_KEYS),
    id,
    concurrency,
    queues,
    invoke: pool?.invoke,
  }).catch(async (error) => {
    await pool?.close();
    throw error;
  });
  const ticker = setInterval(() => events.flush(), WINDOW_MS);
  return {
    queues: worker.queues,
    health: () => worker.health(),
    async stop(graceMs) {
      pool?.stopReplacing();
      await worker.stop({ graceMs });
      await pool?.close();
      clearInterval(ticker);
      events.flush();
    },
  };
}
