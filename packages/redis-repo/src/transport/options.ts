import { type CorruptCommandError, StorageError } from '@keelq/core';
import { checkInteger, checkKnown, checkTypes, invalidOption, misuse } from '@keelq/core/storage';
import { type ClientRecipe, recipeOf } from '@keelq/resilient-client/bare';
import { checkPrefix } from '../format/keys.js';
import { parseUrl } from './url.js';

/** As in Node's `tls.connect`. */
export interface TlsOptions {
  /** The certificates to trust, as PEM, in place of Node's own authorities. */
  readonly ca?: string | Buffer;
  /** A client certificate and its key, as PEM. */
  readonly cert?: string | Buffer;
  readonly key?: string | Buffer;
  /** The name that the certificate must have. Default: the URL's host. */
  readonly servername?: string;
  /** False accepts any certificate, as Heroku requires. The traffic is encrypted, but the server is not verified. */
  readonly rejectUnauthorized?: boolean;
}

/** How to open more connections to the server, with what has been learnt of it. It can be sent to a thread. */
export interface ServerRecipe extends ClientRecipe {
  /** The server is several shards behind one address, though it does not call itself a cluster. */
  readonly hiddenShards?: boolean;
}

export interface ConnectionOptions {
  /** `redis://` or `rediss://`. A cluster is detected from any of its nodes. If unset, the first use fails. */
  readonly url?: string | undefined;
  /** For a `rediss://` URL whose server has a private or self-signed certificate, or asks for the client's. */
  readonly tls?: TlsOptions;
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

export const CONNECTION_OPTIONS = ['url', 'tls', 'client', 'prefix', 'allowEviction'] as const;

export function checkOptions(options: RedisRepositoryOptions): void {
  checkKnown('createRedisRepository', options, [...CONNECTION_OPTIONS, 'waitForReplicas', 'onCorrupt']);
  checkInteger('waitForReplicas', options.waitForReplicas ?? 0, 0, 1000);
  checkTypes('function', { onCorrupt: options.onCorrupt });
}

/** Raw commands ignore a client's `keyPrefix`, and programs that rely on it to keep apart would share one queue. */
export function prefixOf({ prefix = 'command' }: ConnectionOptions, recipe: ClientRecipe | undefined): string {
  const { keyPrefix = '' } = (recipe?.options ?? {}) as { keyPrefix?: string | Buffer };
  return checkPrefix(`${keyPrefix}${checkPrefix(prefix)}`);
}

export function noServerError(): Error {
  return misuse(
    'Give either url, such as redis://127.0.0.1:6379, or client. If url comes from an environment variable, it is not set',
  );
}

/** Undefined when `url` is named but unset, as it is while a framework's build imports the application. */
export function toRecipe(given: ConnectionOptions): ClientRecipe | undefined {
  const { url, tls, client } = given;
  if (client === undefined) {
    if (!('url' in given)) throw noServerError();
    return url === undefined || url === '' ? undefined : urlRecipe(url, tls);
  }
  if (url !== undefined) throw misuse('Give either url, such as redis://127.0.0.1:6379, or client');
  if (tls !== undefined) throw misuse("The tls option goes with url. With client, set it in that client's socket");
  const { kind, options } = recipeOf(client);
  // These hold functions, which no thread can be given, and raw commands do not use them.
  const { modules, functions, scripts, commandOptions, clientSideCache, ...rest } = options as Record<string, unknown>;
  return { kind, options: rest };
}

/** Every server speaks RESP2, some managed ones speak nothing else, and keelq uses nothing that needs RESP3. */
function urlRecipe(text: string, tls: TlsOptions | undefined): ClientRecipe {
  const { url, family } = parseUrl(text);
  if (tls !== undefined) checkTls(tls, url);
  // A thread would be sent a Buffer as a plain array of bytes, so PEM is kept as text.
  const settings = Object.entries({ ...tls, family }).filter(([, value]) => value !== undefined);
  const socket = Object.fromEntries(
    settings.map(([name, value]) => [name, Buffer.isBuffer(value) ? `${value}` : value]),
  );
  return { kind: 'client', options: { url, socket, RESP: 2 } };
}

function checkTls(tls: TlsOptions, url: string): void {
  if (typeof tls !== 'object' || tls === null) throw invalidOption('tls', 'an object', typeof tls);
  checkKnown('tls', tls, ['ca', 'cert', 'key', 'servername', 'rejectUnauthorized']);
  checkTypes('boolean', { 'tls.rejectUnauthorized': tls.rejectUnauthorized });
  for (const name of ['ca', 'cert', 'key'] as const) {
    if (tls[name] !== undefined && !`${tls[name]}`.includes('-----BEGIN ')) {
      throw misuse(`tls.${name} must be the contents of a PEM file, which has a line that starts with -----BEGIN`);
    }
  }
  if (!url.startsWith('rediss:')) throw misuse('TLS settings were given, but the URL does not start with rediss://');
}

/** The same address and credentials, as the first node of a cluster. */
export function toClusterRecipe({ options }: ClientRecipe): ClientRecipe {
  const { url, socket, username, password, credentialsProvider, database, ...rest } = options as Record<
    string,
    unknown
  >;
  const { RESP, retryLimit, retryDelayMs, replyTimeoutMs } = rest;
  const parsed = typeof url === 'string' ? new URL(url) : undefined;
  if (database || Number(parsed?.pathname.slice(1))) {
    throw new StorageError('KEELQ_STORAGE_REFUSED', 'On a cluster keelq uses only database 0. Use a prefix instead');
  }
  const { host, port, ...transport } = (socket ?? {}) as Record<string, unknown>;
  const defaults = {
    username: username ?? (parsed?.username ? decodeURIComponent(parsed.username) : undefined),
    password: password ?? (parsed?.password ? decodeURIComponent(parsed.password) : undefined),
    credentialsProvider,
    socket: parsed?.protocol === 'rediss:' ? { ...transport, tls: true } : transport,
  };
  return {
    kind: 'cluster',
    options: { rootNodes: [{ url, socket }], defaults, RESP, retryLimit, retryDelayMs, replyTimeoutMs },
  };
}
