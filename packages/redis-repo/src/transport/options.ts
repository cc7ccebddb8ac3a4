import type { CorruptCommandError } from '@keelq/core';
import { checkInteger, checkKnown, checkTypes, invalidOption, misuse } from '@keelq/core/storage';
import { type ClientRecipe, recipeOf } from '@keelq/resilient-client';
import { checkPrefix } from '../format/keys.js';

export interface ConnectionOptions {
  /** `redis://` or `rediss://`. A cluster is detected from any of its nodes. */
  readonly url?: string;
  /**
   * In place of `url`: a resilient client, sentinel or cluster, which is shared and not closed, or a plain node-redis
   * client, of which only the options are used.
   */
  readonly client?: object;
  /** The start of every key, after the client's `keyPrefix` if it has one. Default `'command'`. */
  readonly prefix?: string;
  /** Accepts a server whose eviction policy could drop the whole backlog. Default false. */
  readonly allowEviction?: boolean;
}

export interface RedisRepositoryOptions extends ConnectionOptions {
  /** A dispatch resolves only once this many replicas have it. Default 0. */
  readonly waitForReplicas?: number;
  /** Told of each value that `getPendingCommands` skips. Default: one process warning per call. */
  readonly onCorrupt?: (error: CorruptCommandError) => void;
}

export const CONNECTION_OPTIONS = ['url', 'client', 'prefix', 'allowEviction'] as const;

export function checkOptions(options: RedisRepositoryOptions): void {
  checkKnown('createRedisRepository', options, [...CONNECTION_OPTIONS, 'waitForReplicas', 'onCorrupt']);
  checkInteger('waitForReplicas', options.waitForReplicas ?? 0, 0, 1000);
  checkTypes('function', { onCorrupt: options.onCorrupt });
}

/** Raw commands ignore a client's `keyPrefix`, and programs that rely on it to keep apart would share one queue. */
export function prefixOf({ prefix = 'command' }: ConnectionOptions, { options }: ClientRecipe): string {
  const { keyPrefix = '' } = options as { keyPrefix?: string | Buffer };
  return checkPrefix(`${keyPrefix}${checkPrefix(prefix)}`);
}

export function toRecipe({ url, client }: ConnectionOptions): ClientRecipe {
  if ((url === undefined) === (client === undefined)) {
    const hint = url === undefined ? '. If url comes from an environment variable, it is not set' : '';
    throw misuse(`Give either url, such as redis://127.0.0.1:6379, or client${hint}`);
  }
  if (client === undefined) return { kind: 'client', options: { url: checkUrl(url) } };
  const { kind, options } = recipeOf(client);
  // These hold functions, which no thread can be given, and raw commands do not use them.
  const { modules, functions, scripts, commandOptions, clientSideCache, ...rest } = options as Record<string, unknown>;
  return { kind, options: rest };
}

/** The message never shows the value, which may hold a password. */
function checkUrl(url: unknown): string {
  if (typeof url !== 'string') throw invalidOption('url', 'text', typeof url);
  const parsed = URL.canParse(url.trim()) ? new URL(url.trim()) : undefined;
  if (parsed && /^rediss?:$/.test(parsed.protocol) && parsed.hostname && /^(\/\d*)?$/.test(parsed.pathname)) {
    return parsed.href;
  }
  throw misuse(
    'The Redis URL is not valid. It must look like redis://[user:password@]host[:port][/database], or rediss:// for TLS',
  );
}

/** The same address and credentials, as the first node of a cluster. */
export function toClusterRecipe({ options }: ClientRecipe): ClientRecipe {
  const { url, socket, username, password, credentialsProvider, retryLimit, retryDelayMs, replyTimeoutMs } =
    options as Record<string, unknown>;
  const parsed = typeof url === 'string' ? new URL(url) : undefined;
  const { host, port, ...transport } = (socket ?? {}) as Record<string, unknown>;
  const defaults = {
    username: username ?? (parsed?.username ? decodeURIComponent(parsed.username) : undefined),
    password: password ?? (parsed?.password ? decodeURIComponent(parsed.password) : undefined),
    credentialsProvider,
    socket: parsed?.protocol === 'rediss:' ? { ...transport, tls: true } : transport,
  };
  return {
    kind: 'cluster',
    options: { rootNodes: [{ url, socket }], defaults, retryLimit, retryDelayMs, replyTimeoutMs },
  };
}
