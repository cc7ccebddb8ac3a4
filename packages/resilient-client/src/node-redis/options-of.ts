import type { AnyRedisClientOptions } from '@redis/client';
import type { View } from './members.js';

interface PlainClient {
  kind: 'client' | 'sentinel' | 'cluster';
  options: AnyRedisClientOptions;
}

/**
 * The kind and the options of a plain node-redis client, or undefined for anything else. An application may have
 * another copy or version of node-redis than this package, so a client is known by its shape and not by its class.
 */
export function describePlainClient(client: object): PlainClient | undefined {
  if (typeof client !== 'object' || client === null || !('isOpen' in client)) return undefined;
  if ('isPubSubActive' in client && 'options' in client) {
    return { kind: 'client', options: client.options ?? {} };
  }
  // Before version 5, a cluster keeps its options where they cannot be read.
  if (!('_self' in client)) return undefined;
  if ('getSentinelNode' in client) return { kind: 'sentinel', options: optionsOf(client as unknown as View) };
  return 'nodeByAddress' in client ? { kind: 'cluster', options: optionsOf(client as unknown as View) } : undefined;
}

/** A Sentinel client shows its options only to the constructor that `duplicate()` calls, so one stands in for it. */
function optionsOf(client: View): AnyRedisClientOptions {
  function capture(options: object): object {
    return options;
  }
  const standIn = Object.assign(Object.create({ constructor: capture }), { _self: client._self });
  return client.duplicate.call(standIn) as AnyRedisClientOptions;
}
