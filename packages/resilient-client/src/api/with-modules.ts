// The drop-in functions. They add the same modules as the "redis" package does, and return the same types.
import bloom from '@redis/bloom';
import type {
  AnyRedisClientOptions,
  RedisClientOptions,
  RedisClientType,
  RedisClusterOptions,
  RedisClusterType,
  RedisFunctions,
  RedisModules,
  RedisScripts,
  RedisSentinelOptions,
  RedisSentinelType,
  RespVersions,
  TypeMapping,
} from '@redis/client';
import json from '@redis/json';
import search from '@redis/search';
import timeSeries from '@redis/time-series';
import type { ResilienceOptions } from '../retry/policy.js';
import type { AnyResilientClient, ClientRecipe } from './backend.js';
import { buildClient } from './client.js';
import { buildCluster } from './cluster.js';
import { buildFromRecipe } from './recipe.js';
import { buildSentinel } from './sentinel.js';

type Empty = Record<never, never>;
/** The declarations are also read as CommonJS, where TypeScript has already unwrapped a default import. */
type DefaultOf<Imported> = Imported extends { default: infer Module } ? Module : Imported;
type StackModules = DefaultOf<typeof bloom> & {
  json: DefaultOf<typeof json>;
  ft: DefaultOf<typeof search>;
  ts: DefaultOf<typeof timeSeries>;
};

/** These packages are CommonJS. Node gives the whole of `exports` as the default import; some bundlers unwrap it. */
function defaultOf<Module>(imported: { default: Module }): Module {
  return imported.default ?? (imported as Module);
}

const MODULES: RedisModules = {
  ...defaultOf(bloom),
  json: defaultOf(json),
  ft: defaultOf(search),
  ts: defaultOf(timeSeries),
};

/** node-redis' `createClient`, with deadlines and with retries of whatever is safe to repeat. */
export function createResilientClient<
  M extends RedisModules = Empty,
  F extends RedisFunctions = Empty,
  S extends RedisScripts = Empty,
  RESP extends RespVersions = 3,
  TYPE_MAPPING extends TypeMapping = Empty,
>(
  options?: RedisClientOptions<M, F, S, RESP, TYPE_MAPPING> & ResilienceOptions,
): RedisClientType<StackModules & M, F, S, RESP, TYPE_MAPPING> {
  return buildClient({ ...options } as AnyRedisClientOptions, MODULES) as never;
}

/** node-redis' `createSentinel`, with deadlines and with retries of whatever is safe to repeat. */
export function createResilientSentinel<
  M extends RedisModules = Empty,
  F extends RedisFunctions = Empty,
  S extends RedisScripts = Empty,
  RESP extends RespVersions = 3,
  TYPE_MAPPING extends TypeMapping = Empty,
>(
  options: RedisSentinelOptions<M, F, S, RESP, TYPE_MAPPING> & ResilienceOptions,
): RedisSentinelType<StackModules & M, F, S, RESP, TYPE_MAPPING> {
  return buildSentinel({ ...options } as RedisSentinelOptions, MODULES) as never;
}

/** node-redis' `createCluster`, with deadlines and with retries of whatever is safe to repeat. */
export function createResilientCluster<
  M extends RedisModules = Empty,
  F extends RedisFunctions = Empty,
  S extends RedisScripts = Empty,
  RESP extends RespVersions = 3,
  TYPE_MAPPING extends TypeMapping = Empty,
>(
  options: RedisClusterOptions<M, F, S, RESP, TYPE_MAPPING> & ResilienceOptions,
): RedisClusterType<StackModules & M, F, S, RESP, TYPE_MAPPING> {
  return buildCluster({ ...options } as RedisClusterOptions, MODULES) as never;
}

/** Makes a resilient client that is not yet connected. */
export function createFromRecipe(recipe: ClientRecipe): AnyResilientClient {
  return buildFromRecipe(recipe, MODULES);
}
