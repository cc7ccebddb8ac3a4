import { randomUUID } from 'node:crypto';
import { createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { until } from '@keelq/testkit';
import { onTestFinished } from 'vitest';
import { createMetrics } from '../../dist/http/metrics.js';
import { startServer } from '../../dist/http/server.js';
import { watchDatabases } from '../../dist/operations/databases.js';

export const TOKEN = 'a token/with+signs';
export const Mail = defineCommand('send-email', { maxAttempts: 1 });
export const Report = defineCommand('build-report', { maxAttempts: 1, queue: 'reports' });

/** Fails with `payload.fail`, or with `payload.hold` reports that as its progress and runs until it is aborted. */
async function obey(payload, { progress, signal }) {
  if (payload?.fail) throw new Error(payload.fail);
  if (!payload?.hold) return;
  progress(payload.hold);
  await new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
}

/** A server over keys of its own, closed when the test ends. */
export async function startSite(redis, { handlers: more = [], fallback, ...options } = {}) {
  const prefix = randomUUID();
  const repository = createRedisRepository({ url: redis.url, prefix, onCorrupt() {} });
  const { inspector } = repository;
  const subject = { repository, databases: watchDatabases({ fallback }) };
  const metrics = createMetrics(subject);
  const handlers = [handle(Mail, obey), handle(Report, obey), ...more];
  const bus = createCommandBus({ repository, handlers, onEvent: metrics.observe, fallback: false });
  const server = await startServer({ ...subject, metrics, port: 0, dashboard: { token: TOKEN }, ...options });
  const workers = [];
  onTestFinished(async () => {
    await Promise.all([server.close(), ...workers.map((worker) => worker.stop({ graceMs: 0 }))]);
    await repository.close();
  });

  const counts = async (queue = 'default') => (await inspector.status(queue)).counts;
  const api = (path, body, headers) =>
    fetch(`${server.url}/api/${path}`, {
      headers: { Authorization: `Bearer ${TOKEN}`, 'Content-Type': 'application/json', ...headers },
      ...(body && { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) }),
    });
  async function work(workerOptions) {
    workers.push(await startWorker(bus, workerOptions));
    return workers.at(-1);
  }
  /** Leaves one failed command for each message, and no worker. */
  async function fail(messages) {
    await bus.dispatchMany(messages.map((message) => Mail({ fail: message })));
    const worker = await work({ concurrency: 200 });
    await until(async () => (await counts()).failed === messages.length);
    await worker.stop();
  }
  return { ...server, prefix, repository, inspector, bus, counts, api, work, fail };
}
