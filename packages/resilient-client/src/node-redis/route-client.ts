import type { AnyRedisClientOptions } from '@redis/client';
import { type NodeSettings, ReconnectingNode } from '../connection/reconnecting-node.js';
import { withServerName } from '../connection/server-name.js';
import { Call, type Traits } from '../retry/call.js';
import { asPartialFailure, mayHaveRun } from '../retry/errors.js';
import {
  type Args,
  type Batch,
  type CommandOptions,
  type CreateClient,
  ignore,
  type Method,
  type NodeClient,
  native,
  override,
  overrideCommand,
  type Parser,
  type ScriptDefinition,
  SUBSCRIPTION_METHODS,
} from './members.js';
import { isTraced } from './tracing.js';

type Transform = (reply: unknown, preserve: unknown, typeMapping: unknown) => unknown;

/** Makes a node-redis client all of whose traffic goes through a node, and returns that node. */
export function createNode(
  create: CreateClient,
  options: AnyRedisClientOptions,
  settings: NodeSettings,
): ReconnectingNode {
  const node = new ReconnectingNode(create, withServerName(options), settings);
  routeCommands(node);
  routeBatches(node);
  routeConnectionCommands(node);
  routeLifecycle(node);
  return node;
}

function routeCommands(node: ReconnectingNode): void {
  const { socket } = node;
  const submit = (view: NodeClient, args: Args, options?: CommandOptions, traits?: Traits): Promise<unknown> => {
    const own = view._commandOptions;
    return node.submit(new Call(args, options === undefined || options === own ? own : { ...own, ...options }, traits));
  };
  override(socket.client, {
    sendCommand(args: Args, options?: CommandOptions): Promise<unknown> {
      return submit(this, args, options);
    },
    _executeCommand(
      command: object,
      parser: Parser,
      options?: CommandOptions,
      transform?: Transform,
    ): Promise<unknown> {
      const args = parser.redisArgs;
      if (!socket.caches && !isTraced() && args[0] !== 'HIMPORT')
        return shape(submit(this, args, options), parser, options, transform);
      return native._executeCommand.call(this, command, parser, options, transform);
    },
    _executeScript(
      script: ScriptDefinition,
      parser: Parser,
      options?: CommandOptions,
      transform?: Transform,
    ): Promise<unknown> {
      return shape(submit(this, parser.redisArgs, options, { source: script.SCRIPT }), parser, options, transform);
    },
  });
}

function shape(
  reply: Promise<unknown>,
  parser: Parser,
  options?: CommandOptions,
  transform?: Transform,
): Promise<unknown> {
  return transform ? reply.then((raw) => transform(raw, parser.preserve, options?.typeMapping)) : reply;
}

function routeBatches(node: ReconnectingNode): void {
  override(node.socket.client, {
    _executeMulti(batch: Batch, database?: number, slotNumber?: number): Promise<unknown> {
      const options = { ...this._commandOptions, slotNumber };
      const run = (client: NodeClient): Promise<unknown> =>
        native._executeMulti.call(client === this._self ? this : client.withCommandOptions(options), batch);
      const replies = node.submit(new Call(['MULTI'], options, { batch, run, repeatable: false }));
      if (database !== undefined) replies.then((all) => node.transactions.trackExec(batch, all as unknown[]), ignore);
      return replies;
    },
    /** A pipeline is no unit on the server, so each command in it is judged and retried by itself. */
    _executePipeline(batch: Batch, _database?: number, slotNumber?: number): Promise<unknown> {
      const options = { ...this._commandOptions, slotNumber };
      const replies = batch.map(({ args }) => node.submit(new Call(args, options)));
      return Promise.all(replies).catch(async (error: Error) => {
        const outcomes = await Promise.allSettled(replies);
        const partial = outcomes.some((outcome) => outcome.status === 'fulfilled' || mayHaveRun(outcome.reason));
        throw partial ? asPartialFailure(error) : error;
      });
    },
  });
}

/** Commands that node-redis queues by itself, because they change how it reads replies. */
function routeConnectionCommands(node: ReconnectingNode): void {
  const { socket, transactions } = node;
  const { client } = socket;
  const submit = (name: string, args: unknown[]): Promise<unknown> => {
    const run = async (target: NodeClient): Promise<unknown> => (native[name] as Method).apply(target, args);
    return node.submit(new Call([name], undefined, { run, repeatable: true }));
  };
  for (const name of SUBSCRIPTION_METHODS) {
    overrideCommand(client, name, (...args: unknown[]) => submit(name.toUpperCase(), args));
  }
  overrideCommand(client, 'monitor', async (...args: unknown[]) => {
    await submit('MONITOR', args);
    socket.monitoring = true;
  });
  // node-redis' own record of a WATCH is cleared by the first attempt at EXEC, so the node keeps it instead.
  overrideCommand(client, 'watch', (keys: Args[number] | Args) => {
    const prefix = Buffer.from(client._keyPrefix ?? '');
    return client.sendCommand(['WATCH', ...[keys].flat().map((key) => Buffer.concat([prefix, Buffer.from(key)]))]);
  });
  override(client, {
    async reset(): Promise<void> {
      await submit('reset', []);
      socket.monitoring = false;
      transactions.database = undefined;
    },
    get isWatching(): boolean {
      return transactions.inTransaction;
    },
  });
}

function routeLifecycle(node: ReconnectingNode): void {
  const { client } = node.socket;
  overrideCommand(client, 'quit', () => node.close().then(() => 'OK'));
  override(client, {
    get isOpen(): boolean {
      return node.state === 'open';
    },
    get isReady(): boolean {
      return node.isReady;
    },
    close: () => node.close(),
    destroy(): void {
      node.destroy();
      node.socket.flushEvents();
    },
    ref: () => node.setReferenced(true),
    unref: () => node.setReferenced(false),
  });
}

/** Passes a node's retry events on to the Sentinel or Cluster client that the user holds. */
export function forwardRetryEvents(node: ReconnectingNode, to: NodeJS.EventEmitter): void {
  for (const name of ['retry', 'give-up']) node.socket.client.on(name, (event) => to.emit(name, event));
}
