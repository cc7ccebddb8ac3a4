import {
  createSentinel,
  type RedisFunctions,
  type RedisModules,
  type RedisScripts,
  RedisSentinel,
  type RedisSentinelOptions,
  type RedisSentinelType,
  type RespVersions,
  type TypeMapping,
} from 'redis';
import { Startup } from '../connection/startup.js';
import {
  type Empty,
  type Method,
  type NodeClient,
  override,
  overrideCommand,
  type SentinelClient,
  type SentinelLease,
  SUBSCRIPTION_METHODS,
  withoutDefaultTimeout,
} from '../node-redis/members.js';
import { type ResilienceOptions, resolvePolicy } from '../retry/policy.js';
import { SentinelNodes } from '../topology/sentinel-nodes.js';
import { BACKEND, type Backend } from './backend.js';

type Options = RedisSentinelOptions & ResilienceOptions;
type Work = (client: NodeClient) => Promise<unknown>;

/** node-redis' `createSentinel`, with deadlines and with retries of whatever is safe to repeat. */
export function createResilientSentinel<
  M extends RedisModules = Empty,
  F extends RedisFunctions = Empty,
  S extends RedisScripts = Empty,
  RESP extends RespVersions = 3,
  TYPE_MAPPING extends TypeMapping = Empty,
>(
  options: RedisSentinelOptions<M, F, S, RESP, TYPE_MAPPING> & ResilienceOptions,
): RedisSentinelType<M, F, S, RESP, TYPE_MAPPING> {
  return Object.create(build({ ...options } as Options));
}

/** node-redis supplies the methods and never connects: it would repeat any write, and wait without a deadline. */
function build(options: Options): SentinelClient {
  const policy = resolvePolicy(options);
  const sentinel = (createSentinel(withoutDefaultTimeout(options)) as unknown as SentinelClient)._self;
  const nodes = new SentinelNodes(sentinel, options, policy);
  const startup = new Startup(policy, {
    target: () => `the Sentinel group "${options.name}"`,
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
  routeCommands(sentinel, startup, nodes);
  routeLifecycle(sentinel, startup, nodes);
  override(sentinel, {
    [BACKEND]: backend,
    duplicate(overrides?: object): object {
      return createResilientSentinel({ ...options, commandOptions: this.commandOptions, ...overrides } as Options);
    },
    getMasterNode: () => nodes.primary,
    getSentinelNode: () => nodes.watch.current,
    getReplicaNodes: () => new Map([...nodes.replicas.values()].map(({ address, nodes }) => [address, nodes.length])),
  });
  return sentinel;
}

function routeCommands(sentinel: SentinelClient, startup: Startup, nodes: SentinelNodes): void {
  override(sentinel, {
    _execute: (isReadonly: boolean, work: Work) =>
      startup.whenOpen('Sentinel', () => work((isReadonly ? nodes.reader : nodes.main).socket.client)),
    async acquire(): Promise<SentinelLease> {
      // node-redis' own lease only counts towards masterPoolSize.
      const lease = await (RedisSentinel.prototype as unknown as SentinelClient).acquire.call(this);
      return startup
        .whenOpen('acquire', async () => routeLease(lease, startup, nodes))
        .catch((error: Error) => {
          lease.release();
          throw error;
        });
    },
    async use(work: (lease: SentinelLease) => Promise<unknown>): Promise<unknown> {
      const lease = await this.acquire();
      try {
        return await work(lease);
      } finally {
        lease.release();
      }
    },
  });
  for (const method of SUBSCRIPTION_METHODS) {
    overrideCommand(sentinel, method, (...args: unknown[]) =>
      startup.whenOpen(method.toUpperCase(), () =>
        (nodes.subscriber.socket.client as unknown as Record<typeof method, Method>)[method](...args),
      ),
    );
  }
}

function routeLease(lease: SentinelLease, startup: Startup, nodes: SentinelNodes): SentinelLease {
  const follower = nodes.lease();
  const release = lease.release.bind(lease);
  let released = false;
  override(lease._self, {
    get isOpen(): boolean {
      return startup.state === 'open';
    },
    get isReady(): boolean {
      return follower.node.isReady;
    },
    async _execute(_isReadonly: boolean, work: Work): Promise<unknown> {
      if (released) throw new Error('Attempted execution on released RedisSentinelClient lease');
      return work(follower.node.socket.client);
    },
    release(): void {
      release();
      released = true;
      nodes.release(follower);
    },
  });
  return lease;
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
