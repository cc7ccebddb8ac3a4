import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { messageOf, renewalIntervalMs, warn } from '@keelq/core/storage';
import type { ScriptClient } from '../transport/script-client.js';
import type { KeptLease, ThreadData } from './thread-data.js';

const DEFAULT_LEASE_MS = { withThread: 10_000, withoutThread: 60_000 };

let warned = false;

/**
 * Every exchange renews its lease. When exchanges stop getting through, because a handler blocks the event loop or a
 * socket has gone silent, a thread renews in their place. So a busy worker keeps its commands, and a dead process
 * still loses them fast.
 */
export class Heartbeat {
  readonly leaseMs: number;
  readonly #pulse = sharedNumber();
  readonly #toleratedMs = sharedNumber();
  /** By queue. See `KeptLease`. */
  readonly #contacts = new Map<string, Int32Array>();
  readonly #thread: Worker | undefined;
  #exchanges = 0;

  constructor(redis: ScriptClient, leaseMs: number | undefined) {
    this.#thread = this.#startThread(redis, leaseMs ?? DEFAULT_LEASE_MS.withThread);
    this.leaseMs = leaseMs ?? DEFAULT_LEASE_MS[this.#thread ? 'withThread' : 'withoutThread'];
  }

  #startThread({ recipe, prefix }: ScriptClient, leaseMs: number): Worker | undefined {
    try {
      const file = new URL('./heartbeat-thread.js', import.meta.url);
      if (!existsSync(file)) throw new Error('its file is missing, as it is in a bundle');
      const intervalMs = renewalIntervalMs(leaseMs);
      const workerData: ThreadData = {
        recipe,
        prefix,
        leaseMs,
        intervalMs,
        pulse: this.#pulse,
        toleratedMs: this.#toleratedMs,
      };
      // The program's loaders and preloads are not needed there, and some need the main loop.
      const thread = new Worker(file, { workerData, execArgv: [], env: { ...process.env, NODE_OPTIONS: '' } });
      thread.on('error', warnOfNoThread);
      thread.unref();
      return thread;
    } catch (error) {
      warnOfNoThread(error instanceof DOMException ? "the client's options hold a function" : error);
      return undefined;
    }
  }

  keep(queue: string, lease: string): void {
    const kept: KeptLease = { queue, lease, contact: sharedNumber() };
    this.#contacts.set(queue, kept.contact);
    this.#thread?.postMessage(kept);
  }

  noteExchange(queue: string, holding: boolean): void {
    this.#exchanges = (this.#exchanges % 2 ** 30) + 1;
    Atomics.store(this.#contacts.get(queue) as Int32Array, 0, holding ? this.#exchanges : 0);
    Atomics.add(this.#pulse, 0, 1);
  }

  /** A handoff makes an idle lease hold something, but does not renew one that did already. */
  noteHandoff(queue: string): void {
    if (Atomics.load(this.#contacts.get(queue) as Int32Array, 0) === 0) this.noteExchange(queue, true);
  }

  pulse(toleratedMs: number): void {
    Atomics.store(this.#toleratedMs, 0, toleratedMs);
    Atomics.add(this.#pulse, 0, 1);
  }

  async stop(): Promise<void> {
    await this.#thread?.terminate();
  }
}

function sharedNumber(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4));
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
