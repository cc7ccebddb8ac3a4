import { type AnyRedisClientOptions, RedisClient, RedisCluster, RedisSentinel } from 'redis';
import type { View } from '../node-redis/members.js';
import { type AnyResilientClient, type ClientRecipe, findBackend } from './backend.js';
import { createResilientClient } from './client.js';
import { createResilientCluster } from './cluster.js';
import { createResilientSentinel } from './sentinel.js';

const PLAIN_CLASSES = [
  ['client', RedisClient],
  ['sentinel', RedisSentinel],
  ['cluster', RedisCluster],
] as const;

/** How to open more connections like this client's, be it a resilient or a plain node-redis one. */
export function recipeOf(client: object): ClientRecipe {
  const backend = findBackend(client);
  if (backend) return backend.recipe();
  for (const [kind, Class] of PLAIN_CLASSES) {
    if (client instanceof Class)
      return { kind, options: plainData(optionsOf(client as unknown as View, Class.prototype)) };
  }
  throw new TypeError(
    'Expected a client, Sentinel client or Cluster client from @keelq/resilient-client or from the same copy of ' +
      'the "redis" package that it uses. Pools and other Redis libraries are not supported',
  );
}

/** Makes a resilient client that is not yet connected. */
export function createFromRecipe({ kind, options }: ClientRecipe): AnyResilientClient {
  if (kind === 'client') return createResilientClient(options);
  if (kind === 'sentinel') return createResilientSentinel(options as never);
  if (kind === 'cluster') return createResilientCluster(options as never);
  throw new TypeError(`A recipe's kind must be 'client', 'sentinel' or 'cluster', not ${String(kind)}`);
}

/** A Sentinel client shows its options only to the constructor that `duplicate()` calls, so one stands in for it. */
function optionsOf(client: View, { duplicate }: { duplicate(): unknown }): AnyRedisClientOptions {
  function capture(options: object): object {
    return options;
  }
  const standIn = Object.assign(Object.create({ constructor: capture }), { _self: client._self });
  return duplicate.call(standIn) as AnyRedisClientOptions;
}

/** Leaves out what node-redis added or holds for that one client, and what only gives it methods. */
function plainData(options: AnyRedisClientOptions): object {
  const omitted = new Set(['modules', 'functions', 'scripts', 'himportRegistry', 'clientSideCache', 'commandOptions']);
  if (options.password) omitted.add('credentialsProvider');
  return Object.fromEntries(Object.entries(options).filter(([name]) => !omitted.has(name)));
}
