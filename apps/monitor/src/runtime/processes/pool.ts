import { setMaxListeners } from 'node:events';
import type { HandlerContext } from '@keelq/core';
import { messageOf, type PayloadCodec } from '@keelq/core/storage';
import type { CommonFlags } from '../../cli/flags.js';
import type { Log } from '../log.js';
import { rest, whenAborted } from '../signals.js';
import { Isolate } from './isolate.js';
import { restartDelayMs, STABLE_MS } from './restart-delay.js';

/** With the wait before a kill, this stays under the time after which a worker abandons an aborted command. */
const HOLD_AFTER_ABORT_MS = 4000;

interface PoolOptions {
  readonly flags: CommonFlags;
  readonly size: number;
  readonly log: Log;
  readonly codec: PayloadCodec;
}

/** Resolves once every process has loaded the config. */
export async function startPool(options: PoolOptions): Promise<Pool> {
  const pool = new Pool(options);
  try {
    await pool.started;
    return pool;
  } catch (error) {
    await pool.close();
    throw error;
  }
}

/** As many processes as the worker has slots, each replaced when it dies. */
class Pool {
  readonly started: Promise<unknown>;
  readonly #options: PoolOptions;
  readonly #all = new Set<Isolate>();
  readonly #idle = new Set<Isolate>();
  readonly #used = new WeakSet<Isolate>();
  /** For a process that died under a command: what to call once the next one has started, or failed to. */
  readonly #holds = new Map<Isolate, () => void>();
  /** Commands that found no idle process, longest waiting first. */
  readonly #waiting = new Set<(isolate: Isolate) => void>();
  readonly #stopper = new AbortController();

  constructor(options: PoolOptions) {
    this.#options = options;
    setMaxListeners(0, this.#stopper.signal);
    const first = Array.from({ length: options.size }, () => this.#spawn());
    this.started = Promise.all(first.map(({ ready }) => ready)).then(() => {
      for (const isolate of first) void this.#keepFilled(isolate);
    });
  }

  readonly invoke = async (payload: unknown, context: HandlerContext): Promise<unknown> => {
    const isolate = await this.#take(context.signal);
    this.#used.add(isolate);
    try {
      return await isolate.run(payload, context, this.#options.codec);
    } finally {
      if (isolate.alive) this.#offer(isolate);
      else await this.#holdSlot(isolate, context.signal);
    }
  };

  /** For a worker that claims no more. */
  stopReplacing(): void {
    this.#stopper.abort();
    for (const release of this.#holds.values()) release();
  }

  async close(): Promise<void> {
    this.stopReplacing();
    for (const isolate of this.#all) isolate.kill();
    await Promise.all([...this.#all].map(({ ended }) => ended));
  }

  #spawn(): Isolate {
    const isolate = new Isolate(this.#options.flags, this.#options.log);
    this.#all.add(isolate);
    void isolate.ended.then(() => {
      this.#all.delete(isolate);
      this.#idle.delete(isolate);
    });
    return isolate;
  }

  async #keepFilled(first: Isolate): Promise<void> {
    const { signal } = this.#stopper;
    let previous: Isolate | undefined;
    for (let isolate = first, failures = 0; ; previous = isolate, isolate = this.#spawn()) {
      const startedAt = performance.now();
      const problem = await isolate.ready.then(() => this.#offer(isolate), messageOf);
      if (previous) this.#holds.get(previous)?.();
      const how = await isolate.ended;
      if (signal.aborted) return;
      failures = this.#used.has(isolate) || performance.now() - startedAt >= STABLE_MS ? 0 : failures + 1;
      if (failures === 0) continue;
      const msg = problem ? `A child process could not start: ${problem}` : `An idle child process ${how}`;
      this.#options.log({ level: 'error', event: 'process-ended', msg });
      await rest(restartDelayMs(failures), signal);
      if (signal.aborted) return;
    }
  }

  /** The slot stays taken until its process is replaced, or the next command's timeout would pay for the start. */
  async #holdSlot(dead: Isolate, command: AbortSignal): Promise<void> {
    if (this.#stopper.signal.aborted) return;
    await new Promise<void>((release) => {
      this.#holds.set(dead, release);
      void whenAborted(command).then(() => setTimeout(release, HOLD_AFTER_ABORT_MS).unref());
    });
    this.#holds.delete(dead);
  }

  #offer(isolate: Isolate): void {
    if (!isolate.alive) return;
    const [waiter] = this.#waiting;
    if (waiter) waiter(isolate);
    else this.#idle.add(isolate);
  }

  #take(signal: AbortSignal): Isolate | Promise<Isolate> {
    const idle = [...this.#idle].find(({ alive }) => alive);
    if (idle && this.#idle.delete(idle)) return idle;
    return new Promise((resolve, reject) => {
      const waiter = (isolate: Isolate): void => {
        this.#waiting.delete(waiter);
        resolve(isolate);
      };
      this.#waiting.add(waiter);
      signal.addEventListener('abort', () => this.#waiting.delete(waiter) && reject(signal.reason));
    });
  }
}
