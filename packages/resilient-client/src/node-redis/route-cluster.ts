// node-redis' cluster client chooses the node for each command, and splits those that span shards. Each node is already
// resilient. What is added here is that calls wait for connect(), and that failures say truly what may have run.
import { RedisCluster } from '@redis/client';
import type { Startup } from '../connection/startup.js';
import type { Call } from '../retry/call.js';
import { asPartialFailure, NotRunError } from '../retry/errors.js';
import type { ClusterNodes } from '../topology/cluster-nodes.js';
import {
  type ClusterClient,
  type ClusterSender,
  type Method,
  override,
  overrideCommand,
  type Parser,
  SUBSCRIPTION_METHODS,
} from './members.js';

const native = RedisCluster.prototype as unknown as ClusterClient & Record<string, Method>;

export function routeCluster(cluster: ClusterClient, startup: Startup, nodes: ClusterNodes): void {
  const findClient = cluster._slots.getClientAndSlotNumber.bind(cluster._slots);
  override(cluster._slots, {
    getClientAndSlotNumber: (key: unknown, isReadonly: unknown) =>
      startup.whenOpen('pipeline', () =>
        findClient(key, isReadonly).catch((cause: Error) => {
          void nodes.refresh();
          throw new NotRunError('cluster', new Error('No node serves the slot of this key', { cause }));
        }),
      ),
  });
  routeCommands(cluster, startup);
  for (const method of SUBSCRIPTION_METHODS) {
    const name = method.toUpperCase();
    overrideCommand(cluster, method, (...args: unknown[]) =>
      startup.whenOpen(name, () => (native[name] as Method).apply(cluster, args)),
    );
  }
}

/** When one part of a command fails, the others may have run. A part is for some of its keys, or for one of all nodes. */
function routeCommands(cluster: ClusterClient, startup: Startup): void {
  const sendersOfSomeKeys = new WeakSet<ClusterSender>();
  const members: Pick<ClusterClient, '_execute' | '_executeWithPolicies'> = {
    _executeWithPolicies(parser, isReadonly, options, makeSender) {
      function makeMarkedSender(part: Parser): ClusterSender {
        const sender = makeSender(part);
        if (part !== parser) sendersOfSomeKeys.add(sender);
        return sender;
      }
      return startup.whenOpen(nameOf(parser), () =>
        native._executeWithPolicies.call(cluster, parser, isReadonly, options, makeMarkedSender),
      );
    },
    _execute(parser, isReadonly, options, sender, pinnedClient, soleTarget) {
      const reply = startup.whenOpen(nameOf(parser), () =>
        native._execute.call(cluster, parser, isReadonly, options, sender, pinnedClient, soleTarget),
      );
      const isPart = !soleTarget && (pinnedClient !== undefined || sendersOfSomeKeys.has(sender));
      return isPart ? reply.catch((error: Error) => Promise.reject(asPartialFailure(error))) : reply;
    },
  };
  override(cluster, members);
}

/** Sends a call to the primary that serves this key. */
export function submitByKey(cluster: ClusterClient, nodes: ClusterNodes, call: Call, key: string): Promise<unknown> {
  return cluster._execute({ firstKey: key, redisArgs: call.args }, false, call.options, (client, routed) => {
    call.options = routed;
    return nodes.nodeOf(client).submit(call);
  });
}

function nameOf(parser: Parser): string {
  return String(parser.redisArgs[0] ?? 'MULTI').toUpperCase();
}
