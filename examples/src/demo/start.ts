// `npm start`: a small shop dispatches commands, and `keelq monitor --ui` works them off.
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { createCommandBus } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startRedis } from '@keelq/testkit';
import config from './keelq.config.js';
import { runShop } from './shop.js';

async function startPrivateRedis(): Promise<string> {
  const redis = await startRedis({ appendOnly: 'everysec' });
  process.on('exit', () => void redis.kill());
  console.error(`Started a private Redis, which ends with this demo. To look at it from another terminal:
  node apps/monitor/bin/keelq.js status --url ${redis.url} --prefix ${config.prefix}\n`);
  return redis.url;
}

/** The usual port if it is free, so that an open tab finds the demo again after a restart. */
function choosePort(): Promise<string> {
  return new Promise((resolve) => {
    const probe = createServer().on('error', () => resolve('0'));
    probe.listen(7420, '127.0.0.1', () => probe.close(() => resolve('7420')));
  });
}

/** Runs the real command line in this process, which it ends when it is done. */
async function keelq(...args: string[]): Promise<void> {
  const bin = new URL('../bin/keelq.js', import.meta.resolve('@keelq/monitor'));
  process.argv = [process.execPath, fileURLToPath(bin), ...args];
  await import(bin.href);
}

try {
  process.env.REDIS_URL ||= await startPrivateRedis();
  const repository = createRedisRepository({ url: process.env.REDIS_URL, prefix: config.prefix });
  await repository.writer.ping();
  const closing = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => closing.abort());
  void runShop(createCommandBus({ repository }), closing.signal);
} catch (error) {
  console.error(`keelq: ${(error as Error).message}`);
  process.exit(1);
}

const configFile = fileURLToPath(new URL('keelq.config.js', import.meta.url));
await keelq(
  'monitor',
  '--config',
  configFile,
  '--no-migrate',
  '--ui',
  '--port',
  await choosePort(),
  ...process.argv.slice(2),
);
