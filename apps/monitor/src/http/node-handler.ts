import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { DashboardHandler } from './dashboard.js';

export type NodeHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** The dashboard as a handler for Express, NestJS or `node:http`. */
export function toNodeHandler(dashboard: DashboardHandler): NodeHandler {
  const listener = getRequestListener(dashboard, { overrideGlobalObjects: false });
  return (request: IncomingMessage & { body?: unknown; rawBody?: Buffer }, response) => {
    // A JSON parser, which NestJS installs unasked, has read the stream to its end. The listener then takes `rawBody`.
    if (request.readableEnded && request.body !== undefined)
      request.rawBody ??= Buffer.from(JSON.stringify(request.body));
    return listener(request, response);
  };
}
