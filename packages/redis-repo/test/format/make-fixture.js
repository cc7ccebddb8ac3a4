/*
 * Writes version-N.json, for the format that the built packages store: node test/format/make-fixture.js
 * It never overwrites one. A fixture stands for what a released version left on users' servers.
 */
import { writeFile } from 'node:fs/promises';
import { createCommandBus, defineCommand, handle, PermanentError, runPending } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { startNode, startRedis, until } from '@keelq/testkit';
import { dump } from './dump.js';
import { FIFTY_YEARS_MS, handlersWith, PREFIX, writeFeatures } from './feature-scene.js';

// Keeps the paths of this checkout out of the stored errors.
Error.stackTraceLimit = 0;

const Note = defineCommand('note');
const Hold = defineCommand('hold');
const Fail = defineCommand('fail', { backoff: 20_000 });
const Mail = defineCommand('mail', { queue: 'mail' });
const Report = defineCommand('report', { queue: 'reports' });

const redis = await startRedis();
const repository = createRedisRepository({ url: redis.url });
const fail = handle(Fail, (permanent) => {
  throw permanent ? new PermanentError('No such account') : new Error('Try again');
});
const tenant = {
  dispatch(context, next) {
    if (context.id === 'rich') context.metadata.tenant = 7;
    return next();
  },
};
const bus = createCommandBus({ repository, handlers: [fail, handle(Note, () => {})], middleware: [tenant] });

/** Starts a process that takes one command and holds it. */
async function startHolder(id) {
  const args = [JSON.stringify({ url: redis.url, concurrency: 1, id })];
  const child = startNode(new URL('../faults/processes/worker.js', import.meta.url), { args });
  const isRunning = (worker) => worker.id === id && worker.running === 1;
  await until(async () => (await repository.inspector.status('default')).workers.some(isRunning));
  return child;
}

const features = createRedisRepository({ url: redis.url, prefix: PREFIX });
await writeFeatures(createCommandBus({ repository: features, handlers: handlersWith(() => 'first') }), features);
await features.close();

await bus.dispatch(Hold(), { id: 'running' });
const holder = await startHolder('dead');

await bus.dispatch(Note(), { id: 'finished', dedupeMs: FIFTY_YEARS_MS });
await bus.dispatch(Fail(true), { id: 'failed' });
await bus.dispatch(Fail(false), { id: 'retried' });
await bus.dispatch(Note(), { id: 'unreadable' });
await redis.call('HSET', 'command:pending', 'unreadable', Buffer.from([0xff, 0x00, 0x09, 0x80]));
await runPending(bus);

await bus.dispatch(Hold(), { id: 'suspect' });
for (const id of ['first-victim', 'second-victim']) {
  await (await startHolder(id)).kill('SIGKILL');
  await repository.inspector.releaseWorker(id);
}

const rich = { at: new Date(0), big: 2n ** 70n, map: new Map([['é', new Set([1])]]), bytes: Uint8Array.of(0, 255) };
await bus.dispatch(Note('generated id'));
await bus.dispatch(Note(), { id: 'ready' });
await bus.dispatch(Note(rich), { id: 'rich' });
await bus.dispatch(Note('x'.repeat(4100)), { id: 'large' });
await bus.dispatch(Note(), { id: 'low', priority: -5 });
await bus.dispatch(Note(), { id: 'high', priority: 5 });
await bus.dispatch(Note(), { id: 'due', delayMs: 1000 });
await bus.dispatch(Note(), { id: 'delayed', delayMs: FIFTY_YEARS_MS });
await bus.dispatch(Note(), { id: 'first-in-lane', orderingKey: 'account 1' });
await bus.dispatch(Note(), { id: 'blocked', orderingKey: 'account 1', priority: 9 });
await bus.dispatch(Mail(), { id: 'named' });
await repository.inspector.setPaused('reports', true);
await bus.dispatch(Report(), { id: 'paused' });
await holder.kill('SIGKILL');

const file = new URL(`version-${await redis.call('HGET', 'command:meta', 'format')}.json`, import.meta.url);
await writeFile(file, `${JSON.stringify(await dump(redis))}\n`, { flag: 'wx' }).finally(async () => {
  await repository.close();
  await redis.close();
});
