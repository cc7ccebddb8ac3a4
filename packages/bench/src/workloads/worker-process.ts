// A worker in a process of its own. Its memory is measured, so it imports little besides the library.
import type { Consumer } from '../contenders/contender.js';
import { loadContender } from '../contenders/index.js';
import { cpuMicroseconds, now } from '../process/clock.js';
import { serve } from '../process/serve.js';
import { Ledger } from './ledger.js';
import type { Payload } from './payloads.js';
import type { QueueParams } from './rig.js';

export type WorkerRequest =
  { readonly open: QueueParams } | { readonly call: 'resume' | 'pause' | 'close' | 'progress' | 'calls' };

/** All are totals since the process started. */
export interface Progress {
  readonly settled: number;
  readonly lastSettledAt: number;
  readonly cpuMicroseconds: number;
  readonly residentBytes: number;
}

/** The handler's calls since they were last asked for. */
export interface Calls {
  readonly seen: number[];
  readonly startedAt: number[];
  readonly lastPayload: Payload | undefined;
}

let ledger: Ledger;
let consumer: Consumer;
let lastSettledAt = 0;
let failure: unknown;

async function open(params: QueueParams): Promise<void> {
  ledger = new Ledger(params);
  consumer = await (await loadContender(params)).consumer(params.place, params, {
    run: ledger.hooks.run,
    settled() {
      ledger.hooks.settled();
      lastSettledAt = now();
    },
    broke(error) {
      failure ??= error;
    },
  });
}

function progress(): Progress {
  const residentBytes = process.memoryUsage.rss();
  return { settled: ledger.settled, lastSettledAt, cpuMicroseconds: cpuMicroseconds(), residentBytes };
}

function calls(): Calls {
  const { seen, startedAt, lastPayload } = ledger;
  ledger.clear();
  return { seen, startedAt, lastPayload };
}

serve(async (request: WorkerRequest) => {
  if (failure) throw failure;
  if ('open' in request) return open(request.open);
  if (request.call === 'progress') return progress();
  return request.call === 'calls' ? calls() : consumer[request.call]();
});
