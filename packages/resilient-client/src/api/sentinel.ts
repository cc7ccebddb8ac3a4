import type { RedisModules, RedisSentinelOptions } from '@redis/client';
import { Startup } from '../connection/startup.js';
import { createSentinelShell, withModules } from '../node-redis/factories.js';
import { override, type SentinelClient } from '../node-redis/members.js';
import { routeSentinel } from '../node-redis/route-sentinel.js';
import { type ResilienceOptions, resolvePolicy } from '../retry/policy.js';
import { SentinelNodes } from '../topology/sentinel-nodes.js';
import { type AnyResilientClient, BACKEND, type Backend } from './backend.js';

type Options = RedisSentinelOptions & ResilienceOptions;

export function buildSentinel(options: Options, modules: RedisModules): AnyResilientClient {
  const policy = resolvePolicy(options);
  const sentinel = createSentinelShell(withModules(options, modules));
  const nodes = new SentinelNodes(sentinel, options, policy);
  const startup = new Startup(policy, {
    target: () => `the Sentinel group "${options.name}"`,
    refusesEarlyCalls: options.nodeClientOptions?.disableOfflineQueue,
    attempt: () => nodes.connect(),
    stop: () => nodes.destroy(),
  });
  const backend: Backend = {
    recipe: () => ({ kind: 'sentinel', options: { ...options } }),
    submit: (call) => startup.whenOpen(call.name, () => nodes.main.submit(call)),
    primaryOptions() {
      const { RESP, nodeClientOptions: own } = options;
      return nodes.primary ? [{ RESP, ...own, socket: { ...own?.socket, ...nodes.primary } }] : [];
    },
  };
  routeSentinel(sentinel, startup, nodes);
  routeLifecycle(sentinel, startup, nodes);
  override(sentinel, {
    [BACKEND]: backend,
    duplicate(overrides?: object): object {
      return buildSentinel({ ...options, commandOptions: this.commandOptions, ...overrides } as Options, modules);
    },
    getMasterNode: () => nodes.primary,
    getSentinelNode: () => nodes.watch.current,
    getReplicaNodes: () => new Map([...nodes.replicas.values()].map(({ address, nodes }) => [address, nodes.length])),
  });
  return Object.create(sentinel);
}

function routeLifecycle(sentinel: SentinelClient, startup: Startup, nodes: SentinelNodes): void {
  const end = async (stop: () => unknown): Promise<void> => {
    const wasOpen = startup.state !== 'closed';
    startup.close();
    await stop();
    if (wasOpen) sentinel.emit('end');
  };
  override(sentinel, {
    get isOpen(): boolean {
      return startup.state !== 'closed';
    },
    get isReady(): boolean {
      return nodes.isReady;
    },
    async connect(): Promise<unknown> {
      if (startup.state === 'closed') sentinel.emit('connect');
      await startup.connect();
      return this;
    },
    close: () => end(() => nodes.close()),
    destroy: () => end(() => nodes.destroy()),
  });
}
