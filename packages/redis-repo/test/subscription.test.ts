import { createResilientClient, createResilientSentinel } from '@keelq/resilient-client';
import { startCluster, startSentinel, until } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { Connection } from '../src/transport/connection.js';
import { Subscription } from '../src/transport/subscription.js';
import { PATIENT, test } from './faults/scene.js';

async function subscribe(scene, options) {
  if (options.client) scene.own({ close: () => options.client.destroy() });
  const connection = scene.own(new Connection(options));
  await connection.open();
  const changes = [];
  const messages = [];
  const listener = { onMessage: (text) => messages.push(text), onChange: (subscribed) => changes.push(subscribed) };
  const subscription = new Subscription(connection, 'news', listener);
  await subscription.ready();
  const changed = (count) => until(() => changes.length >= count && subscription.subscribed, PATIENT);
  async function hears(server) {
    await server.call('EVAL', "return redis.call('PUBLISH', 'news', ARGV[1])", 0, 'héllo');
    expect(await until(() => messages.pop(), PATIENT)).toBe('héllo');
  }
  return { connection, subscription, changes, changed, hears };
}

async function subscribersOn(server): Promise<number> {
  return (await server.call('PUBSUB', 'NUMSUB', 'news'))[1];
}

describe.concurrent('a subscription', () => {
  test.for([2, 3])('reports a gap and comes back, in RESP%i', async (RESP, { scene }) => {
    const redis = await scene.redis();
    const client = createResilientClient({ url: redis.url, RESP });
    const { connection, subscription, changes, changed, hears } = await subscribe(scene, { client });
    await changed(1);
    subscription.check();
    await hears(redis);

    await redis.call('CLIENT', 'KILL', 'TYPE', 'pubsub');
    await changed(3);
    await hears(redis);
    await connection.close();
    await until(async () => (await subscribersOn(redis)) === 0);
    expect(changes).toEqual([true, false, true]);
  });

  test('stays unsubscribed while the channel is denied', async ({ scene }) => {
    const redis = await scene.redis();
    await redis.call('ACL', 'SETUSER', 'default', 'resetchannels');
    const { subscription, changes, changed, hears } = await subscribe(scene, { url: redis.url });
    expect([subscription.subscribed, changes]).toEqual([false, []]);

    await redis.call('ACL', 'SETUSER', 'default', 'allchannels');
    await changed(1);
    await hears(redis);
  });

  test('replaces a silent socket when checked', async ({ scene }) => {
    const redis = await scene.redis();
    const proxy = await scene.proxy(redis);
    const { subscription, changes, changed, hears } = await subscribe(scene, { url: proxy.url });
    await changed(1);
    proxy.blackhole();
    subscription.check();
    await until(() => !subscription.subscribed, { timeoutMs: 12_000 });
    await proxy.heal();
    await changed(3);
    await hears(redis);
    expect(changes).toEqual([true, false, true]);
  });

  test('follows the main client to another server behind the same address', async ({ scene }) => {
    const [old, next] = await Promise.all([scene.redis(), scene.redis()]);
    const proxy = await scene.proxy(old);
    const { changed, hears } = await subscribe(scene, { url: proxy.url });
    await changed(1);
    proxy.retarget(next);
    await old.call('CLIENT', 'KILL', 'TYPE', 'normal');
    await changed(3);
    await hears(next);
  });

  test('follows the primary that Sentinel names', async ({ scene }) => {
    const group = scene.own(await startSentinel());
    const { changed } = await subscribe(scene, { client: createResilientSentinel(group.clientOptions) });
    await changed(1);
    await group.failover();
    await until(async () => (await subscribersOn(group.primary)) === 1, PATIENT);
  });

  test('holds one connection to a cluster, and moves when that node dies', async ({ scene }) => {
    const cluster = scene.own(await startCluster({ shards: 2 }));
    const { connection, changed, hears } = await subscribe(scene, { url: cluster.nodes[0].url });
    await changed(1);
    const counts = await Promise.all(cluster.nodes.map(subscribersOn));
    expect([connection.sharded, counts.filter(Boolean)]).toEqual([true, [1]]);
    for (const node of cluster.nodes.slice(0, 2)) await hears(node);

    await cluster.nodes[counts.indexOf(1)].kill();
    await changed(3);
    await hears(cluster.nodes[1 - counts.indexOf(1)]);
  });
});
