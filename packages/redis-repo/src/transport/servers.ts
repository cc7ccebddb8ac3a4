import { StorageError } from '@keelq/core';
import { type AnyResilientClient, runCommand } from '@keelq/resilient-client';
import { ErrorReply } from 'redis';
import { toStorageError } from './storage-error.js';

/** What INFO says of a primary. A field is undefined when the server does not tell. */
export interface ServerDescription {
  /** Its address, on a cluster. */
  readonly node: string | undefined;
  readonly product: 'redis' | 'valkey';
  readonly version: string | undefined;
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
    cluster: text('cluster_enabled') === '1',
    evictionPolicy,
    maxMemoryBytes,
    usedMemoryBytes: number('used_memory'),
    // A managed service may hide its limit, but it has one.
    evictsAnyKey: evictionPolicy?.startsWith('allkeys-') === true && maxMemoryBytes !== 0,
    appendOnly: text('aof_enabled') === undefined ? undefined : text('aof_enabled') === '1',
    replicas: number('connected_slaves'),
  };
}

export function refuseEviction({ evictsAnyKey, evictionPolicy }: ServerDescription): void {
  if (!evictsAnyKey) return;
  throw new StorageError(
    'KEELQ_UNSAFE_EVICTION',
    `Redis has maxmemory-policy ${evictionPolicy} and a memory limit, so one eviction could drop every ` +
      'pending command. Set maxmemory-policy to noeviction or a volatile-* policy, or pass allowEviction: true',
  );
}
