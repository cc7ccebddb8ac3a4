import type { AnyRedisClientOptions, RedisClientType, RedisModules } from '@redis/client';
import { NO_MODULES } from '../node-redis/factories.js';
import { describePlainClient } from '../node-redis/options-of.js';
import { type AnyResilientClient, type ClientRecipe, findBackend } from './backend.js';
import { buildClient } from './client.js';
import { buildCluster } from './cluster.js';
import { buildSentinel } from './sentinel.js';

export type BareClient = AnyResilientClient & Pick<RedisClientType, 'sendCommand' | 'subscribe' | 'ref' | 'unref'>;

/** How to open more connections like this client's, be it a resilient or a plain node-redis one. */
export function recipeOf(client: object): ClientRecipe {
  const backend = findBackend(client);
  if (backend) return backend.recipe();
  const plain = describePlainClient(client);
  if (plain) return { kind: plain.kind, options: plainData(plain.options) };
  throw new TypeError(
    'Expected a client, Sentinel client or Cluster client from @keelq/resilient-client or from the "redis" package ' +
      '(version 5 or later for a cluster). Pools and other Redis libraries are not supported',
  );
}

/** Makes a resilient client that is not yet connected, for `runScript` and `runCommand`. It is quick to load and make. */
export function createBareClient(recipe: ClientRecipe & { kind: 'client' }): BareClient;
export function createBareClient(recipe: ClientRecipe): AnyResilientClient;
export function createBareClient(recipe: ClientRecipe): AnyResilientClient {
  return recipe.kind === 'client' ? buildClient({ ...recipe.options }) : buildFromRecipe(recipe, NO_MODULES);
}

export function buildFromRecipe({ kind, options }: ClientRecipe, modules: RedisModules): AnyResilientClient {
  if (kind === 'client') return buildClient({ ...options }, modules);
  if (kind === 'sentinel') return buildSentinel({ ...options } as never, modules);
  if (kind === 'cluster') return buildCluster({ ...options } as never, modules);
  throw new TypeError(`A recipe's kind must be 'client', 'sentinel' or 'cluster', not ${String(kind)}`);
}

/** Leaves out what node-redis added or holds for that one client, and what only gives it methods. */
function plainData(options: AnyRedisClientOptions): object {
  const omitted = new Set(['modules', 'functions', 'scripts', 'himportRegistry', 'clientSideCache', 'commandOptions']);
  if (options.password) omitted.add('credentialsProvider');
  return Object.fromEntries(Object.entries(options).filter(([name]) => !omitted.has(name)));
}
