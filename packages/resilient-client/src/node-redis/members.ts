// node-redis has no middleware hook, so this package replaces methods on the objects that it makes. Every use of an
// undocumented member is in this folder, and this file declares them all. The tests run through each of them.
import type { EventEmitter } from 'node:events';
import { type AnyRedisClientOptions, RedisClient } from '@redis/client';

export type CreateClient = (options: AnyRedisClientOptions) => unknown;
export type Args = readonly (string | Buffer)[];
export type Batch = readonly { args: Args }[];
export type Method = (...args: unknown[]) => Promise<unknown>;

export interface CommandOptions {
  typeMapping?: object;
  abortSignal?: AbortSignal;
  timeout?: number;
  /** Set by the cluster client on every keyed command. */
  slotNumber?: number;
}

export interface ScriptDefinition {
  SCRIPT: string;
}

export interface CommandQueue {
  readonly pendingCount: number;
  readonly decoder: { write(chunk: Buffer): unknown };
  addCommand(args: Args, options?: CommandOptions): Promise<unknown>;
  /** Encodes the commands that are not yet written, and counts each as written when it is taken. */
  commandsToWrite(): Iterable<Args>;
  /** Removes the commands that are not yet written. */
  extractAllCommands(): unknown[];
  rejectCommands(commands: unknown[], error: Error): void;
}

export interface SocketWriter {
  readonly isReady: boolean;
  write(commands: Iterable<Args>): void;
}

/** What node-redis returns is a view whose prototype, `_self`, holds the state. So is each `with*()` result. */
export interface View extends EventEmitter {
  _self: this;
  _commandOptions?: CommandOptions;
  readonly _keyPrefix?: string | Buffer;
  duplicate(): unknown;
}

export interface NodeClient extends View {
  readonly options: AnyRedisClientOptions;
  readonly isPubSubActive: boolean;
  connect(): Promise<unknown>;
  destroy(): void;
  ref(): void;
  unref(): void;
  sendCommand(args: Args, options?: CommandOptions): Promise<unknown>;
  withCommandOptions(options?: CommandOptions): this;
  getPubSubListeners(type: string): Map<string, unknown>;
  SELECT(database: number): Promise<void>;
  _executeMulti(commands: Batch): Promise<unknown>;
  _executeCommand: Method;
  _getQueue(): CommandQueue;
  _ejectSocket(): SocketWriter;
  _insertSocket(socket: SocketWriter): void;
  /** Schedules a write of what is queued. */
  _unpause(): void;
}

export interface Parser {
  redisArgs: Args;
  firstKey?: string;
  preserve?: unknown;
}

export interface ClusterMember {
  address: string;
  host: string;
  port: number;
  client?: object;
}

export interface ClusterSlots {
  readonly isOpen: boolean;
  readonly isReady: boolean;
  readonly slots: ({ master: ClusterMember } | undefined)[];
  readonly masters: ClusterMember[];
  readonly nodeByAddress: Map<string, ClusterMember>;
  readonly clientSideCache?: { onPoolClose(): void };
  connect(): Promise<void>;
  close(): Promise<void>;
  destroy(): void;
  rediscover(startWith: object | undefined, excluded: Set<string | undefined>): Promise<void>;
  /** Sets `node.client` at once, if there is none. */
  nodeClient(node: ClusterMember): Promise<unknown>;
  getClientAndSlotNumber: Method;
}

/** Sends a command on the client of the member that node-redis has chosen. */
export type ClusterSender = (client: object, options: CommandOptions) => Promise<unknown>;

export interface ClusterClient extends View {
  _slots: ClusterSlots;
  /** Plans which members get a command or a part of it, and calls `_execute` for each. */
  _executeWithPolicies(
    parser: Parser,
    isReadonly: boolean,
    options: CommandOptions | undefined,
    makeSender: (part: Parser) => ClusterSender,
  ): Promise<unknown>;
  /** `pinnedClient` is given when the plan names the member, and `soleTarget` when the plan has only one entry. */
  _execute(
    parser: Parser,
    isReadonly: boolean,
    options: CommandOptions | undefined,
    sender: ClusterSender,
    pinnedClient?: object,
    soleTarget?: object,
  ): Promise<unknown>;
}

export interface SentinelClient extends View {
  readonly commandOptions?: CommandOptions;
  readonly clientSideCache?: { onPoolClose(): void };
  acquire(): Promise<SentinelLease>;
}

export interface SentinelLease {
  _self: SentinelLease;
  release(): unknown;
}

/** node-redis' own methods, whatever has been replaced on an instance. */
export const native = RedisClient.prototype as unknown as NodeClient & Record<string, Method>;

export const SUBSCRIPTION_METHODS = [
  'subscribe',
  'unsubscribe',
  'pSubscribe',
  'pUnsubscribe',
  'sSubscribe',
  'sUnsubscribe',
] as const;

/** Replaces methods and getters on one object, and so on all its views. */
export function override<Target extends object>(target: Target, members: object & ThisType<Target>): void {
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(members));
}

/** Replaces a command under both its names, such as `pSubscribe` and `PSUBSCRIBE`. */
export function overrideCommand(target: object, name: string, method: (...args: never[]) => unknown): void {
  override(target, { [name]: method, [name.toUpperCase()]: method });
}

/** Turns off node-redis' default deadline for each command: the watchdog does that job for the connection. */
export function withoutDefaultTimeout<Options extends { commandOptions?: object }>(options: Options): Options {
  return { ...options, commandOptions: { timeout: undefined, ...options.commandOptions } };
}

/** The object behind a view, which is the same for all views of one client. */
export function stateOf(view: object): object {
  return (view as View)._self;
}

export function commandOptionsOf(view: View): object | undefined {
  return view._commandOptions;
}

/** Has a client that is not yet connected subscribe, when it connects, to all that another has subscribed to. */
export function copySubscriptions(from: NodeClient, to: NodeClient): void {
  for (const type of ['CHANNELS', 'PATTERNS', 'SHARDED']) {
    for (const [channel, listeners] of from.getPubSubListeners(type))
      to.getPubSubListeners(type).set(channel, listeners);
  }
}

/** The options with which a client uses the client-side cache of the Sentinel client that it is part of. */
export function sharedCacheOptions(sentinel: SentinelClient, typeMapping: object | undefined): object {
  return { clientSideCache: sentinel.clientSideCache, cacheTypeMapping: typeMapping };
}

export function closeSharedCache(sentinel: SentinelClient): void {
  sentinel.clientSideCache?.onPoolClose();
}

/** Makes the client select this database on later connections, without sending anything now. */
export function rememberDatabase(client: NodeClient, database: number): void {
  void native.SELECT.call({ _self: client, sendCommand: ignore }, database);
}

export function ignore(): void {}
