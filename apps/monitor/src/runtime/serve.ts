import type { ServerFlags } from '../cli/flags.js';
import type { Connection } from '../config/connection.js';
import type { Metrics } from '../http/metrics.js';
import { type RunningServer, type ServerOptions, startServer } from '../http/server.js';
import type { Log } from './log.js';

export { createMetrics } from '../http/metrics.js';

interface ServeOptions extends Pick<ServerOptions, 'health'> {
  readonly flags: ServerFlags & { readonly ui?: boolean };
  readonly connection: Connection;
  readonly metrics: Metrics;
}

interface Served extends Pick<RunningServer, 'close'> {
  /** Says where it listens. */
  announce(log: Log): void;
}

export async function serve({
  flags,
  connection: { repository, databases, config },
  metrics,
  health,
}: ServeOptions): Promise<Served> {
  const { host, port, readOnly, ui } = flags;
  const token = process.env.KEELQ_TOKEN?.trim() || undefined;
  const dashboard = ui ? { token, readOnly, redact: config.redact } : false;
  const { url, link, close } = await startServer({ repository, databases, host, port, dashboard, metrics, health });
  // A token that the operator chose outlives this process, so it stays out of the log.
  const address = token ? `${url} (asks for KEELQ_TOKEN)` : link;
  const msg = ui ? `Dashboard: ${address}` : `Serving ${url}/healthz and ${url}/metrics`;
  return {
    close,
    announce: (log) => log({ level: 'info', event: 'listening', url, link: ui && !token ? link : undefined, msg }),
  };
}
