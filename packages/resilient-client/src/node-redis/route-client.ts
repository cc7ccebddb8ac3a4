import type { AnyRedisClientOptions } from 'redis';
import type { CreateClient } from '../connection/node-socket.js';
import { Link, type LinkSettings } from '../connection/reconnecting-node.js';
import { Call, type Traits } from '../retry/call.js';
import { asPartialFailure, mayHaveRun } from '../retry/errors.js';
import {
  type Args,
  type Batch,
  type CommandOptions,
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

type Transform = (reply: unknown, preserve: unknown, typeMapping: unknown) => unknown;

/** Makes a node-redis client all of whose traffic goes through a link, and returns that link. */
export function createNode(create: CreateClient, options: AnyRedisClientOptions, settings: LinkSettings): Link {
  const link = new Link(create, options, settings);
  routeCommands(link);
  routeBatches(link);
  routeConnectionCommands(link);
  routeLifecycle(link);
  return link;
}

function routeCommands(link: Link): void {
  const { connection } = link;
  const submit = (view: NodeClient, args: Args, options?: CommandOptions, traits?: Traits): Promise<unknown> => {
    const own = view._commandOptions;
    return link.submit(new Call(args, options === undefined || options === own ? own : { ...own, ...options }, traits));
  };
  override(connection.client, {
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
      if (connection.mayBypass && args[0] !== 'HIMPORT')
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

function routeBatches(link: Link): void {
  override(link.connection.client, {
    _executeMulti(batch: Batch, database?: number, slotNumber?: number): Promise<unknown> {
      const options = { ...this._commandOptions, slotNumber };
      const run = (client: NodeClient): Promise<unknown> =>
        native._executeMulti.call(client === this._self ? this : client.withCommandOptions(options), batch);
      const replies = link.submit(new Call(['MULTI'], options, { batch, run, repeatable: false }));
      if (database !== undefined) replies.then((all) => link.session.trackExec(batch, all as unknown[]), ignore);
      return replies;
    },
    /** A pipeline is no unit on the server, so each command in it is judged and retried by itself. */
    _executePipeline(batch: Batch, _database?: number, slotNumber?: number): Promise<unknown> {
      const options = { ...this._commandOptions, slotNumber };
      const replies = batch.map(({ args }) => link.submit(new Call(args, options)));
      return Promise.all(replies).catch(async (error: Error) => {
        const outcomes = await Promise.allSettled(replies);
        const partial = outcomes.some((outcome) => outcome.status === 'fulfilled' || mayHaveRun(outcome.reason));
        throw partial ? asPartialFailure(error) : error;
      });
    },
  });
}

/** Commands that node-redis queues by itself, because they change how it reads replies. */
function routeConnectionCommands(link: Link): void {
  const { connection, session } = link;
  const { client } = connection;
  const submit = (name: string, args: unknown[]): Promise<unknown> => {
    const run = async (target: NodeClient): Promise<unknown> => (native[name] as Method).apply(target, args);
    return link.submit(new Call([name], undefined, { run, repeatable: true }));
  };
  for (const name of SUBSCRIPTION_METHODS) {
    overrideCommand(client, name, (...args: unknown[]) => submit(name.toUpperCase(), args));
  }
  overrideCommand(client, 'monitor', async (...args: unknown[]) => {
    await submit('MONITOR', args);
    connection.monitoring = true;
  });
  // node-redis' own record of a WATCH is cleared by the first attempt at EXEC, so the session keeps it instead.
  overrideCommand(client, 'watch', (keys: Args[number] | Args) => {
    const prefix = Buffer.from(client._keyPrefix ?? '');
    return client.sendCommand(['WATCH', ...[keys].flat().map((key) => Buffer.concat([prefix, Buffer.from(key)]))]);
  });
  override(client, {
    async reset(): Promise<void> {
      await submit('reset', []);
      connection.monitoring = false;
      session.database = undefined;
    },
    get isWatching(): boolean {
      return session.inTransaction;
    },
  });
}

function routeLifecycle(link: Link): void {
  const { client } = link.connection;
  overrideCommand(client, 'quit', () => link.close().then(() => 'OK'));
  override(client, {
    get isOpen(): boolean {
      return link.state === 'open';
    },
    get isReady(): boolean {
      return link.isReady;
    },
    close: () => link.close(),
    destroy: () => link.destroy(),
    ref(): void {
      link.setReferenced(true);
      native.ref.call(client);
    },
    unref(): void {
      link.setReferenced(false);
      native.unref.call(client);
    },
  });
}

/** Passes a link's retry events on to the Sentinel or Cluster client that the user holds. */
export function forwardRetryEvents(link: Link, to: NodeJS.EventEmitter): void {
  for (const name of ['retry', 'give-up']) link.connection.client.on(name, (event) => to.emit(name, event));
}
