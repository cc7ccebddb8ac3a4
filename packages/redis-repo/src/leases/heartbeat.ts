import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { messageOf, type SessionOptions, warn } from '@keelq/core/storage';
import type { ClientRecipe } from '@keelq/resilient-client/bare';
import type { ScriptClient } from '../transport/script-client.js';
import { type LeaseTerms, type Renewal, Renewer, renewalIntervalMs } from './renewer.js';

const DEFAULT_LEASE_MS = { withThread: 10_000, withoutThread: 60_000 };

export interface ThreadData {
  readonly recipe: ClientRecipe;
  readonly prefix: string;
  readonly leaseMs: number;
  /** Shared. The main loop changes it whenever it gets to run. */
  readonly pulse: Int32Array;
  /** Shared. How long the main loop may leave the pulse unchanged. */
  readonly toleratedMs: Int32Array;
}

let warned = false;

/**
 * Keeps a worker's leases alive from a thread, so that a handler which blocks the event loop keeps its commands
 * while a dead process loses them fast. The main thread renews whenever that thread does not.
 */
export class Heartbeat {
  readonly leaseMs: number;
  readonly #options: SessionOptions;
  readonly #leases = new Map<string, LeaseTerms>();
  readonly #pulse = new Int32Array(new SharedArrayBuffer(4));
  readonly #toleratedMs = new Int32Array(new SharedArrayBuffer(4));
  readonly #thread: Worker | undefined;
  readonly #renewer: Renewer;
  readonly #timer: NodeJS.Timeout;
  readonly #renewedByThreadAt = new Map<string, number>();
  readonly #failures = new Map<string, Error>();

  constructor(link: ScriptClient, options: SessionOptions) {
    this.#options = options;
    this.#thread = this.#startThread(link, options.leaseMs ?? DEFAULT_LEASE_MS.withThread);
    this.leaseMs = options.leaseMs ?? DEFAULT_LEASE_MS[this.#thread ? 'withThread' : 'withoutThread'];
    this.#renewer = new Renewer(
      async () => link,
      (renewal) => this.#report(renewal),
    );
    this.#timer = setInterval(() => this.#beat(), renewalIntervalMs(this.leaseMs)).unref();
  }

  #startThread({ recipe, prefix }: ScriptClient, leaseMs: number): Worker | undefined {
    try {
      const file = new URL('./heartbeat-thread.js', import.meta.url);
      if (!existsSync(file)) throw new Error('its file is missing, as it is in a bundle');
      const workerData: ThreadData = { recipe, prefix, leaseMs, pulse: this.#pulse, toleratedMs: this.#toleratedMs };
      // The program's loaders and preloads are not needed there, and some need the main loop.
      const thread = new Worker(file, { workerData, execArgv: [], env: { ...process.env, NODE_OPTIONS: '' } });
      thread.on('message', (renewal: Renewal) => {
        this.#renewedByThreadAt.set(renewal.lease, performance.now());
        this.#report(renewal);
      });
      thread.on('error', warnOfNoThread);
      thread.unref();
      return thread;
    } catch (error) {
      warnOfNoThread(error instanceof DOMException ? "the client's options hold a function" : error);
      return undefined;
    }
  }

  leaseOn(queue: string): LeaseTerms | undefined {
    return this.#leases.get(queue);
  }

  keep(terms: LeaseTerms): void {
    const earlier = this.#leases.get(terms.queue)?.lease ?? '';
    this.#renewedByThreadAt.delete(earlier);
    this.#failures.delete(earlier);
    this.#leases.set(terms.queue, terms);
    this.#thread?.postMessage([...this.#leases.values()]);
  }

  tolerateSilence(ms: number): void {
    Atomics.store(this.#toleratedMs, 0, ms);
    Atomics.add(this.#pulse, 0, 1);
  }

  #beat(): void {
    Atomics.add(this.#pulse, 0, 1);
    const staleBefore = performance.now() - 1.5 * renewalIntervalMs(this.leaseMs);
    const due = [...this.#leases.values()].filter(
      ({ lease }) => (this.#renewedByThreadAt.get(lease) ?? Number.NEGATIVE_INFINITY) < staleBefore,
    );
    for (const terms of due) {
      this.#renewer.renew(terms).catch((error) => {
        if (this.#leases.get(terms.queue) === terms) this.#failures.set(terms.lease, error);
        this.#reportHealth();
      });
    }
  }

  #report({ lease, lost, aborted }: Renewal): void {
    this.#failures.delete(lease);
    this.#reportHealth();
    if (lost) this.#options.onLost(lease);
    else if (aborted.length > 0) this.#options.onAborted(lease, aborted);
  }

  #reportHealth(): void {
    const [failure] = this.#failures.values();
    this.#options.onRenewal(failure);
  }

  /** Resolves with the leases it kept. */
  async stop(): Promise<LeaseTerms[]> {
    clearInterval(this.#timer);
    await this.#thread?.terminate();
    return [...this.#leases.values()];
  }
}

function warnOfNoThread(reason: unknown): void {
  if (warned) return;
  warned = true;
  const effect = 'A handler that blocks it for a whole lease (60 s by default) will be run again';
  warn(
    'KEELQ_NO_HEARTBEAT_THREAD',
    `Leases are renewed from the event loop, not a thread: ${messageOf(reason)}. ${effect}`,
  );
}
