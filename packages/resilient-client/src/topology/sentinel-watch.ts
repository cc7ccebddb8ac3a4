import { type AnyRedisClientOptions, ClientClosedError, type RedisSentinelOptions } from '@redis/client';
import type { NodeSettings, ReconnectingNode } from '../connection/reconnecting-node.js';
import { clientFactory, NO_MODULES } from '../node-redis/factories.js';
import { ignore, type NodeClient } from '../node-redis/members.js';
import { createNode } from '../node-redis/route-client.js';
import { rootCause } from '../retry/errors.js';
import { discoveryPolicy, type Policy } from '../retry/policy.js';

export interface Address {
  host: string;
  port: number;
}

export interface Sighting {
  primary: Address;
  replicas: Address[];
}

const POLL_MS = 500;

export function keyOf({ host, port }: Address): string {
  return `${host}:${port}`;
}

/** The node for one server of the group. It is not yet started. */
export function nodeAt(address: Address, options: AnyRedisClientOptions, settings: NodeSettings): ReconnectingNode {
  const socket = { ...options.socket, ...address } as AnyRedisClientOptions['socket'];
  return createNode(clientFactory(NO_MODULES), { ...options, socket }, settings);
}

/** Keeps asking one Sentinel where the primary is, and turns to the next when that one fails or has lost it. */
export class SentinelWatch {
  readonly #options: RedisSentinelOptions;
  readonly #policy: Policy;
  readonly #onSighting: (sighting: Sighting) => void;
  /** The first is the one in use. */
  #sentinels: Address[];
  #node: ReconnectingNode | undefined;
  #timer: NodeJS.Timeout | undefined;
  #looking: Promise<void> | undefined;

  constructor(options: RedisSentinelOptions, policy: Policy, onSighting: (sighting: Sighting) => void) {
    this.#options = options;
    this.#policy = discoveryPolicy(policy);
    this.#onSighting = onSighting;
    this.#sentinels = [...options.sentinelRootNodes];
  }

  get current(): Address | undefined {
    return this.#node && this.#sentinels[0];
  }

  start(): void {
    this.#timer ??= setInterval(() => this.look().catch(ignore), this.#options.scanInterval || POLL_MS);
    if (this.#policy.allowExitWhenIdle) this.#timer.unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#looking = undefined;
    this.#hangUp();
  }

  /** Asks now, trying each Sentinel at most once. */
  look(): Promise<void> {
    if (!this.#timer) return Promise.reject(new ClientClosedError());
    this.#looking ??= this.#askInTurn(this.#timer);
    return this.#looking;
  }

  async #askInTurn(run: NodeJS.Timeout): Promise<void> {
    for (let left = this.#sentinels.length - 1; ; left--) {
      const answer = await this.#ask().catch(rootCause);
      if (this.#timer !== run) throw new ClientClosedError();
      const failed = answer instanceof Error;
      if (failed || answer.primaryDown) {
        this.#hangUp();
        this.#sentinels.push(...this.#sentinels.splice(0, 1));
      }
      if (failed && left > 0) continue;
      this.#looking = undefined;
      if (failed) throw answer;
      return this.#onSighting(answer);
    }
  }

  async #ask(): Promise<Sighting & { primaryDown: boolean }> {
    const { name, replicaPoolSize, sentinelRootNodes } = this.#options;
    const client = await this.#connect();
    const ask = (question: string): Promise<unknown> =>
      client.sendCommand(['SENTINEL', question, name], { typeMapping: {} });
    // MASTER names the old primary until a failover has ended; the other names the new one from its promotion on.
    const [state, [host, port], peers, replicas] = (await Promise.all([
      ask('MASTER'),
      ask('GET-MASTER-ADDR-BY-NAME'),
      ask('SENTINELS'),
      replicaPoolSize ? ask('REPLICAS') : [],
    ])) as [string[], [string, string], string[][], string[][]];
    const known = new Set([...sentinelRootNodes, ...healthy(peers)].map(keyOf));
    const kept = this.#sentinels.filter((address, at) => known.delete(keyOf(address)) || at === 0);
    this.#sentinels = [...kept, ...healthy(peers).filter((address) => known.has(keyOf(address)))];
    return {
      primary: this.#mapped({ host, port: Number(port) }),
      replicas: healthy(replicas).map((address) => this.#mapped(address)),
      primaryDown: isDown(state),
    };
  }

  async #connect(): Promise<NodeClient> {
    const [address] = this.#sentinels;
    if (!address) throw new TypeError('sentinelRootNodes is empty');
    const { sentinelClientOptions: options } = this.#options;
    const socket = { ...options?.socket, reconnectStrategy: false as const };
    this.#node ??= nodeAt(this.#mapped(address), { ...options, socket, RESP: 2 }, { policy: this.#policy });
    const node = this.#node;
    await node.connect();
    return node.socket.client;
  }

  #hangUp(): void {
    this.#node?.destroy();
    this.#node = undefined;
  }

  #mapped(address: Address): Address {
    const map = this.#options.nodeAddressMap;
    const { host, port } = (typeof map === 'function' ? map(keyOf(address)) : map?.[keyOf(address)]) ?? address;
    return { host, port };
  }
}

function field(entry: string[], name: string): string {
  return entry[entry.findIndex((word, at) => at % 2 === 0 && word === name) + 1] ?? '';
}

function isDown(entry: string[]): boolean {
  return /s_down|disconnected/.test(field(entry, 'flags'));
}

function healthy(entries: string[][]): Address[] {
  return entries
    .filter((entry) => !isDown(entry))
    .map((entry) => ({ host: field(entry, 'ip'), port: Number(field(entry, 'port')) }));
}
