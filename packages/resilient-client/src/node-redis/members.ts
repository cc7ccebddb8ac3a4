// node-redis has no middleware hook, so this package replaces methods on its objects. This file lists every
// undocumented member that is relied on; the tests run through all of them.
import { channel } from 'node:diagnostics_channel';
import type { EventEmitter } from 'node:events';
import { type AnyRedisClientOptions, CHANNELS, createClient, RedisClient } from 'redis';

export type Empty = Record<never, never>;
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
  /** Removes the commands that are not yet written. */
  extractAllCommands(): unknown[];
  rejectCommands(commands: unknown[], error: Error): void;
}

/** What node-redis returns is a view whose prototype, `_self`, holds the state. So is each `with*()` result. */
export interface View extends EventEmitter {
  _self: this;
  _commandOptions?: CommandOptions;
  readonly _keyPrefix?: string | Buffer;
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
  /** Schedules a write of what is queued. */
  _unpause(): void;
}

export interface Parser {
  redisArgs: Args;
  preserve?: unknown;
}

export interface ClusterNode {
  address: string;
  host: string;
  port: number;
  client?: object;
}

export interface ClusterSlots {
  readonly isOpen: boolean;
  readonly isReady: boolean;
  readonly slots: ({ master: ClusterNode } | undefined)[];
  readonly masters: ClusterNode[];
  readonly nodeByAddress: Map<string, ClusterNode>;
  readonly clientSideCache?: { onPoolClose(): void };
  connect(): Promise<void>;
  close(): Promise<void>;
  destroy(): void;
  rediscover(startWith: object | undefined, excluded: Set<string | undefined>): Promise<void>;
  /** Sets `node.client` at once, if there is none. */
  nodeClient(node: ClusterNode): Promise<unknown>;
  nodeAddressByClient(client: object): string | undefined;
  getClientAndSlotNumber: Method;
}

export interface ClusterClient extends View {
  _slots: ClusterSlots;
  _execute: Method;
  _executeWithPolicies: Method;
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

const stockClasses = new Map<unknown, new (options: AnyRedisClientOptions) => NodeClient>();

/** `createClient`, which builds a new class for each set of options, at some 50 ms each. The stock one is kept. */
export function createPlainClient(options: AnyRedisClientOptions): unknown {
  if (options.modules || options.functions || options.scripts) return createClient(options);
  const Class = stockClasses.get(options.RESP);
  if (Class) return new Class(options);
  const client = createClient(options);
  stockClasses.set(options.RESP, Object.getPrototypeOf(client).constructor);
  return client;
}

/** Makes the client select this database on later connections, without sending anything now. */
export function rememberDatabase(client: NodeClient, database: number): void {
  void native.SELECT.call({ _self: client, sendCommand: ignore }, database);
}

const TRACES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error']
  .map((event) => channel(`tracing:${CHANNELS.TRACE_COMMAND}:${event}`))
  .concat(channel(CHANNELS.COMMAND_REPLY));

/** Whether anyone, such as OpenTelemetry, listens to what node-redis publishes about each command. */
export function isTraced(): boolean {
  return TRACES.some((trace) => trace.hasSubscribers);
}

export function ignore(): void {}
