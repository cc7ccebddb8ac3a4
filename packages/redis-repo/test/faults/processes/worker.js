import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand, handle, handleBatch, PermanentError, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { measureOnSignal, print } from './output.js';

const { url, graceMs, quiet, http, ...options } = JSON.parse(process.argv[2]);

function block(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

const die = () => process.kill(process.pid, 'SIGKILL');

const behaviours = {
  note: (payload) => void (payload === 'fatal' && die()),
  sleep: (ms) => sleep(ms),
  block,
  async hold(_, { id, signal }) {
    await once(signal, 'abort');
    print({ type: 'aborted', id, code: signal.reason.code });
  },
  'await-hangup': () => once(process, 'SIGHUP'),
  deaf: () => new Promise(() => {}),
  crash: () => sleep(20).then(die),
  'crash-at-once': die,
  async 'block-later'(ms) {
    await null;
    block(ms);
  },
  async 'block-after-io'(ms) {
    await sleep(20);
    block(ms);
  },
  'huge-stack'() {
    const error = new PermanentError('m'.repeat(500_000), { cause: new Error('c'.repeat(500_000)) });
    throw Object.assign(error, { stack: '    at frame (file.js:1:1)\n'.repeat(40_000) });
  },
};

let runs = 0;
const announce = {
  execute({ id, name, attempt }, next) {
    runs += 1;
    print({ type: 'run', id, name, attempt });
    return next();
  },
};

const repository = createRedisRepository({ url });
const bus = createCommandBus({
  repository,
  handlers: [
    ...Object.entries(behaviours).map(([name, run]) => handle(defineCommand(name), run)),
    handleBatch(defineCommand('row'), { maxSize: 20, maxWaitMs: 10 }, async (items) => {
      await sleep(5);
      if (items.some(({ payload }) => payload === 'poison')) die();
    }),
    handle(defineCommand('stuck', { timeoutMs: 1000 }), () => block(Number.POSITIVE_INFINITY)),
  ],
  ...(quiet ? {} : { middleware: [announce], onEvent: ({ type, id }) => print({ type, id }) }),
});
const worker = await startWorker(bus, options);

// Nothing calls process.exit, so the process ends only if no handle is left open.
process.once('SIGTERM', async () => {
  const signalledAt = performance.now();
  process.on('exit', () => print({ type: 'exit', tookMs: performance.now() - signalledAt }));
  await worker.stop({ graceMs });
  await repository.close();
});
// With a listener in place from the start, the signal cannot end the process.
process.on('SIGHUP', () => {});
measureOnSignal();
// It answers with how many handlers have started.
const server = http && createServer((_, response) => response.end(`${runs}`)).listen(0, '127.0.0.1');
if (server) await once(server, 'listening');
print({ type: 'ready', id: worker.id, port: server?.address().port });
