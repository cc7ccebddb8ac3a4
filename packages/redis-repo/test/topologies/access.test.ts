import { readdirSync, readFileSync } from 'node:fs';
import { inspect as show } from 'node:util';
import { COMMAND_STATES, createCommandBus, defineCommand, defineSchedule, handle, PermanentError } from '@keelq/core';
import { createResilientClient } from '@keelq/resilient-client';
import { startCluster, until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { failureOf, Hold, Note, PATIENT, test, times } from '../faults/scene.js';

const MANUAL = readFileSync(new URL('../../../../docs/reference/redis.md', import.meta.url), 'utf8');
const PASSWORD = 'change-me';

/** The words of the manual's `ACL SETUSER` command for this user, which may span lines. */
function documented(user: string): string[] {
  const [command] = new RegExp(`ACL SETUSER ${user} (.*\\\\\\n)*.*`).exec(MANUAL);
  return command.split(/[\s\\]+/).map((word) => word.replaceAll("'", ''));
}

/** What the manual adds for a cluster and for `waitForReplicas`. */
const CLUSTER_RULES = /On a cluster, add `([^`]+)`/.exec(MANUAL)[1].split(' ');

const LUA = new URL('../../lua/', import.meta.url);

/** The commands that any script may call, including on paths that no test here takes. */
async function commandsInLua(server): Promise<string[]> {
  const files = readdirSync(LUA, { recursive: true }).filter((path) => path.endsWith('.lua'));
  const words = files.flatMap((path) => readFileSync(new URL(path, LUA), 'utf8').match(/(?<=')[A-Z]{3,}(?=')/g) ?? []);
  return (await server.call('COMMAND', 'INFO', ...new Set(words))).filter(Boolean).map(([name]) => name);
}

const Mail = defineCommand('mail', { queue: 'mail' });
const Doomed = defineCommand('doomed', { backoff: 1, maxAttempts: 2 });
const Kept = defineCommand('kept', { keepCompleted: { count: 1 } });
const Nap = defineCommand('nap');
const Unknown = defineCommand('unknown');

function urlOf(server, user: string, password = PASSWORD): string {
  return Object.assign(new URL(server.url), { username: user, password }).href;
}

function connect(scene, server, user: string) {
  const client = createResilientClient({ ...server.clientOptions, url: urlOf(server, user) });
  scene.own({ close: () => client.isOpen && client.destroy() });
  return { client };
}

/** Every kind of dispatch. The worker must be running. */
async function produce(bus) {
  const routes = [{}, { id: 'once', dedupeMs: 1 }, { delayMs: 5 }, { priority: 1 }, { orderingKey: 'key' }];
  for (const options of [...routes, ...routes]) await bus.dispatch(Note(), options);
  for (const options of [{ tenant: 'acme' }, { debounce: { key: 'doc', waitMs: 5 } }])
    await bus.dispatch(Note(), options);
  await bus.dispatchMany([Mail(), Note('x'.repeat(5000)), Doomed(), Kept(), Kept()]);
  expect(await bus.request(Mail(21))).toBe(42);
  await expect(bus.request(Doomed())).rejects.toMatchObject({ code: 'KEELQ_PERMANENT' });
}

function startWorking(scene, target) {
  const mail = handle(Mail, (n) => 2 * n);
  const doomed = handle(Doomed, (_, { attempt }) => {
    throw attempt === 1 ? new Error('Again') : new PermanentError();
  });
  return scene.worker(target, {
    handlers: [mail, doomed, handle(Kept, () => 1), handle(Nap, (_, { step }) => step.sleep('nap', 600_000))],
    limits: { mail: { concurrency: 5, rate: { max: 100, perMs: 1 } } },
    schedules: [defineSchedule('tick', Note(), { everyMs: 1000 })],
  });
}

/** Every call that the monitor makes, with commands in every state. The worker must be running. */
async function inspect(repository, bus, { ran, worker, eventsOf }) {
  const { inspector } = repository;
  const [running, blocked] = await bus.dispatchMany(times(2, Hold), { orderingKey: 'held' });
  const delayed = await bus.dispatchMany(times(2, Note), { delayMs: 600_000 });
  await ran((await bus.dispatch(Hold())).id);
  await bus.dispatchMany([Unknown(), Nap()]);
  await until(() => eventsOf('suspended')[0], PATIENT);
  await ran(running.id);
  await until(async () => (await inspector.status('default')).unhandled[0], PATIENT);
  await inspector.setPaused('default', true);
  const ready = await bus.dispatchMany(times(300, Note));
  for (const queue of await inspector.queues()) {
    await Promise.all([inspector.status(queue), inspector.history(queue), inspector.failureGroups(queue)]);
  }
  for (const state of COMMAND_STATES) {
    expect((await inspector.list({ queue: 'default', state })).commands).not.toEqual([]);
  }
  expect(await inspector.find('default', running.id)).toMatchObject({ worker: worker.id });
  for await (const ids of inspector.select('default', 'failed')) await inspector.apply('retry', 'default', ids);
  expect(await inspector.apply('run-now', 'default', [delayed[0].id])).toBe(1);
  expect(await inspector.apply('cancel', 'default', [blocked.id, running.id, ready[0].id, ready[299].id])).toBe(4);
  await repository.markAsFailed(delayed[1].id);
  await inspector.releaseWorker(worker.id);
  await until(() => eventsOf('lease-lost').length > 0, PATIENT);
  await inspector.setPaused('default', false);
  await ran(ready[298].id);
  for await (const ids of inspector.select('default', 'pending')) await inspector.apply('delete', 'default', ids);
  expect((await repository.describeServers())[0].evictionPolicy).toBe('noeviction');
}

/** Refusals other than of CLIENT, which the client tries on a new connection and does without. */
async function refusals(server): Promise<string[]> {
  const log = await server.call('ACL', 'LOG', 128);
  return log.map((entry) => entry[entry.indexOf('object') + 1]).filter((command) => !command.startsWith('client'));
}

function grantedCommands(): string[] {
  return documented('keelq')
    .filter((rule) => rule.startsWith('+'))
    .map((rule) => rule.slice(1).split('|')[0]);
}

describe.concurrent('the ACL user of the manual, over TLS', () => {
  test('may do all that producers, workers and the monitor do, and is granted nothing else', async ({ scene }) => {
    const redis = await scene.redis({ tls: true, password: 'admin' });
    await redis.call(...documented('keelq'));
    const working = await startWorking(scene, connect(scene, redis, 'keelq'));
    const producer = scene.repository(connect(scene, redis, 'keelq'));
    const bus = createCommandBus({ repository: producer });

    await produce(bus);
    await bus.dispatch(Note('x'.repeat(2 ** 20)));
    await inspect(scene.repository(connect(scene, redis, 'keelq')), bus, working);
    // An idle worker's check comes only every few seconds.
    await until(async () => (await redis.call('INFO', 'commandstats')).includes('cmdstat_mget:'), PATIENT);
    await producer.close();
    await working.worker.stop();

    expect(await refusals(redis)).toEqual([]);
    expect(working.eventsOf('storage-down')).toEqual([]);
    const [granted, inLua] = [grantedCommands(), await commandsInLua(redis)];
    expect(inLua.length).toBeGreaterThan(30);
    expect(inLua.filter((command) => !granted.includes(command))).toEqual([]);
    const stats = await redis.call('INFO', 'commandstats');
    expect(granted.filter((command) => !inLua.includes(command) && !stats.includes(`cmdstat_${command}:`))).toEqual([]);
  });

  test.for([
    ['channels', /^&/],
    ['the commands of channels', /^&|^\+(subscribe|pub)/],
  ])('works by polling without %s', async ([, withheld], { scene }) => {
    const redis = await scene.redis();
    await redis.call(...documented('keelq').filter((rule) => !withheld.test(rule)), 'resetchannels');
    const target = { url: urlOf(redis, 'keelq') };
    const { ran, eventsOf, worker } = await startWorking(scene, target);
    const bus = scene.producer(target);

    await produce(bus);
    const { id } = await bus.dispatch(Hold());
    await ran(id);
    await bus.cancel(Hold, id);
    await until(() => eventsOf('discarded')[0], PATIENT);
    const sentAt = performance.now();
    expect(await bus.request(Mail(1))).toBe(2);
    expect(performance.now() - sentAt).toBeLessThan(3000);
    expect(await refusals(redis)).not.toEqual([]);
    expect([worker.health().status, eventsOf('storage-down'), eventsOf('lease-lost')]).toEqual(['up', [], []]);
  });

  test('work on a cluster with the rules that the manual adds', async ({ scene }) => {
    const cluster = scene.own(await startCluster({ shards: 2 }));
    for (const node of cluster.nodes) await node.call(...documented('keelq'), ...CLUSTER_RULES);
    const target = { url: urlOf(cluster.nodes[0], 'keelq') };
    await startWorking(scene, target);

    await produce(scene.producer(target));
    for (const node of cluster.nodes) expect(await refusals(node)).toEqual([]);
  });

  test('a wrong password and an unknown certificate are refused clearly, without the password', async ({ scene }) => {
    const redis = await scene.redis({ tls: true, password: 'admin' });
    for (const [target, cause] of [
      [connect(scene, redis, 'nobody'), /WRONGPASS/],
      [{ url: urlOf(redis, 'default') }, /certificate/],
    ]) {
      const { error } = await failureOf(() => scene.producer(target).dispatch(Note()));
      expect(error).toMatchObject({ outcome: 'not-stored', message: expect.stringMatching(cause) });
      expect(show(error, { depth: 10 })).not.toContain(PASSWORD);
    }
  });
});
