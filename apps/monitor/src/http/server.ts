import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { WorkerHealth } from '@keelq/core';
import { messageOf, misuse } from '@keelq/core/storage';
import { type Handler, Hono } from 'hono';
import { shared, within } from '../operations/deadline.js';
import { chooseToken, isLoopback, refusal, requireToken } from './access.js';
import { createApp } from './app.js';
import type { Metrics } from './metrics.js';
import type { Subject, ViewOptions } from './reads.js';

const HEALTH_MS = 900;

export interface ServerOptions extends Subject {
  /** Default `127.0.0.1`. */
  readonly host?: string;
  /** Default 7420. With 0, any free port. */
  readonly port?: number;
  /** Without a token, one is generated. */
  readonly dashboard: false | (ViewOptions & { readonly token?: string });
  readonly metrics: Metrics;
  /** The health of this monitor's workers, if it has any. */
  readonly health?: () => Pick<WorkerHealth, 'status'>;
}

export interface RunningServer {
  readonly url: string;
  /** Opens the dashboard. The token is in the fragment, which no server or proxy sees. */
  readonly link: string;
  close(): Promise<void>;
}

/** Serves `/healthz`, `/metrics` and, if asked, the dashboard. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { dashboard, metrics } = options;
  const server = createServer();
  const app = new Hono()
    .use(async (c, next) => {
      // A site can point its own name at 127.0.0.1. On other addresses the names in use are unknown, and the token guards.
      const bound = server.address() as AddressInfo | null;
      if ((bound && !isLoopback(bound.address)) || isLoopback(new URL(c.req.url).hostname)) return next();
      return refusal(403, 'This server listens on loopback, so Host must be localhost or a loopback address');
    })
    .get('/healthz', healthCheck(options))
    .get('/metrics', async (c) => c.body(await metrics.scrape(), 200, { 'Content-Type': metrics.contentType }));

  let fragment = '';
  if (dashboard) {
    const token = chooseToken(dashboard.token);
    app.route('/', createApp(options, { ...dashboard, authorize: requireToken(token), guarded: '/api/*' }));
    fragment = `/#token=${encodeURIComponent(token)}`;
  }
  // Users' handlers run in this process, and must keep Node's own Request and Response.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const url = await listen(server, options.host?.trim() || '127.0.0.1', options.port ?? 7420);
  return { url, link: url + fragment, close: () => close(server) };
}

function healthCheck({ repository: { inspector }, health }: ServerOptions): Handler {
  const ask = shared(() => inspector.queues());
  return async (c) => {
    const redis = await within(HEALTH_MS, ask()).then(
      () => 'up',
      () => 'down',
    );
    const worker = health?.().status;
    const status = redis === 'up' ? (worker ?? 'up') : 'down';
    return c.json({ status, redis, worker }, status === 'up' ? 200 : 503, { 'Cache-Control': 'no-store' });
  };
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const taken = (cause as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const reason = taken ? 'the port is already in use. Choose another with --port' : messageOf(cause);
    throw misuse(`Cannot listen on ${host}:${port}: ${reason}`, { cause });
  }
  const bound = server.address() as AddressInfo;
  const reachable = bound.address === '0.0.0.0' || bound.address === '::' ? '127.0.0.1' : bound.address;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${bound.port}`;
}

function close(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve());
    server.closeAllConnections();
  });
}
