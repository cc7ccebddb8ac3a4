import { StorageError } from '@keelq/core';
import { type AnyResilientClient, runCommand } from '@keelq/resilient-client/bare';
import { ErrorReply } from '@redis/client';
import { toStorageError } from './storage-error.js';

/** What INFO says of a primary. A field is undefined when the server does not tell. */
export interface ServerDescription {
  /** Its address, on a cluster. */
  readonly node: string | undefined;
  readonly product: 'redis' | 'valkey';
  readonly version: string | undefined;
  /** Whether it is known to be older than Redis 6.2, and so lacks commands that the scripts use. */
  readonly tooOld: boolean;
  readonly cluster: boolean;
  readonly evictionPolicy: string | undefined;
  /** 0 for no limit. */
  readonly maxMemoryBytes: number | undefined;
  readonly usedMemoryBytes: number | undefined;
  /** Whether one eviction could drop a whole hash. */
  readonly evictsAnyKey: boolean;
  readonly appendOnly: boolean | undefined;
  readonly replicas: number | undefined;
}

/** Describes the primary at an address, or the one that has a key. Uses INFO, since managed services disable CONFIG. */
export async function describeServer(
  client: AnyResilientClient,
  where: { node?: string; key?: string } = {},
): Promise<ServerDescription> {
  const info = await runCommand(client, ['INFO'], where).catch((error) => {
    if (error instanceof ErrorReply && /^(NOPERM|ERR)\b/.test(error.message)) return '';
    throw toStorageError(error);
  });
  return parseInfo(where.node, String(info));
}

function parseInfo(node: string | undefined, info: string): ServerDescription {
  const text = (field: string): string | undefined => new RegExp(`^${field}:(.*)$`, 'm').exec(info)?.[1];
  const number = (field: string): number | undefined => (text(field) === undefined ? undefined : Number(text(field)));
  const evictionPolicy = text('maxmemory_policy');
  const maxMemoryBytes = number('maxmemory');
  return {
    node,
    product: text('valkey_version') ? 'valkey' : 'redis',
    version: text('valkey_version') ?? text('redis_version'),
    tooOld: /^([0-5]\.|6\.[01]\b)/.test(text('redis_version') ?? ''),
    cluster: text('cluster_enabled') === '1',
    evictionPolicy,
    maxMemoryBytes,
    usedMemoryBytes: number('used_memory'),
    evictsAnyKey: evictsAnyKey(evictionPolicy, maxMemoryBytes),
    appendOnly: text('aof_enabled') === undefined ? undefined : text('aof_enabled') === '1',
    replicas: number('connected_slaves'),
  };
}

/** Only the policies known to spare keys without a TTL are safe. Other servers have names of their own for the rest. */
function evictsAnyKey(policy: string | undefined, maxMemoryBytes: number | undefined): boolean {
  if (!policy || /^(noeviction$|volatile-)/i.test(policy.trim())) return false;
  // Redis evicts nothing without a limit. A managed service may hide its limit, but it has one.
  return !(policy.startsWith('allkeys-') && maxMemoryBytes === 0);
}

/** Throws if the server could accept a command and then lose it, or never run it. */
export function refuseUnfit(server: ServerDescription, allowEviction: boolean | undefined): void {
  if (server.tooOld) {
    throw new StorageError(
      'KEELQ_STORAGE_REFUSED',
      `The server is Redis ${server.version}, and keelq needs 6.2 or later, or Valkey. Upgrade the server`,
    );
  }
  if (server.evictsAnyKey && !allowEviction) {
    throw new StorageError(
      'KEELQ_UNSAFE_EVICTION',
      `Redis has maxmemory-policy ${server.evictionPolicy} and a memory limit, so one eviction could drop every ` +
        'pending command. Turn eviction off (noeviction), choose a volatile-* policy, or pass allowEviction: true',
    );
  }
}

/**
 * Whether the server refuses a script over keys like the default queue's own. Redis Cloud, Redis Enterprise and Azure
 * put shards behind one address, and INFO does not show it. A prefix with a hash tag of its own passes, as it should.
 */
export function hasHiddenShards(client: AnyResilientClient, prefix: string): Promise<boolean> {
  const keys = ['a', 'b', 'c'].map((name) => `${prefix}:probe-${name}`);
  return runCommand(client, ['EVAL', 'return 1', `${keys.length}`, ...keys], { repeatable: true }).then(
    () => false,
    (error) => {
      if (!(error instanceof ErrorReply)) throw toStorageError(error);
      if (/\bCROSSSLOT\b/.test(error.message)) return true;
      // A user who may run no script can still read. A passing failure tells nothing, and a guess could hide commands.
      if (/^(NOPERM|ERR unknown command)\b/.test(error.message)) return false;
      throw toStorageError(error);
    },
  );
}
