// The entry point of each process under `--isolate`. It runs one command at a time, and talks to no server.
import { type CommandBus, invokeHandler } from '@keelq/core';
import { decodePayload, encodeProgress } from '@keelq/core/storage';
import { loadConfig } from '../../config/config-file.js';
import { createDetachedBus } from '../detached-bus.js';
import {
  BOUNDARY,
  type Ending,
  type IsolateReply,
  type IsolateRequest,
  type IsolateSetup,
  pack,
  packError,
  type RunRequest,
  unpackError,
} from './isolate-protocol.js';
import { type Service, serveParent, tellParent } from './parent.js';

// Bound now, since a config may replace them to capture its own output.
const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));

function markBoundary(): Promise<unknown> {
  return Promise.all(writers.map((write) => new Promise((done) => write(`${BOUNDARY}\n`, done))));
}

async function run(bus: CommandBus, { context, payload, metadata }: RunRequest, signal: AbortSignal): Promise<Ending> {
  let running = true;
  const progress = (given: unknown): void => {
    const value = encodeProgress(given, context.name);
    if (running) void tellParent<IsolateReply>({ type: 'progress', value });
  };
  let type: 'threw' | 'unsendable' = 'threw';
  try {
    const full = { ...context, metadata: decodePayload(metadata) as Record<string, unknown>, signal, progress };
    const result = await invokeHandler(bus, decodePayload(payload), full);
    type = 'unsendable';
    return { type: 'returned', value: pack(result, context.name, 'result') };
  } catch (error) {
    return { type, error: packError(error) };
  } finally {
    running = false;
  }
}

async function start({ flags }: IsolateSetup): Promise<Service<IsolateRequest, object>> {
  const { handlers, middleware } = await loadConfig(flags);
  const bus = createDetachedBus({ handlers, middleware });
  let controller: AbortController | undefined;
  return {
    details: {},
    async onRequest(request) {
      if (request.type === 'abort') return controller?.abort(unpackError(request.reason));
      controller = new AbortController();
      void markBoundary();
      const ending = await run(bus, request, controller.signal);
      controller = undefined;
      await markBoundary();
      await tellParent<IsolateReply>(ending);
    },
  };
}

void serveParent(start);
