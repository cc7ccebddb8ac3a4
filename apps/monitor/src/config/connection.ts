import { readFileSync } from 'node:fs';
import type { Inspector } from '@keelq/core';
import { checkQueue } from '@keelq/core/storage';
import {
  type ConnectionOptions,
  createRedisRepository,
  type RedisRepository,
  type RedisRepositoryOptions,
} from '@keelq/redis-repo';
import type { CommonFlags } from '../cli/flags.js';
import { printWarning } from '../cli/terminal/output.js';
import { type Databases, watchDatabases } from '../operations/databases.js';
import { type Redact, redactErrors } from '../operations/redaction.js';
import { type KeelqConfig, pick, queuesOf, REPOSITORY_KEYS } from './config.js';
import { loadConfig } from './config-file.js';

export interface Connection {
  readonly config: KeelqConfig;
  readonly repository: RedisRepository;
  /** Its errors have been through `redact`. */
  readonly inspector: Inspector;
  /** The config's, unless `--no-redact` was given. */
  readonly redact: Redact | undefined;
  readonly databases: Databases;
}

/** A flag wins over the config, and the config over `REDIS_URL`, which is often set for some other server. */
export function repositoryOptions(flags: CommonFlags, config: KeelqConfig): RedisRepositoryOptions {
  const { url: configUrl, client, ...rest } = pick(config, REPOSITORY_KEYS);
  const options = { ...rest, prefix: flags.prefix ?? rest.prefix, tls: tlsOptions(flags, config) };
  if (flags.url === undefined && client) return { ...options, client };
  const url = flags.url ?? configUrl ?? process.env.REDIS_URL;
  if (url) return { ...options, url };
  throw new Error('No Redis server is named. Set REDIS_URL, pass --url, or put url or client in the config');
}

function tlsOptions(flags: CommonFlags, config: KeelqConfig): ConnectionOptions['tls'] {
  const tls = {
    // The config's settings are for the config's server, and must not loosen the checks on another.
    ...(flags.url === undefined || config.url === undefined || flags.url === config.url ? config.tls : undefined),
    ...(flags.tlsCa !== undefined && { ca: readFileSync(flags.tlsCa, 'utf8') }),
    ...(flags.tlsServername !== undefined && { servername: flags.tlsServername }),
    ...(flags.tlsInsecure && { rejectUnauthorized: false }),
  };
  return Object.keys(tls).length > 0 ? tls : undefined;
}

/** The part of those that the migrator takes. */
export function serverOptions(flags: CommonFlags, config: KeelqConfig): ConnectionOptions {
  const { url, tls, client, prefix, allowEviction } = repositoryOptions(flags, config);
  return { url, tls, client, prefix, allowEviction };
}

export async function withConnection<Result>(
  flags: CommonFlags,
  use: (connection: Connection) => Promise<Result>,
  loaded?: KeelqConfig,
): Promise<Result> {
  const config = loaded ?? (await loadConfig(flags));
  const create = config.client
    ? (await import('./installed-repository.js')).createRedisRepository
    : createRedisRepository;
  const repository = create(repositoryOptions(flags, config));
  const redact = flags.redact === false ? undefined : config.redact;
  const inspector = redactErrors(repository.inspector, redact);
  try {
    return await use({ config, repository, inspector, redact, databases: watchDatabases(config) });
  } finally {
    await repository.close();
  }
}

/** Those that have been used, and those that the config names. */
export async function knownQueues({ inspector, config }: Connection): Promise<string[]> {
  const declared = [...(queuesOf(config) ?? []), ...(config.handlers ?? []).map(({ policy }) => policy.queue)];
  return [...new Set([...(await inspector.queues()), ...declared])];
}

/** The queues that `--queue` names, or all. A misspelt one would look like an empty one, hence the warning. */
export async function chooseQueues(inspector: Inspector, { queue }: CommonFlags): Promise<string[]> {
  const known = await inspector.queues();
  const chosen = queue?.map(checkQueue) ?? known;
  for (const name of chosen.filter((one) => !known.includes(one))) {
    printWarning(`No queue "${name}" has been used yet. The queues are: ${known.join(', ')}`);
  }
  return chosen;
}
