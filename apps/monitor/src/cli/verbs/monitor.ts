import { graceOf } from '../../config/config.js';
import { loadConfigWithHandlers } from '../../config/config-file.js';
import { type Connection, knownQueues, withConnection } from '../../config/connection.js';
import type { Metrics } from '../../http/metrics.js';
import { warningEntry } from '../../runtime/entries.js';
import { concurrencyOf, startLocalWorker, type WorkerFlags, type Workers } from '../../runtime/local-worker.js';
import { type Log, logsJson, openLog } from '../../runtime/log.js';
import { migrateInBackground } from '../../runtime/migration.js';
import { startSupervisor } from '../../runtime/processes/supervisor.js';
import { type StopRequests, trapSignals, whenAborted } from '../../runtime/signals.js';
import { type ServerFlags, UsageError } from '../flags.js';
import { onWarning } from '../terminal/node-reports.js';
import { formatMs, plural } from '../terminal/text.js';

interface MonitorFlags extends WorkerFlags, ServerFlags {
  readonly processes?: number;
  readonly migrate: boolean;
  readonly ui?: boolean;
  readonly metrics?: boolean;
}

export async function monitor(given: MonitorFlags): Promise<void> {
  if (given.readOnly && !given.ui) throw new UsageError('--read-only is for the dashboard, so it needs --ui');
  const flags = { ...given, json: logsJson(given) };
  const requests = trapSignals();
  const log = await openLog(flags);
  onWarning((warning) => log(warningEntry(warning)));
  // A config may wait for ever, on a database that is down for one, and a signal must still end that.
  const config = await Promise.race([loadConfigWithHandlers(flags), whenAborted(requests.stop)]);
  if (config) await withConnection(flags, (connection) => run(flags, connection, log, requests), config);
  log({ level: 'info', event: 'stopped', msg: 'Stopped' });
}

async function run(flags: MonitorFlags, connection: Connection, log: Log, requests: StopRequests): Promise<void> {
  const { config, repository } = connection;
  // Before any process or port is taken, so that a wrong URL or password is one line.
  await repository.writer.ping();
  await warnOfUnknownQueues(flags, connection, log);
  let workers: Workers | undefined;
  const serves = flags.ui || flags.metrics || flags.port !== undefined || flags.host !== undefined;
  const http = serves ? await import('../../runtime/serve.js') : undefined;
  const metrics = http?.createMetrics(connection, config.handlers);
  const health: Workers['health'] = () => workers?.health() ?? { status: 'down' };
  const server = metrics && (await http?.serve({ flags, connection, metrics, health }));
  try {
    if (requests.stop.aborted) return;
    workers = await Promise.race([startWorkers(flags, connection, log, metrics), whenAborted(requests.hurry)]);
    if (!workers) return;
    log({ level: 'info', event: 'started', queues: workers.queues, msg: describeStart(flags, connection, workers) });
    server?.announce(log);
    const migration = flags.migrate && migrateInBackground(flags, config, log, requests.stop);
    await whenAborted(requests.stop);
    await Promise.all([stopWorkers(workers, graceOf(config), log, requests.hurry), migration]);
  } finally {
    await server?.close();
  }
}

/** A worker on a misspelt queue looks healthy, and does nothing. */
async function warnOfUnknownQueues({ queue }: MonitorFlags, connection: Connection, log: Log): Promise<void> {
  if (!queue) return;
  const known = await knownQueues(connection);
  for (const name of queue.filter((one) => !known.includes(one))) {
    const msg = `Queue "${name}" has not been used, and the config does not name it. The queues are: ${known.join(', ')}`;
    log({ level: 'warn', event: 'warning', msg });
  }
}

function startWorkers(
  flags: MonitorFlags,
  connection: Connection,
  log: Log,
  metrics: Metrics | undefined,
): Promise<Workers> {
  const { config, repository, inspector } = connection;
  if (flags.processes === undefined) return startLocalWorker({ flags, config, repository, log, counters: metrics });
  return startSupervisor({ flags, size: flags.processes, config, inspector, log, metrics });
}

function describeStart(flags: MonitorFlags, { config }: Connection, { queues }: Workers): string {
  const parts = [
    `Working on ${queues.join(', ')} with ${plural(config.handlers?.length ?? 0, 'handler')}`,
    flags.processes && `in ${plural(flags.processes, 'process', 'processes')}`,
    flags.isolate && `each command isolated, ${concurrencyOf(flags, config)} at a time`,
  ];
  return parts.filter(Boolean).join(', ');
}

async function stopWorkers(workers: Workers, graceMs: number, log: Log, hurry: AbortSignal): Promise<void> {
  const msg = `Stopping. Running commands have ${formatMs(graceMs)} to finish; a second signal hands them back now`;
  log({ level: 'info', event: 'stopping', graceMs, msg });
  const stopped = workers.stop(graceMs);
  await Promise.race([stopped, whenAborted(hurry).then(() => workers.stop(0))]);
}
