import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type CommandStatus, createCommandBus } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { Export } from './commands.js';
import { PAGE } from './page.js';

const repository = createRedisRepository({ url: process.env.REDIS_URL });
// This process has no handlers. All that it knows of an export comes from Redis.
const bus = createCommandBus({ repository });

const STATUS_BY_CODE: Record<string, number> = { KEELQ_INVALID_PAYLOAD: 400, KEELQ_COMMAND_GONE: 404 };

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** A status also holds the result and the error's stack, which are not for the page. */
function forPage({ state, progress, logs }: CommandStatus): object {
  return { state, progress, logs: logs.map(({ message }) => message) };
}

async function start(rows: number, response: ServerResponse): Promise<void> {
  // Whoever knows the id can fetch the file, so it must not be one that can be guessed.
  const { id } = await bus.dispatch(Export({ rows }), { id: randomUUID() });
  sendJson(response, 202, { id });
}

async function sendStatus(id: string, response: ServerResponse): Promise<void> {
  const status = await bus.status(Export, id);
  sendJson(response, status ? 200 : 404, status ? forPage(status) : { error: 'No such export' });
}

async function streamStatus(id: string, response: ServerResponse, signal: AbortSignal): Promise<void> {
  for await (const status of bus.watch(Export, id, { signal })) {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(`data: ${JSON.stringify(forPage(status))}\n\n`);
  }
  response.end();
}

/** Waits for an export that is still running. */
async function sendFile(id: string, response: ServerResponse, signal: AbortSignal): Promise<void> {
  const { csv } = await bus.result(Export, id, { timeoutMs: 60_000, signal });
  const headers = { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename="customers.csv"' };
  response.writeHead(200, headers).end(csv);
}

async function route(request: IncomingMessage, response: ServerResponse, signal: AbortSignal): Promise<unknown> {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
  const id = /^\/exports\/([\w-]{1,64})/.exec(pathname)?.[1] ?? '';
  switch (`${request.method} ${id ? pathname.replace(`/exports/${id}`, '/exports/:id') : pathname}`) {
    case 'GET /':
      return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(PAGE);
    case 'POST /exports':
      return start(Number(searchParams.get('rows')), response);
    case 'GET /exports/:id':
      return sendStatus(id, response);
    case 'GET /exports/:id/events':
      return streamStatus(id, response, signal);
    case 'GET /exports/:id/file':
      return sendFile(id, response, signal);
    case 'DELETE /exports/:id':
      return sendJson(response, 200, { cancelled: await bus.cancel(Export, id) });
    default:
      return sendJson(response, 404, { error: 'Not found' });
  }
}

const server = createServer((request, response) => {
  const clientGone = new AbortController();
  response.once('close', () => clientGone.abort());
  route(request, response, clientGone.signal).catch((error) => {
    if (response.headersSent || clientGone.signal.aborted) return response.end();
    const status = STATUS_BY_CODE[error.code];
    if (!status) console.error(error);
    return sendJson(response, status ?? 503, { error: status ? error.message : 'The export is not available' });
  });
});
server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

process.once('SIGTERM', () => {
  server.close(() => repository.close());
  server.closeAllConnections();
});
