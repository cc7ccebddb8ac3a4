import { randomUUID } from 'node:crypto';
import {
  type AnyRedisClientOptions,
  createCluster,
  createSentinel,
  RedisClient,
  type RedisClusterOptions,
  type RedisModules,
  type RedisSentinelOptions,
} from '@redis/client';
import {
  type ClusterClient,
  type CreateClient,
  type NodeClient,
  type SentinelClient,
  withoutDefaultTimeout,
} from './members.js';

export const NO_MODULES: RedisModules = {};

/** Adds the modules that every client has to those that the options name. */
export function withModules<Options extends { modules?: object }>(options: Options, modules: RedisModules): Options {
  return { ...options, modules: { ...modules, ...options.modules } };
}

const stockFactories = new Map<RedisModules, Map<unknown, CreateClient>>();

/** `createClient` builds a new class for each set of options, which is slow. The usual classes are built once. */
export function clientFactory(modules: RedisModules): CreateClient {
  const byProtocol = stockFactories.get(modules) ?? new Map<unknown, CreateClient>();
  stockFactories.set(modules, byProtocol);
  return (options) => {
    if (options.modules || options.functions || options.scripts) {
      return RedisClient.create(withModules(options, modules));
    }
    const create = byProtocol.get(options.RESP) ?? RedisClient.factory({ modules, RESP: options.RESP });
    byProtocol.set(options.RESP, create);
    return create(options);
  };
}

/** A client with `sendCommand` and subscriptions alone, which spares a process the 20 ms that building a class takes. */
export const createCommandless: CreateClient = (options) => new RedisClient(options);

/** node-redis supplies the methods and never connects: it would repeat any write, and wait without a deadline. */
export function createSentinelShell(options: RedisSentinelOptions): SentinelClient {
  return (createSentinel(withoutDefaultTimeout(options)) as unknown as SentinelClient)._self;
}

/**
 * A cluster client whose connections are all made by `createNode`, for which node-redis has no option.
 *
 * The cluster gets the class of its nodes from `RedisClient.factory`, which reuses its last class when it is given the
 * same options again. So a class is built here first, for options with a random field that no other client can have,
 * and is given a parent whose constructor calls `createNode`. Only that class is changed, and only this cluster has it.
 */
export function createClusterWithNodes(
  options: RedisClusterOptions,
  createNode: (create: CreateClient, options: AnyRedisClientOptions) => object,
): ClusterClient {
  // Nodes always reconnect, which leaves `reconnectStrategy: false` as the mark of a discovery connection.
  const defaults = { ...options.defaults, socket: { ...options.defaults?.socket, reconnectStrategy: undefined } };
  const unique = { ...withoutDefaultTimeout(options), defaults, nodeClassId: randomUUID() };
  const sample = RedisClient.factory(unique)({}) as unknown as NodeClient;
  const NodeClass = sample.constructor;
  sample.destroy();
  const create: CreateClient = (nodeOptions) => Reflect.construct(RedisClient, [nodeOptions], NodeClass);
  Object.setPrototypeOf(NodeClass, function ResilientNode(nodeOptions: AnyRedisClientOptions): object {
    return createNode(create, nodeOptions);
  });
  return (createCluster(unique) as unknown as ClusterClient)._self;
}
