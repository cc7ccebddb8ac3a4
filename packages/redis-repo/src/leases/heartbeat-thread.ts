import { parentPort, workerData } from 'node:worker_threads';
import { OwnScriptClient } from '../transport/script-client.js';
import type { ThreadData } from './heartbeat.js';
import { type LeaseTerms, Renewer, renewalIntervalMs } from './renewer.js';

const { recipe, prefix, leaseMs, pulse, toleratedMs } = workerData as ThreadData;
// A silent socket must be replaced several times within a lease. On a server that is just slow, the main thread renews.
const options = { ...recipe.options, replyTimeoutMs: 1500 };
const side = new OwnScriptClient({ recipe: { ...recipe, options }, prefix });
const renewer = new Renewer(
  () => side.open(),
  (renewal) => parentPort?.postMessage(renewal),
);
let leases: readonly LeaseTerms[] = [];
let lastPulse = -1;
let lastPulseAt = 0;

function beat(): void {
  const current = Atomics.load(pulse, 0);
  if (current !== lastPulse) lastPulseAt = performance.now();
  lastPulse = current;
  // A main loop that stays silent past its commands' timeouts is stuck, and its commands should go to others.
  if (performance.now() - lastPulseAt > Math.max(leaseMs, Atomics.load(toleratedMs, 0))) return;
  // The main thread notices the silence, renews by itself and reports what is wrong.
  for (const terms of leases) renewer.renew(terms).catch(() => {});
}

parentPort?.on('message', (terms: readonly LeaseTerms[]) => {
  leases = terms;
  beat();
});
setInterval(beat, renewalIntervalMs(leaseMs));
