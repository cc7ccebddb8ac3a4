// The entry point of each process under `--processes`.
import { createRedisRepository } from '@keelq/redis-repo';
import { exit } from '../../cli/exit.js';
import { onWarning } from '../../cli/terminal/node-reports.js';
import { loadConfig } from '../../config/config-file.js';
import { repositoryOptions } from '../../config/connection.js';
import { createCounters } from '../../http/counters.js';
import { warningEntry } from '../entries.js';
import { startLocalWorker } from '../local-worker.js';
import type { Log } from '../log.js';
import { type Service, serveParent, tellParent } from './parent.js';
import type { StopRequest, WorkerDetails, WorkerReply, WorkerSetup } from './worker-protocol.js';

const REPORT_EVERY_MS = 500;

const log: Log = (entry) => void tellParent<WorkerReply>({ type: 'log', entry });

async function start({ flags, id }: WorkerSetup): Promise<Service<StopRequest, WorkerDetails>> {
  onWarning((warning) => log(warningEntry(warning)));
  const config = await loadConfig(flags);
  const repository = createRedisRepository(repositoryOptions(flags, config));
  const counters = createCounters();
  const worker = await startLocalWorker({ flags, config, repository, log, counters, id });
  const report = (): Promise<void> =>
    tellParent<WorkerReply>({ type: 'report', status: worker.health().status, counters: counters.takeSnapshot() });
  setInterval(report, REPORT_EVERY_MS);
  return {
    details: { queues: worker.queues },
    async onRequest({ graceMs }) {
      await worker.stop(graceMs);
      await Promise.all([report(), repository.close()]);
      await exit(0);
    },
  };
}

void serveParent(start);
