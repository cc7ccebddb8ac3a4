import type { Inspector, WorkerHealth } from '@keelq/core';
import { generateId, messageOf } from '@keelq/core/storage';
import { formatMs } from '../../cli/terminal/text.js';
import type { KeelqConfig } from '../../config/config.js';
import type { Metrics } from '../../http/metrics.js';
import type { WorkerFlags, Workers } from '../local-worker.js';
import type { Log, LogEntry } from '../log.js';
import { rest } from '../signals.js';
import { Child } from './child.js';
import { restartDelayMs, STABLE_MS } from './restart-delay.js';
import type { StopRequest, WorkerDetails, WorkerReply, WorkerSetup } from './worker-protocol.js';

/** A worker stops within three seconds of its grace period, unless its event loop is blocked. */
const KILL_AFTER_GRACE_MS = 4000;
/** A process is hung when it has been silent for this much longer than any command may take. */
const HUNG_AFTER_TIMEOUT_MS = 10_000;
const CHECK_EVERY_MS = 1000;

interface SupervisorOptions {
  readonly flags: WorkerFlags;
  readonly size: number;
  readonly config: KeelqConfig;
  readonly inspector: Inspector;
  readonly log: Log;
  readonly metrics: Metrics | undefined;
}

/** Rejects if a process cannot start the first time. From then on, one that ends is started again. */
export async function startSupervisor(options: SupervisorOptions): Promise<Workers> {
  const seats = Array.from({ length: options.size }, (_, index) => new Seat(options, index + 1));
  let stopping = false;
  const stop = async (graceMs: number): Promise<void> => {
    stopping = true;
    await Promise.all(seats.map((seat) => seat.stop(graceMs)));
  };
  const [details] = await Promise.all(seats.map(({ started }) => started)).catch(async (error) => {
    await stop(0);
    throw error;
  });
  const status = (): WorkerHealth['status'] => (seats.some((seat) => seat.status === 'up') ? 'up' : 'down');
  return { queues: details?.queues ?? [], health: () => ({ status: stopping ? 'stopping' : status() }), stop };
}

/** One of the N places, and the succession of processes that fill it. */
class Seat {
  status: WorkerHealth['status'] = 'down';
  readonly started: Promise<WorkerDetails>;
  readonly #options: SupervisorOptions;
  readonly #number: number;
  readonly #stopper = new AbortController();
  readonly #vacated: Promise<void>;
  #child!: Child<StopRequest, WorkerReply, WorkerDetails>;
  #workerId = '';
  /** Counted in checks and not by the clock, so that a suspended supervisor does not blame its children. */
  #silentMs = 0;

  constructor(options: SupervisorOptions, number: number) {
    this.#options = options;
    this.#number = number;
    this.#fork();
    this.started = this.#child.ready;
    this.#vacated = this.started.then(
      () => this.#keepFilled(),
      async () => void (await this.#child.ended),
    );
  }

  async stop(graceMs: number): Promise<void> {
    this.#stopper.abort();
    this.#child.send({ graceMs });
    const timer = setTimeout(() => this.#child.kill(), graceMs + KILL_AFTER_GRACE_MS);
    await this.#vacated;
    clearTimeout(timer);
  }

  #fork(): void {
    this.#workerId = generateId();
    this.#silentMs = 0;
    const setup: WorkerSetup = { flags: this.#options.flags, id: this.#workerId };
    this.#child = new Child(new URL('./worker-process.js', import.meta.url), setup, 'inherit', (reply) =>
      this.#onReply(reply),
    );
  }

  #onReply(reply: WorkerReply): void {
    this.#silentMs = 0;
    if (reply.type === 'log') this.#log(reply.entry);
    else {
      this.status = reply.status;
      this.#options.metrics?.merge(reply.counters);
    }
  }

  #log(entry: LogEntry): void {
    this.#options.log({ ...entry, process: this.#number });
  }

  async #keepFilled(): Promise<void> {
    const { signal } = this.#stopper;
    for (let failures = 1; ; failures++) {
      const startedAt = performance.now();
      const fate = await this.#watch();
      if (signal.aborted && this.#child.process.exitCode === 0) return;
      if (performance.now() - startedAt >= STABLE_MS) failures = 1;
      const delayMs = restartDelayMs(failures);
      const next = signal.aborted ? '' : `. Another starts in ${formatMs(delayMs)}`;
      this.#log({ level: 'error', event: 'process-ended', childPid: this.#child.process.pid, msg: fate + next });
      await Promise.all([this.#release(), rest(delayMs, signal)]);
      if (signal.aborted) return;
      this.#fork();
    }
  }

  /** Resolves with what became of the present process. */
  async #watch(): Promise<string> {
    const {
      ready,
      ended,
      process: { pid },
    } = this.#child;
    try {
      await ready;
    } catch (error) {
      await ended;
      return `A worker process could not start: ${messageOf(error)}`;
    }
    this.status = 'up';
    this.#log({ level: 'info', event: 'process-started', childPid: pid, msg: `Worker process ${pid} started` });
    const timeouts = this.#options.config.handlers?.map(({ policy }) => policy.timeoutMs) ?? [];
    const hungAfterMs = Math.max(...timeouts) + HUNG_AFTER_TIMEOUT_MS;
    const checker = setInterval(() => {
      this.#silentMs += CHECK_EVERY_MS;
      if (this.#silentMs > hungAfterMs) this.#child.kill();
    }, CHECK_EVERY_MS);
    const how = await ended;
    clearInterval(checker);
    this.status = 'down';
    return `Worker process ${pid} ${how}${this.#silentMs > hungAfterMs ? ', since its event loop was stuck' : ''}`;
  }

  async #release(): Promise<void> {
    await this.#options.inspector.releaseWorker(this.#workerId).catch((error) => {
      const msg = `Its commands run again once its lease ends, since they could not be freed now: ${messageOf(error)}`;
      this.#log({ level: 'warn', event: 'release-failed', msg });
    });
  }
}
