import type { AnyRedisClientOptions, RedisSentinelOptions } from '@redis/client';
import type { ReconnectingNode, Topology } from '../connection/reconnecting-node.js';
import type { TransactionState } from '../connection/transaction-state.js';
import {
  closeSharedCache,
  copySubscriptions,
  ignore,
  type SentinelClient,
  sharedCacheOptions,
} from '../node-redis/members.js';
import { forwardRetryEvents } from '../node-redis/route-client.js';
import type { Policy } from '../retry/policy.js';
import { type Address, keyOf, nodeAt, SentinelWatch, type Sighting } from './sentinel-watch.js';

/** A connection to whichever server is the primary. Its node is replaced at each failover. */
interface PrimaryFollower {
  node: ReconnectingNode;
}

/** The nodes of one Sentinel client, kept on the servers that the Sentinels name. */
export class SentinelNodes {
  readonly watch: SentinelWatch;
  primary: Address | undefined;
  readonly replicas = new Map<string, { address: Address; nodes: ReconnectingNode[] }>();

  readonly #sentinel: SentinelClient;
  readonly #options: RedisSentinelOptions;
  readonly #policy: Policy;
  readonly #followers = new Set<PrimaryFollower>();
  readonly #nodes = new Set<ReconnectingNode>();
  #main: PrimaryFollower | undefined;
  #subscriber: PrimaryFollower | undefined;
  #idle: PrimaryFollower[] = [];
  #reads = 0;

  constructor(sentinel: SentinelClient, options: RedisSentinelOptions, policy: Policy) {
    this.#sentinel = sentinel;
    this.#options = options;
    this.#policy = policy;
    this.watch = new SentinelWatch(options, policy, (sighting) => this.#follow(sighting));
    sentinel.on('error', ignore);
  }

  get isReady(): boolean {
    return this.#main?.node.isReady ?? false;
  }

  /** The node of the primary that all calls share, so that they keep their order. */
  get main(): ReconnectingNode {
    this.#main ??= this.#openFollower();
    return this.#main.node;
  }

  get subscriber(): ReconnectingNode {
    this.#subscriber ??= this.#openFollower();
    return this.#subscriber.node;
  }

  /** The replicas take reads in turn. The primary stands in while none is ready. */
  get reader(): ReconnectingNode {
    if (this.replicas.size === 0) return this.main;
    const ready = [...this.replicas.values()].flatMap(({ nodes }) => nodes.filter((node) => node.isReady));
    return ready[this.#reads++ % ready.length] ?? this.main;
  }

  async connect(): Promise<void> {
    this.watch.start();
    await this.watch.look();
    await this.main.connect();
  }

  lease(): PrimaryFollower {
    return this.#idle.pop() ?? this.#openFollower();
  }

  release(follower: PrimaryFollower): void {
    if (!this.#followers.has(follower)) return;
    if (follower.node.transactions.inTransaction) {
      this.#followers.delete(follower);
      void follower.node.close();
    } else {
      this.#idle.push(follower);
    }
  }

  async close(): Promise<void> {
    this.#forget();
    await Promise.all([...this.#nodes].map((node) => node.close()));
  }

  destroy(): void {
    this.#forget();
    for (const node of this.#nodes) node.destroy();
  }

  #forget(): void {
    this.watch.stop();
    closeSharedCache(this.#sentinel);
    this.#followers.clear();
    this.replicas.clear();
    this.#idle = [];
    this.primary = this.#main = this.#subscriber = undefined;
  }

  #follow({ primary, replicas }: Sighting): void {
    if (!this.primary || keyOf(this.primary) !== keyOf(primary)) {
      this.primary = primary;
      for (const follower of this.#followers) this.#move(follower);
      this.#announce('MASTER_CHANGE', primary);
    }
    const wanted = new Map(replicas.map((address) => [keyOf(address), address]));
    for (const [key, { address, nodes }] of this.replicas) {
      if (wanted.delete(key)) continue;
      this.replicas.delete(key);
      for (const node of nodes) void node.close();
      this.#announce('REPLICA_REMOVE', address);
    }
    for (const address of wanted.values()) this.#addReplica(address);
  }

  #addReplica(address: Address): void {
    const route: Topology['route'] = (_call, from) => (from.isReady ? from : this.#main?.node);
    const nodes = Array.from({ length: this.#options.replicaPoolSize ?? 0 }, () =>
      this.#createNode('REPLICA', address, route),
    );
    this.replicas.set(keyOf(address), { address, nodes });
    for (const node of nodes) node.start();
    this.#announce('REPLICA_ADD', address);
  }

  #openFollower(): PrimaryFollower {
    const follower: PrimaryFollower = { node: this.#nodeAtPrimary(() => follower.node) };
    this.#followers.add(follower);
    follower.node.start();
    return follower;
  }

  #move(follower: PrimaryFollower): void {
    const old = follower.node;
    follower.node = this.#nodeAtPrimary(() => follower.node, old.transactions);
    copySubscriptions(old.socket.client, follower.node.socket.client);
    follower.node.start();
    old.destroy(new Error('Sentinel has named another primary'));
  }

  #nodeAtPrimary(route: Topology['route'], transactions?: TransactionState): ReconnectingNode {
    const node = this.#createNode('MASTER', this.primary as Address, route, transactions);
    for (const event of ['ready', 'reconnecting']) {
      node.socket.client.on(event, () => node === this.#main?.node && this.#sentinel.emit(event));
    }
    return node;
  }

  #createNode(
    type: 'MASTER' | 'REPLICA',
    address: Address,
    route: Topology['route'],
    transactions?: TransactionState,
  ): ReconnectingNode {
    const { RESP, nodeClientOptions, commandOptions, passthroughClientErrorEvents } = this.#options;
    const options = {
      RESP,
      ...nodeClientOptions,
      socket: { ...nodeClientOptions?.socket, reconnectStrategy: undefined },
      ...sharedCacheOptions(this.#sentinel, commandOptions?.typeMapping),
    } as AnyRedisClientOptions;
    const topology = { route, refresh: () => this.watch.look().catch(ignore) };
    const node = nodeAt(address, options, { policy: this.#policy, topology, transactions });
    this.#nodes.add(node);
    forwardRetryEvents(node, this.#sentinel);
    node.socket.client
      .on('end', () => this.#nodes.delete(node))
      .on('error', (error: Error) => {
        this.#sentinel.emit('client-error', { type, node: address, error });
        if (passthroughClientErrorEvents) this.#sentinel.emit('error', error);
      });
    return node;
  }

  #announce(type: string, node: Address): void {
    queueMicrotask(() => this.#sentinel.emit('topology-change', { type, node }));
  }
}
