// The entry point of each process under `--isolate`. It runs one command at a time, and talks to no server.

import { format } from 'node:util';
import { type CommandBus, invokeHandler, type StepReply, type StepRequest } from '@keelq/core';
import { codecOf, DETAILS, encodeProgress, hasCode } from '@keelq/core/storage';
import { loadConfig } from '../../config/config-file.js';
import { createDetachedBus } from '../detached-bus.js';
import { leftoverEntry } from '../entries.js';
import {
  BOUNDARY,
  type Ending,
  type IsolateReply,
  type IsolateRequest,
  type IsolateSetup,
  pack,
  type RunRequest,
} from './isolate-protocol.js';
import { containLeftovers, runAs } from './leftovers.js';
import { type Service, serveParent, tellParent } from './parent.js';
import { packError, unpackError } from './portable-error.js';

// Bound now, since a config may replace them to capture its own output.
const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));

function markBoundary(): Promise<unknown> {
  return Promise.all(writers.map((write) => new Promise((done) => write(`${BOUNDARY}\n`, done))));
}

/** The running command's open requests about its steps. Numbers are never used again, so a late reply finds nobody. */
const stepReplies = new Map<number, (reply: StepReply) => void>();
let stepRequests = 0;

async function run(bus: CommandBus, { context, payload, metadata }: RunRequest, signal: AbortSignal): Promise<Ending> {
  const codec = codecOf(bus);
  let running = true;
  const progress = (given: unknown): void => {
    const value = encodeProgress(given, context.name, codec);
    if (running) void tellParent<IsolateReply>({ type: 'progress', value });
  };
  const log = (...values: unknown[]): void => {
    // One character over, so that the worker still sees that the line is too long.
    const message = format(...values).slice(0, DETAILS.logLineLength + 1);
    if (running) void tellParent<IsolateReply>({ type: 'log', message });
  };
  const forwardStep = (request: StepRequest): Promise<StepReply> =>
    new Promise((resolve) => {
      if (!running && request.type !== 'wake') return;
      stepReplies.set(++stepRequests, resolve);
      void tellParent<IsolateReply>({ type: 'step', number: stepRequests, request });
    });
  let type: 'threw' | 'unsendable' = 'threw';
  try {
    const full = { ...context, metadata: codec.decode(metadata) as Record<string, unknown>, signal, progress, log };
    const result = await invokeHandler(bus, codec.decode(payload), full, { forwardStep });
    type = 'unsendable';
    return { type: 'returned', value: pack(codec, result, context.name, 'result') };
  } catch (error) {
    return { type, error: packError(error), suspended: hasCode(error, 'KEELQ_SUSPENDED') };
  } finally {
    running = false;
    stepReplies.clear();
  }
}

async function start({ flags }: IsolateSetup): Promise<Service<IsolateRequest, object>> {
  containLeftovers((owner, error) => {
    void tellParent<IsolateReply>({ type: 'retire', entry: leftoverEntry(owner, error) });
  });
  const { handlers, middleware, codecs } = await loadConfig(flags);
  const bus = createDetachedBus({ handlers, middleware, codecs });
  let controller: AbortController | undefined;
  return {
    details: {},
    async onRequest(request) {
      if (request.type === 'abort') return controller?.abort(unpackError(request.reason));
      if (request.type === 'step') {
        stepReplies.get(request.number)?.(request.reply);
        return void stepReplies.delete(request.number);
      }
      controller = new AbortController();
      const { signal } = controller;
      void markBoundary();
      const { result: ending, leftWork } = await runAs(request.context, () => run(bus, request, signal));
      controller = undefined;
      // What a successful handler leaves is as a rule a pool's idle connection. What a failed one leaves is half-done
      // work, which would also run beside its own retry.
      if (leftWork && ending.type === 'threw' && !ending.suspended) await tellParent<IsolateReply>({ type: 'retire' });
      await markBoundary();
      await tellParent<IsolateReply>(ending);
    },
  };
}

void serveParent(start);
