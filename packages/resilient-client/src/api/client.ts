import { type AnyRedisClientOptions, createClientPool, type RedisModules } from '@redis/client';
import type { ReconnectingNode } from '../connection/reconnecting-node.js';
import { Startup } from '../connection/startup.js';
import { clientFactory, createCommandless, withModules } from '../node-redis/factories.js';
import { commandOptionsOf, override } from '../node-redis/members.js';
import { createNode } from '../node-redis/route-client.js';
import { type ResilienceOptions, resolvePolicy } from '../retry/policy.js';
import { type AnyResilientClient, BACKEND, type Backend } from './backend.js';
import { checkUrl } from './url.js';

/** Without `modules`, the client has no method for any single command. */
export function buildClient(
  options: AnyRedisClientOptions & ResilienceOptions,
  modules?: RedisModules,
): AnyResilientClient {
  checkUrl(options);
  const policy = resolvePolicy(options);
  const startup = new Startup(policy, {
    target: () => describe(client.options),
    refusesEarlyCalls: options.disableOfflineQueue,
    attempt: () => node.connect(),
    stop: () => node.destroy(),
  });
  const node: ReconnectingNode = createNode(modules ? clientFactory(modules) : createCommandless, options, {
    policy,
    startup,
  });
  const { client } = node.socket;
  const backend: Backend = {
    recipe: () => ({ kind: 'client', options: withDatabase(options, node.transactions.database) }),
    submit: (call) => node.submit(call),
    primaryOptions: () => [{ ...options }],
  };
  override(client, {
    [BACKEND]: backend,
    async connect(): Promise<unknown> {
      if (node.state === 'closing') await node.close();
      await startup.connect();
      return this;
    },
    // A pool has no watchdog, so it keeps node-redis' own timeouts.
    createPool: (poolOptions?: object): object => createClientPool(withModules(options, modules ?? {}), poolOptions),
    duplicate(overrides?: object): object {
      return buildClient({ ...options, commandOptions: commandOptionsOf(this), ...overrides }, modules);
    },
  });
  return Object.create(client);
}

function describe({ socket }: AnyRedisClientOptions): string {
  const { path, host = 'localhost', port = 6379 } = socket as { path?: string; host?: string; port?: number };
  return `Redis at ${path ?? `${host}:${port}`}`;
}

/** A database in the URL wins over the option, so it is taken out. */
function withDatabase(options: AnyRedisClientOptions, database: number | undefined): object {
  if (database === undefined) return { ...options };
  const url = options.url?.replace(options.url.startsWith('unix:') ? /\?.*$/ : /(?<!\/)\/\d*(\?.*)?$/, '');
  return { ...options, url, database };
}
