import type {
  AnyRedisClientOptions,
  RedisClientOptions,
  RedisClientType,
  RedisFunctions,
  RedisModules,
  RedisScripts,
  RespVersions,
  TypeMapping,
} from 'redis';
import { createClientPool } from 'redis';
import type { ReconnectingNode } from '../connection/reconnecting-node.js';
import { Startup } from '../connection/startup.js';
import { createPlainClient, type Empty, override } from '../node-redis/members.js';
import { createNode } from '../node-redis/route-client.js';
import { type ResilienceOptions, resolvePolicy } from '../retry/policy.js';
import { BACKEND, type Backend } from './backend.js';
import { checkUrl } from './url.js';

/** node-redis' `createClient`, with deadlines and with retries of whatever is safe to repeat. */
export function createResilientClient<
  M extends RedisModules = Empty,
  F extends RedisFunctions = Empty,
  S extends RedisScripts = Empty,
  RESP extends RespVersions = 3,
  TYPE_MAPPING extends TypeMapping = Empty,
>(
  options?: RedisClientOptions<M, F, S, RESP, TYPE_MAPPING> & ResilienceOptions,
): RedisClientType<M, F, S, RESP, TYPE_MAPPING> {
  return Object.create(build({ ...options } as AnyRedisClientOptions));
}

function build(options: AnyRedisClientOptions & ResilienceOptions): object {
  checkUrl(options);
  const policy = resolvePolicy(options);
  const startup = new Startup(policy, {
    target: () => describe(client.options),
    attempt: () => node.connect(),
    stop: () => node.destroy(),
  });
  const node: ReconnectingNode = createNode(createPlainClient, options, { policy, startup });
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
    createPool: (poolOptions?: object): object => createClientPool({ ...options }, poolOptions),
    duplicate(overrides?: object): object {
      return createResilientClient({ ...options, commandOptions: this._commandOptions, ...overrides } as Empty);
    },
  });
  return client;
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
