// The thread that renews a worker's leases while the main thread cannot. Most workers never need that, and a client
// costs far more memory than a bare thread, so the client is loaded only when a lease first goes without an exchange.
import { parentPort, workerData } from 'node:worker_threads';
import type { KeptLease, ThreadData } from './thread-data.js';

/** Loading and connecting take up to a second on a busy machine, which a shorter lease has no time for. */
const SHORT_LEASE_MS = 5000;

const data = workerData as ThreadData;
const lastChanges = new WeakMap<Int32Array, { value: number; at: number }>();
const leases = new Map<string, KeptLease>();
let renewer: Promise<(lease: KeptLease) => Promise<void>> | undefined;

function loadRenewer(): NonNullable<typeof renewer> {
  renewer ??= import('./renewer.js').then(({ createRenewer }) => createRenewer(data));
  return renewer;
}

function unchangedForMs(shared: Int32Array): number {
  const value = Atomics.load(shared, 0);
  const last = lastChanges.get(shared);
  if (last?.value === value) return performance.now() - last.at;
  lastChanges.set(shared, { value, at: performance.now() });
  return 0;
}

function beat(): void {
  // A main thread that stays silent past its commands' timeouts is stuck, and its commands should go to others.
  const stuck = unchangedForMs(data.pulse) > Math.max(data.leaseMs, Atomics.load(data.toleratedMs, 0));
  for (const lease of leases.values()) {
    const overdue = unchangedForMs(lease.contact) > 1.25 * data.intervalMs;
    if (overdue && !stuck && Atomics.load(lease.contact, 0) !== 0) void loadRenewer().then((renew) => renew(lease));
  }
}

if (data.leaseMs < SHORT_LEASE_MS) void loadRenewer();
parentPort?.on('message', (lease: KeptLease) => leases.set(lease.queue, lease));
setInterval(beat, data.intervalMs / 2);
