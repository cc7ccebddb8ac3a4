import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type AnyRedisClientOptions,
  createCluster,
  RedisClient,
  RedisCluster,
  type RedisClusterOptions,
  type RedisClusterType,
  type RedisFunctions,
  type RedisModules,
  type RedisScripts,
  type RespVersions,
  type TypeMapping,
} from 'redis';
import type { CreateClient } from '../connection/node-socket.js';
import { Startup } from '../connection/startup.js';
import {
  type ClusterClient,
  type Empty,
  type Method,
  override,
  overrideCommand,
  type Parser,
  SUBSCRIPTION_METHODS,
  withoutDefaultTimeout,
} from '../node-redis/members.js';
import { asPartialFailure, NotRunError } from '../retry/errors.js';
import { type ResilienceOptions, resolvePolicy } from '../retry/policy.js';
import { ClusterNodes } from '../topology/cluster-nodes.js';
import { BACKEND, type Backend } from './backend.js';
import { checkUrl } from './url.js';

type Options = RedisClusterOptions & ResilienceOptions;

const native = RedisCluster.prototype as unknown as ClusterClient & Record<string, Method>;

/** node-redis' `createCluster`, with deadlines and with retries of whatever is safe to repeat. */
export function createResilientCluster<
  M extends RedisModules = Empty,
  F extends RedisFunctions = Empty,
  S extends RedisScripts = Empty,
  RESP extends RespVersions = 3,
  TYPE_MAPPING extends TypeMapping = Empty,
>(
  options: RedisClusterOptions<M, F, S, RESP, TYPE_MAPPING> & ResilienceOptions,
): RedisClusterType<M, F, S, RESP, TYPE_MAPPING> {
  return Object.create(build({ ...options } as Options));
}

function build(options: Options): ClusterClient {
  for (const { url, socket } of options.rootNodes ?? [])
    checkUrl({ url, socket: { ...options.defaults?.socket, ...socket } });
  const policy = resolvePolicy(options);
  const cluster = createWithOwnNodes(options, (create, nodeOptions) => nodes.create(create, nodeOptions));
  const nodes: ClusterNodes = new ClusterNodes(cluster, policy);
  const startup = new Startup(policy, {
    target: () => 'the Redis Cluster',
    attempt: () => nodes.connect(),
    stop: () => nodes.destroy(),
  });
  routeCommands(cluster, startup, nodes);
  const close = async (): Promise<void> => {
    if (startup.state === 'connecting') nodes.destroy();
    // node-redis takes a few microtasks to hand a call to its node.
    else if (startup.state === 'open') await nextTurn();
    startup.close();
    await nodes.close();
  };
  const destroy = (): void => {
    startup.close();
    nodes.destroy();
  };
  override(cluster, {
    [BACKEND]: backendOf(cluster, options, startup, nodes),
    get isOpen(): boolean {
      return startup.state !== 'closed';
    },
    get isReady(): boolean {
      return startup.state === 'open' && nodes.allPrimariesReady;
    },
    async connect(): Promise<unknown> {
      await startup.connect();
      return this;
    },
    duplicate(overrides?: object): object {
      return createResilientCluster({ ...options, commandOptions: this._commandOptions, ...overrides } as Options);
    },
    close,
    quit: close,
    destroy,
    disconnect: async () => destroy(),
  });
  return cluster;
}

/**
 * The cluster client asks `RedisClient.factory` once, in its constructor, how to make the clients for its nodes.
 * That is answered differently for the length of that synchronous call.
 */
function createWithOwnNodes(
  options: Options,
  createNode: (create: CreateClient, options: AnyRedisClientOptions) => object,
): ClusterClient {
  const { factory } = RedisClient;
  RedisClient.factory = ((config: never) => {
    const create = factory(config) as CreateClient;
    return (nodeOptions: AnyRedisClientOptions) => createNode(create, nodeOptions);
  }) as unknown as typeof factory;
  // Nodes always reconnect, which leaves `reconnectStrategy: false` as the mark of a discovery connection.
  const defaults = { ...options.defaults, socket: { ...options.defaults?.socket, reconnectStrategy: undefined } };
  try {
    return (createCluster({ ...withoutDefaultTimeout(options), defaults }) as unknown as ClusterClient)._self;
  } finally {
    RedisClient.factory = factory;
  }
}

function routeCommands(cluster: ClusterClient, startup: Startup, nodes: ClusterNodes): void {
  const nameOf = (parser: Parser): string => String(parser.redisArgs[0] ?? 'MULTI').toUpperCase();
  const findClient = cluster._slots.getClientAndSlotNumber.bind(cluster._slots);
  override(cluster._slots, {
    getClientAndSlotNumber: (...args: unknown[]) =>
      startup.whenOpen('pipeline', () =>
        findClient(...args).catch((cause: Error) => {
          void nodes.refresh();
          throw new NotRunError('cluster', new Error('No node serves the slot of this key', { cause }));
        }),
      ),
  });
  override(cluster, {
    _executeWithPolicies: (parser: Parser, ...rest: unknown[]) =>
      startup.whenOpen(nameOf(parser), () => native._executeWithPolicies.call(cluster, parser, ...rest)),
    _execute(parser: Parser, ...rest: unknown[]): Promise<unknown> {
      const reply = startup.whenOpen(nameOf(parser), () => native._execute.call(cluster, parser, ...rest));
      // Only a command that is split over several nodes passes this last argument as undefined.
      const isPart = rest.length === 5 && rest[4] === undefined;
      return isPart ? reply.catch((error: Error) => Promise.reject(asPartialFailure(error))) : reply;
    },
  });
  for (const method of SUBSCRIPTION_METHODS) {
    const name = method.toUpperCase();
    overrideCommand(cluster, method, (...args: unknown[]) =>
      startup.whenOpen(name, () => (native[name] as Method).apply(cluster, args)),
    );
  }
}

function backendOf(cluster: ClusterClient, options: Options, startup: Startup, nodes: ClusterNodes): Backend {
  return {
    recipe: () => ({ kind: 'cluster', options: { ...options } }),
    primaries: () => startup.whenOpen('CLUSTER', async () => cluster._slots.masters.map(({ address }) => address)),
    primaryOptions: () =>
      cluster._slots.masters.map(({ address, host, port }) => {
        const { RESP, defaults, nodeAddressMap: map } = options;
        const mapped = typeof map === 'function' ? map(address) : map?.[address];
        return { ...defaults, RESP, socket: { ...defaults?.socket, ...(mapped ?? { host, port }) } };
      }),
    submit(call, key, address) {
      if (key === undefined || address !== undefined) {
        return startup.whenOpen(call.name, () => nodes.submitToPrimary(call, address));
      }
      const parser = { firstKey: key, redisArgs: call.args };
      return cluster._execute(parser, false, call.options, (client: object, routed: object) => {
        call.options = routed;
        return nodes.nodeOf(client).submit(call);
      });
    },
  };
}
