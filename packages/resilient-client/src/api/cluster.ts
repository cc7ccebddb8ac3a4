import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RedisClusterOptions, RedisModules } from '@redis/client';
import { hostNameOf, withServerName } from '../connection/server-name.js';
import { Startup } from '../connection/startup.js';
import { createClusterWithNodes, withModules } from '../node-redis/factories.js';
import { type ClusterClient, commandOptionsOf, override } from '../node-redis/members.js';
import { routeCluster, submitByKey } from '../node-redis/route-cluster.js';
import { type ResilienceOptions, resolvePolicy } from '../retry/policy.js';
import { ClusterNodes } from '../topology/cluster-nodes.js';
import { type AnyResilientClient, BACKEND, type Backend } from './backend.js';
import { checkUrl } from './url.js';

type Options = RedisClusterOptions & ResilienceOptions;

export function buildCluster(options: Options, modules: RedisModules): AnyResilientClient {
  for (const { url, socket } of options.rootNodes ?? [])
    checkUrl({ url, socket: { ...options.defaults?.socket, ...socket } });
  const policy = resolvePolicy(options);
  const cluster = createClusterWithNodes(withModules(options, modules), (create, nodeOptions) =>
    nodes.create(create, withServerName(nodeOptions, clusterNameOf(options))),
  );
  const nodes: ClusterNodes = new ClusterNodes(cluster, policy);
  const startup = new Startup(policy, {
    target: () => 'the Redis Cluster',
    refusesEarlyCalls: options.defaults?.disableOfflineQueue,
    attempt: () => nodes.connect(),
    stop: () => nodes.destroy(),
  });
  routeCluster(cluster, startup, nodes);
  routeLifecycle(cluster, startup, nodes);
  override(cluster, {
    [BACKEND]: backendOf(cluster, options, startup, nodes),
    duplicate(overrides?: object): object {
      return buildCluster({ ...options, commandOptions: commandOptionsOf(this), ...overrides } as Options, modules);
    },
  });
  return Object.create(cluster);
}

function clusterNameOf({ rootNodes }: Options): string | undefined {
  return rootNodes.map(hostNameOf).find(Boolean);
}

function routeLifecycle(cluster: ClusterClient, startup: Startup, nodes: ClusterNodes): void {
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
    get isOpen(): boolean {
      return startup.state !== 'closed';
    },
    get isReady(): boolean {
      return startup.state === 'open' && nodes.allPrimariesReady;
    },
    async connect(): Promise<unknown> {
      if (startup.state !== 'closed') throw new Error('Cluster already open');
      await startup.connect();
      return this;
    },
    close,
    quit: close,
    destroy,
    disconnect: async () => destroy(),
  });
}

function backendOf(cluster: ClusterClient, options: Options, startup: Startup, nodes: ClusterNodes): Backend {
  return {
    recipe: () => ({ kind: 'cluster', options: { ...options } }),
    primaries: () => startup.whenOpen('CLUSTER', async () => nodes.primaries.map(({ address }) => address)),
    primaryOptions: () =>
      nodes.primaries.map(({ address, host, port }) => {
        const { RESP, defaults, nodeAddressMap: map } = options;
        const mapped = typeof map === 'function' ? map(address) : map?.[address];
        const socket = { ...defaults?.socket, ...(mapped ?? { host, port }) };
        return withServerName({ ...defaults, RESP, socket }, clusterNameOf(options));
      }),
    submit(call, key, address) {
      if (key === undefined || address !== undefined) {
        return startup.whenOpen(call.name, () => nodes.submitToPrimary(call, address));
      }
      return submitByKey(cluster, nodes, call, key);
    },
  };
}
